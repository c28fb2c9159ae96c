//! Whether a crawler can fetch a page and all that it loads, and may index it.

use serde::Serialize;
use url::{Position, Url};

use crate::crawler::{Crawler, Verdict, View};
use crate::matrix::CitedRule;
use crate::outcome::Target;
use crate::problem::{Place, Problem, Result};
use crate::robots::request::Request;
use crate::robots::{Access, Robots};
use crate::source::page::{Kind, Page};
use crate::source::site::shown;
use crate::source::web::{Redirect, describe_redirects};
use crate::source::{Document, Site, Web};
use crate::words::{count, list, quote};

/// `password` is where Shopify sends visitors to a shop that is not open yet.
const LOGIN_WORDS: [&str; 7] = ["login", "logon", "signin", "wplogin", "auth", "sso", "password"];

#[derive(Clone, Debug, Serialize)]
pub struct Resource {
    #[serde(rename = "type")]
    pub kind: Kind,
    /// A path on the page's origin, or a whole URL elsewhere.
    pub url: String,
    pub bot: String,
    pub verdict: Verdict,
    /// Unknown on another origin, which has its own robots.txt.
    pub by_rules: Option<Access>,
    pub rule: Option<CitedRule>,
    pub note: Option<&'static str>,
}

impl Resource {
    pub fn is_blocked(&self) -> bool {
        self.by_rules == Some(Access::Blocked)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Inspection {
    pub url: String,
    pub bot: String,
    pub redirects: Vec<Redirect>,
    /// The page itself first.
    pub resources: Vec<Resource>,
    /// The headers and tags that tell this crawler not to index it.
    pub noindex: Vec<String>,
}

impl Inspection {
    /// `robots` is the file of the origin that finally served `page`.
    pub fn new(asked: &Url, page: &Page, robots: &Robots, crawler: &Crawler) -> Self {
        let specialists = [Crawler::named("Googlebot-Image"), Crawler::named("Googlebot-Video")];
        let judge = |kind: Kind, url: &Url| {
            let crawler = match (crawler.key(), kind) {
                ("googlebot", Kind::Image | Kind::Icon) => &specialists[0],
                ("googlebot", Kind::Video) => &specialists[1],
                _ => crawler,
            };
            let bot = crawler.token().to_owned();
            if url.origin() != page.url.origin() {
                let note = Some("another origin has its own robots.txt");
                return Resource {
                    kind,
                    url: url.to_string(),
                    bot,
                    verdict: Verdict::Inconclusive,
                    by_rules: None,
                    rule: None,
                    note,
                };
            }
            let (view, path) = (View::new(robots, crawler), &url[Position::BeforePath..Position::AfterQuery]);
            let winner = view.decide(&Request::new(path)).winner;
            let by_rules = view.matcher().access(winner);
            let (verdict, note) = view.verdict(by_rules);
            Resource {
                kind,
                url: path.to_owned(),
                bot,
                verdict,
                by_rules: Some(by_rules),
                rule: CitedRule::new(&view, winner),
                note,
            }
        };
        // A crawler asks its rules before every hop.
        let hops = std::iter::once(asked).chain(page.redirects.iter().map(|redirect| &redirect.url));
        let pages = hops
            .filter(|hop| **hop != page.url && hop.origin() == page.url.origin())
            .chain([&page.url])
            .map(|url| judge(Kind::Page, url));
        let fallback =
            crawler.entry().and_then(|entry| entry.fallback).filter(|_| crawler.key().starts_with("googlebot"));
        let is_for_it = |token: &String| {
            token == crawler.key() || fallback.is_some_and(|fallback| fallback.eq_ignore_ascii_case(token))
        };
        Self {
            url: shown(asked),
            bot: crawler.token().to_owned(),
            redirects: page.redirects.clone(),
            resources: pages.chain(page.resources.iter().map(|(kind, url)| judge(*kind, url))).collect(),
            noindex: page
                .noindex
                .iter()
                .filter(|noindex| noindex.token.as_ref().is_none_or(is_for_it))
                .map(|noindex| noindex.source.clone())
                .collect(),
        }
    }

    pub fn blocked_page(&self) -> Option<&Resource> {
        self.resources.iter().find(|resource| resource.kind == Kind::Page && resource.is_blocked())
    }

    /// A blocked page is never fetched, so its `noindex` is never seen.
    pub fn hidden_noindex(&self, robots: &Robots) -> Option<Problem> {
        let (page, noindex) = (self.blocked_page()?, self.noindex.first()?);
        let message =
            format!("{} never sees the noindex of {}, because it may not fetch the page", self.bot, quote(&page.url));
        let problem = Problem::warning("hidden-noindex", message)
            .label(&Place::line(robots, page.rule.as_ref()?.line), "hides it");
        Some(
            problem
                .note(format!("the page sends {}", quote(noindex)))
                .help("allow the page, or its bare URL can stay in search results"),
        )
    }
}

/// The login that answers for a locked page is crawlable and may be indexable, so it would pass in its place.
pub fn login_wall(asked: &Url, redirects: &[Redirect]) -> Option<Problem> {
    let is_login = |url: &Url| {
        let path = url.path().to_ascii_lowercase().replace(['-', '_'], "");
        path.split(['/', '.']).any(|word| LOGIN_WORDS.contains(&word))
    };
    (is_login(&redirects.last()?.url) && !is_login(asked)).then(|| {
        Problem::error("redirects", format!("the page {} leads to a login, so it was not judged", quote(asked.path())))
            .note(describe_redirects(redirects).unwrap_or_default())
            .help("open it with `--header` or `--basic-auth`, or name a page that crawlers can reach")
    })
}

/// Fetches the page at `asked` and records what each crawler may load of it. Returns the totals in words.
///
/// `given` stands in for the robots.txt of the origin that was asked.
pub fn judge_page(
    web: &Web,
    asked: &Site,
    given: Option<Document>,
    crawlers: &[Crawler],
    report: &mut Target,
) -> Result<String> {
    let page = Page::fetch(web, asked.url())?;
    login_wall(asked.url(), &page.redirects).map_or(Ok(()), Err)?;
    let own = |site: &Site| web.robots(&Site::parse(site.origin())?, None);
    let first = given.map_or_else(|| own(asked), Ok)?;
    report.notices.extend(describe_redirects(&page.redirects).map(|chain| format!("the page was {chain}")));
    // A crawler follows a redirect to another origin only if the first origin's file lets it ask.
    let stops = match asked.holds(&page.url) {
        true => vec![(first, page)],
        false => {
            let redirects: Vec<Redirect> =
                page.redirects.iter().filter(|redirect| asked.holds(&redirect.url)).cloned().collect();
            let url = redirects.last().map_or(asked.url(), |last| &last.url).clone();
            let hop = Page { url, redirects, resources: Vec::new(), noindex: Vec::new() };
            vec![(first, hop), (own(&Site::parse(page.url.as_str())?)?, page)]
        }
    };
    for (document, page) in stops {
        let document = report.judge(document);
        report.warn_of_wrong_kind(&document);
        let url = if asked.holds(&page.url) { asked.url() } else { &page.url };
        let inspections: Vec<Inspection> =
            crawlers.iter().map(|crawler| Inspection::new(url, &page, &document.robots, crawler)).collect();
        let resources = inspections.iter().flat_map(|inspection| &inspection.resources);
        report.case(
            format!("{} and what it loads may be fetched", shown(url)),
            blocked_by_rule(page.url.path(), resources, &document.robots),
        );
        report.warnings.extend(inspections.iter().find_map(|inspection| inspection.hidden_noindex(&document.robots)));
        report.pages.extend(inspections);
    }
    let of = |verdict: Verdict| {
        report.pages.iter().flat_map(|page| &page.resources).filter(|resource| resource.verdict == verdict).count()
    };
    Ok(format!(
        "{} allowed, {} blocked, {} inconclusive{}",
        of(Verdict::Allowed),
        of(Verdict::Blocked),
        of(Verdict::Inconclusive),
        if report.pages.iter().any(|page| !page.noindex.is_empty()) { "; the page says noindex" } else { "" }
    ))
}

/// One problem for each rule that blocks some of `resources`.
pub fn blocked_by_rule<'a>(
    page: &str,
    resources: impl IntoIterator<Item = &'a Resource>,
    robots: &Robots,
) -> Vec<Problem> {
    let mut blocked: Vec<(u32, &Resource)> = resources
        .into_iter()
        .filter(|resource| resource.is_blocked())
        .filter_map(|resource| Some((resource.rule.as_ref()?.line, resource)))
        .collect();
    blocked.sort_by_key(|(line, _)| *line);
    let problems = blocked.chunk_by(|a, b| a.0 == b.0).map(|alike| {
        let distinct = |field: fn(&'a Resource) -> &'a str| {
            let mut seen = rustc_hash::FxHashSet::default();
            alike.iter().map(|(_, resource)| field(resource)).filter(|value| seen.insert(*value)).collect::<Vec<_>>()
        };
        let (bots, urls) =
            (crate::words::crawlers(distinct(|resource| &resource.bot)), distinct(|resource| &resource.url));
        let message = match alike[0].1.kind {
            Kind::Page => format!("{bots} may not fetch the page {}", quote(urls[0])),
            _ => format!(
                "{bots} may not fetch {} of {}: {}",
                count(urls.len(), "resource"),
                quote(page),
                list(urls.iter().map(quote), 4)
            ),
        };
        Problem::error("page-blocked", message)
            .label(&Place::line(robots, alike[0].0), "blocks it")
            .help("narrow the rule, or add a longer `Allow` for what the page needs")
    });
    problems.collect()
}
