//! Whether a server gives a crawler another robots.txt than it gave us.

use crate::compare::{LineDiff, cohorts, summarise};
use crate::crawler::Crawler;
use crate::outcome::{self, Case, Status};
use crate::problem::{Problem, Result};
use crate::proof::Budget;
use crate::source::{Document, Web};
use crate::words::crawler_name;

/// Servers and firewalls match on the token, so this shape serves for any crawler.
fn user_agent(crawler: &Crawler) -> String {
    match crawler.key() {
        "googlebot" => "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)".to_owned(),
        "bingbot" => "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)".to_owned(),
        _ => format!("Mozilla/5.0 (compatible; {}/1.0)", crawler.token()),
    }
}

pub fn judge(web: &Web, ours: &Document, crawlers: &[Crawler], report: &mut outcome::Target) {
    let Some(site) = ours.site() else { return };
    for crawler in crawlers {
        let (bot, name) = (crawler_name(crawler.token()), format!("{} is served the same file", crawler.token()));
        match web.robots(site, Some(&user_agent(crawler))) {
            Err(refusal) => {
                let notice = format!(
                    "fetching as {bot} proves nothing: {}; firewalls refuse a crawler's name from any address but its own",
                    refusal.message
                );
                report.cases.push(Case::with_status(name, Status::Skipped, &notice));
                report.notices.push(notice);
            }
            Ok(theirs) if theirs.robots.bytes() == ours.robots.bytes() => report.case(name, []),
            Ok(theirs) => match difference(ours, &theirs, crawler) {
                Ok(None) => {
                    let mut warning = Problem::warning(
                        "fetch-as",
                        format!("{bot} is served a different robots.txt, with the same verdicts for it"),
                    );
                    warning
                        .notes
                        .extend(crate::lint::wrong_kind(&theirs.robots).map(|finding| finding.problem.message));
                    report.warnings.push(warning);
                    report.case(name, []);
                }
                Ok(problem) => report.case(name, problem),
                Err(problem) => report.error(name, problem),
            },
        }
    }
}

fn difference(ours: &Document, theirs: &Document, crawler: &Crawler) -> Result<Option<Problem>> {
    let changed = cohorts(&ours.robots, &theirs.robots, std::slice::from_ref(crawler), &Budget::default())?;
    let (summaries, _) = summarise(&changed, &LineDiff::new(&ours.robots, &theirs.robots));
    Ok(summaries.first().map(|widest| {
        let message = format!(
            "{} is served a different robots.txt, by which {} {}",
            crawler_name(crawler.token()),
            widest.who(),
            widest.what_with_example()
        );
        let label = if widest.causes[0].is_in_new { "only in the crawler's file" } else { "not in the crawler's file" };
        let mut problem = Problem::error("fetch-as", message).label(&widest.causes[0].place, label);
        problem.notes.extend(theirs.fetched.iter().flat_map(|fetched| fetched.describe()));
        problem.help(
            "look for a rule on the User-Agent header at the server or CDN: the policy was judged on the other file",
        )
    }))
}
