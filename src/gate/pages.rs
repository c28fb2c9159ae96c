//! Judges a policy's `pages`.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::crawler::Crawler;
use crate::outcome::{self, Case, Status};
use crate::page::{Inspection, blocked_by_rule, login_wall};
use crate::parallel;
use crate::policy::{PageDemand, Target, Urls};
use crate::problem::{Problem, Result};
use crate::robots::Robots;
use crate::robots::request::split_origin;
use crate::source::page::{Kind, Page};
use crate::source::web::describe_redirects;
use crate::source::{Document, Site, Web};
use crate::words::{agree, crawlers, list, quote};

/// Begins the name of each case that only a live check can judge.
pub const CASE_PREFIX: &str = "live: ";

const CONCURRENT_PAGES: usize = 4;

pub fn judge(web: &Web, target: &Target, document: &Document, report: &mut outcome::Target) {
    let demands = &target.demands.pages;
    let name = |demand: PageDemand, page: &Urls| format!("{CASE_PREFIX}{} {}", demand.key(), page.path);
    let Some(site) = document.site() else {
        report
            .notices
            .extend((!demands.is_empty()).then(|| "`pages` was not judged: this check is not live".to_owned()));
        return report.cases.extend(
            demands.iter().map(|(demand, page)| {
                Case::with_status(name(*demand, page), Status::Skipped, "this check is not live")
            }),
        );
    };
    let mut paths: Vec<&str> = demands.iter().map(|(_, page)| page.path.as_str()).collect();
    paths.sort_unstable();
    paths.dedup();
    let inspected: FxHashMap<_, _> =
        parallel::map(paths, CONCURRENT_PAGES, |path| (path, inspect(web, site, path, &document.robots)))
            .into_iter()
            .collect();
    let mut unreachable = FxHashMap::default();
    for (demand, page) in demands {
        // A login keeps a page out of the index, so `noindex` may go by what the login says.
        let walled = |inspections: &[Inspection]| {
            login_wall(&site.at(&page.path), &inspections[0].redirects).filter(|_| *demand != PageDemand::Noindex)
        };
        let inspections = inspected[page.path.as_str()].as_ref().map_err(Problem::clone);
        match inspections.and_then(|inspections| walled(inspections).map_or(Ok(inspections), Err)) {
            Err(problem) => {
                let cause = unreachable.entry(&page.path).or_insert_with(|| {
                    let cause = Arc::new(problem.label(&page.place, "this page"));
                    report.errors.push(Arc::clone(&cause));
                    cause
                });
                report.cases.push(Case::error(name(*demand, page), cause));
            }
            Ok(inspections) => {
                let problems = broken(*demand, &page.path, inspections, &document.robots);
                report.case(
                    name(*demand, page),
                    problems.into_iter().map(|problem| problem.label(&page.place, format!("`pages.{}`", demand.key()))),
                );
                if let Some(unjudged) =
                    elsewhere(&page.path, &inspections[0]).filter(|_| *demand == PageDemand::Resources)
                {
                    let name = format!("{} (other origins)", name(*demand, page));
                    report.cases.push(Case::with_status(name, Status::Skipped, &unjudged));
                    report.notices.push(unjudged);
                }
                if report.pages.iter().all(|known| known.url != inspections[0].url) {
                    report
                        .warnings
                        .extend(inspections.iter().find_map(|inspection| inspection.hidden_noindex(&document.robots)));
                    report.notices.extend(
                        describe_redirects(&inspections[0].redirects)
                            .map(|chain| format!("the page {} was {chain}", quote(&page.path))),
                    );
                    report.pages.extend(inspections.iter().cloned());
                }
            }
        }
    }
}

fn inspect(web: &Web, site: &Site, path: &str, robots: &Robots) -> Result<[Inspection; 2]> {
    let url = site.at(path);
    let page = Page::fetch(web, &url)?;
    if !site.holds(&page.url) {
        let problem = Problem::error(
            "redirects",
            format!("the page {} leads to another origin, so it was not judged", quote(path)),
        );
        return Err(problem
            .note(describe_redirects(&page.redirects).unwrap_or_default())
            .help("make `site` the origin that serves the pages, or send the credentials that it needs"));
    }
    Ok(["Googlebot", "bingbot"].map(|token| Inspection::new(&url, &page, robots, &Crawler::named(token))))
}

fn elsewhere(path: &str, inspection: &Inspection) -> Option<String> {
    let unjudged = inspection.resources.iter().filter(|resource| resource.by_rules.is_none());
    let origins: BTreeSet<&str> = unjudged.filter_map(|resource| Some(split_origin(&resource.url).ok()?.0)).collect();
    let origins = (!origins.is_empty()).then(|| list(origins.into_iter().map(quote), 3))?;
    Some(format!("not judged: what {} loads from {origins}, since each origin has its own robots.txt", quote(path)))
}

fn broken(demand: PageDemand, path: &str, inspections: &[Inspection], robots: &Robots) -> Vec<Problem> {
    let resources = || inspections.iter().flat_map(|inspection| &inspection.resources);
    let (told, untold): (Vec<&Inspection>, Vec<&Inspection>) =
        inspections.iter().partition(|inspection| !inspection.noindex.is_empty());
    let names = |inspections: &[&Inspection]| crawlers(inspections.iter().map(|inspection| inspection.bot.as_str()));
    match demand {
        PageDemand::Resources => {
            blocked_by_rule(path, resources().filter(|resource| resource.kind != Kind::Page), robots)
        }
        PageDemand::Indexable => {
            let noindex = told.first().map(|first| {
                Problem::error("noindex", format!("{} tells {} not to index it", quote(path), names(&told)))
                    .note(format!("it sends {}", quote(&first.noindex[0])))
                    .help("remove the noindex: it is often a staging setting of the server or the framework")
            });
            blocked_by_rule(path, resources().filter(|resource| resource.kind == Kind::Page), robots)
                .into_iter()
                .chain(noindex)
                .collect()
        }
        PageDemand::Noindex if untold.is_empty() => Vec::new(),
        PageDemand::Noindex => {
            let message = format!(
                "{} {} not told to leave {} out of the index",
                names(&untold),
                agree(untold.len(), "is", "are"),
                quote(path)
            );
            vec![Problem::error("noindex", message).help("send `X-Robots-Tag: noindex`, or a robots meta tag")]
        }
    }
}
