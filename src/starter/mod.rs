//! The policy and the workflow that `init` starts with.

mod find;
mod matrix;

use std::collections::BTreeMap;

pub use find::find_robots;
pub use matrix::from_matrix;

use crate::compare::Standing;
use crate::crawler::{Crawler, Selector, View};
use crate::lint::site_blocker;
use crate::policy;
use crate::policy::spell::{scalar, values};
use crate::problem::{Place, Problem, Result};
use crate::robots::{Access, Robots};
use crate::source::Site;
use crate::words::{list, quote};

pub const WORKFLOW_PATH: &str = ".github/workflows/robotgate.yml";

/// Each preset that can pin a block, and its category. `allow-ai-search` would carve `/` out of a later `block-ai`.
const PINNING_PRESETS: [(&str, &str); 2] = [("block-ai", "ai"), ("block-ai-training", "ai-training")];

const PINNED: [(&str, &str); 4] = [
    ("search", "Search engines"),
    ("ai-training", "AI training crawlers"),
    ("ai-search", "AI search crawlers"),
    ("ai-user", "AI assistants"),
];

/// What a policy can say of a crawler today: the words for its name, and the demand.
fn pin(robots: &Robots, crawler: &Crawler) -> (&'static str, &'static str) {
    let view = View::new(robots, crawler);
    match view.access(b"/") {
        Access::Allowed => ("reach the site", "allowed: /"),
        Access::Blocked if Standing::of(&view) == Standing::Blocked => ("stay out", "blocked: /*"),
        Access::Blocked => ("stay off the home page", "blocked: /$"),
    }
}

/// The presets that were asked for and those that today's file meets, then entries for the crawlers left over.
pub fn policy(robots: &Robots, path: Option<&str>, site: Option<&Site>, asked: &[String]) -> Result<String> {
    let members = |selector: &str| Selector::expand(&[selector], &[robots]);
    let blockers = ["Googlebot", "bingbot"].map(|token| site_blocker(&View::new(robots, &Crawler::named(token))));
    let is_closed = blockers.iter().all(Option::is_some);
    if let Some(line) = blockers[0].filter(|_| is_closed && asked.is_empty()) {
        let problem = Problem::error(
            "site-blocked",
            "this file shuts search engines out, and a policy that pins it would keep them out",
        );
        return Err(problem
            .label(&Place::line(robots, line), "blocks the site")
            .help("say which is meant: `--preset staging` or `--preset production`"));
    }
    let spoken_for = |presets: &[String]| -> Result<_> {
        let demands = policy::of_presets(presets)?.demands;
        Ok(move |crawler: &Crawler| {
            demands.expectations.iter().any(|expectation| expectation.entry.bots.selects(crawler, &[robots]))
        })
    };
    let is_open = |token: &str| pin(robots, &Crawler::named(token)).1 == "allowed: /";
    let mut presets = asked.to_vec();
    if blockers == [None, None]
        && is_open("Googlebot")
        && is_open("bingbot")
        && !spoken_for(&presets)?(&Crawler::named("Googlebot"))
    {
        presets.insert(0, "production".to_owned());
    }
    for (preset, category) in PINNING_PRESETS.into_iter().filter(|_| !is_closed) {
        let is_taken = spoken_for(&presets)?;
        if members(category).iter().all(|crawler| !is_taken(crawler) && pin(robots, crawler).1 == "blocked: /*") {
            presets.push(preset.to_owned());
        }
    }
    let is_taken = spoken_for(&presets)?;
    let mut entries = String::new();
    for (category, title) in PINNED.into_iter().filter(|_| !is_closed) {
        let all = members(category);
        let mut alike: BTreeMap<_, Vec<&Crawler>> = BTreeMap::new();
        all.iter().for_each(|crawler| alike.entry(pin(robots, crawler)).or_default().push(crawler));
        let is_whole = alike.len() == 1;
        for ((verb, demand), mut crawlers) in alike {
            let is_category = is_whole
                && (category == "search" && !is_taken(&Crawler::named("*")) && demand == "allowed: /"
                    || !crawlers.iter().any(|crawler| is_taken(crawler)));
            crawlers.retain(|crawler| !is_taken(crawler));
            let (name, bots) = if is_category {
                (title.to_owned(), category.to_owned())
            } else {
                (format!("{title} that"), values(crawlers.iter().map(|crawler| crawler.token())))
            };
            entries.extend(
                (!crawlers.is_empty())
                    .then(|| format!("  - name: {name} {verb}\n    bots: {bots}\n    {demand}\n    yields: true\n")),
            );
        }
    }
    Ok(layout(path, site, &presets, &entries))
}

fn layout(path: Option<&str>, site: Option<&Site>, presets: &[String], entries: &str) -> String {
    let all_presets = list(policy::PRESETS.map(|(name, _)| name), policy::PRESETS.len());
    [
        "# What robots.txt must do. `robotgate check` proves it; `--base main` also guards against regressions.\nversion: 1\n".to_owned(),
        path.map(|path| format!("robots: {}\n", scalar(path))).unwrap_or_default(),
        site.map_or("# site: https://example.com   # for `check --live`\n".to_owned(), |site| format!("site: {}\n", site.origin())),
        format!("\n# The presets are {all_presets}.\nextends: [{}]\n", presets.join(", ")),
        format!("\n# What the file does today. These entries yield to any preset or entry that you add.\n# `robotgate bots search` shows who is in a category.\nexpect:\n{entries}"),
        "  # A `*` makes a pattern, which is proven for every URL:\n  # - { bots: everyone, blocked: /admin/* }\n".to_owned(),
    ]
    .concat()
}

pub fn workflow(policy_path: &str) -> Result<String> {
    // GitHub evaluates this even between quotes.
    if policy_path.contains("${{") {
        return Err(Problem::error("usage", format!("a workflow cannot name the path {}", quote(policy_path))));
    }
    let inputs = if policy::DEFAULT_FILES.contains(&policy_path) {
        String::new()
    } else {
        format!("        with:\n          policy: {}\n", scalar(policy_path))
    };
    Ok(format!("{}{inputs}", include_str!("../../examples/workflows/pull-request.yml")))
}
