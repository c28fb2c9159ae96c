//! Writes policies: the one that `init` starts with, and entries for the tester's matrix.

use std::collections::BTreeMap;
use std::path::Path;

use crate::compare::Standing;
use crate::crawler::{Crawler, Selector, View};
use crate::lint::site_blocker;
use crate::matrix::Matrix;
use crate::policy;
use crate::problem::{Place, Problem, Result};
use crate::robots::request::{ROBOTS_PATH, split_origin};
use crate::robots::{Access, Robots};
use crate::source::Site;
use crate::words::{list, quote};

pub const WORKFLOW_PATH: &str = ".github/workflows/robotgate.yml";

/// Where frameworks keep the file; build outputs come last.
const FOLDERS: [&str; 24] = [
    "public/",
    "static/",
    "",
    "app/",
    "src/app/",
    "src/",
    "src/public/",
    "src/static/",
    "wwwroot/",
    "web/",
    "www/",
    "htdocs/",
    "public_html/",
    "docs/",
    "site/",
    "source/",
    "priv/static/",
    "src/main/resources/static/",
    "dist/",
    "build/",
    "out/",
    "_site/",
    ".output/public/",
    "dist/client/",
];

/// Code that makes the file when the site is built or asked.
const GENERATORS: [&str; 8] = [
    "app/robots.ts",
    "app/robots.js",
    "src/app/robots.ts",
    "src/app/robots.js",
    "src/pages/robots.txt.ts",
    "src/routes/robots.txt",
    "layouts/robots.txt",
    "templates/robots.txt",
];

/// Each preset that can pin a category, the category, and whether it demands a block.
const PINNING_PRESETS: [(&str, &str, bool); 3] =
    [("block-ai", "ai", true), ("block-ai-training", "ai-training", true), ("allow-ai-search", "ai-search", false)];

const PINNED: [(&str, &str); 4] = [
    ("search", "Search engines"),
    ("ai-training", "AI training crawlers"),
    ("ai-search", "AI search crawlers"),
    ("ai-user", "AI assistants"),
];

/// The likeliest first. Never empty.
pub fn find_robots() -> Result<Vec<String>> {
    let found: Vec<String> =
        FOLDERS.iter().map(|folder| format!("{folder}robots.txt")).filter(|path| Path::new(path).is_file()).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let mut problem = Problem::error("missing-file", "there is no robots.txt in the usual places")
        .help("give its path or the site's URL: `robotgate init SOURCE`");
    let generator = GENERATORS.iter().find(|path| Path::new(path).exists());
    problem
        .notes
        .extend(generator.map(|path| format!("`{path}` makes it, so build the site first and give the built file")));
    Err(problem)
}

/// Any text as one YAML value, inside brackets too.
fn scalar(text: &str) -> String {
    let is_word = |character: char| character.is_ascii_alphanumeric() || "/._-".contains(character);
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/')
        && text.chars().all(is_word)
        && !text.eq_ignore_ascii_case("null");
    if is_plain { text.to_owned() } else { crate::report::to_json(&text) }
}

fn values<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    match items.into_iter().map(scalar).collect::<Vec<_>>().as_slice() {
        [one] => one.clone(),
        many => format!("[{}]", many.join(", ")),
    }
}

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
    for (preset, category, blocks) in PINNING_PRESETS.into_iter().filter(|_| !is_closed) {
        let is_taken = spoken_for(&presets)?;
        if members(category).iter().all(|crawler| {
            !is_taken(crawler) && pin(robots, crawler).1 == if blocks { "blocked: /*" } else { "allowed: /" }
        }) {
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
                (!crawlers.is_empty()).then(|| format!("  - name: {name} {verb}\n    bots: {bots}\n    {demand}\n")),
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
        format!("\n# What the file does today. `robotgate bots search` shows who is in a category.\nexpect:\n{entries}"),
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
    Ok(format!("{}{inputs}", include_str!("../examples/workflows/pull-request.yml")))
}

/// A policy that demands the verdicts of `matrix`. Crawlers with the same verdicts share an entry.
pub fn from_matrix(matrix: &Matrix) -> String {
    let mut alike: Vec<(Vec<Access>, Vec<&str>)> = Vec::new();
    for (column, bot) in matrix.bots.iter().enumerate() {
        let verdicts: Vec<Access> =
            matrix.rows.iter().map(|(_, cells)| matrix.traces[cells[column] as usize].ruling.by_rules).collect();
        match alike.iter_mut().find(|(known, _)| *known == verdicts) {
            Some((_, bots)) => bots.push(bot),
            None => alike.push((verdicts, vec![bot])),
        }
    }
    let custom: Vec<&str> =
        matrix.bots.iter().map(String::as_str).filter(|bot| Selector::parse(bot).unknown_token().is_some()).collect();
    let mut yaml =
        if custom.is_empty() { "expect:\n".to_owned() } else { format!("custom_bots: {}\nexpect:\n", values(custom)) };
    for (verdicts, bots) in alike {
        yaml += &format!("  - bots: {}\n", values(bots));
        for access in [Access::Allowed, Access::Blocked] {
            let urls = matrix
                .rows
                .iter()
                .zip(&verdicts)
                .filter(|(_, verdict)| **verdict == access)
                .filter_map(|((url, _), _)| one_url(url, access));
            let urls: Vec<String> = urls.collect();
            yaml.extend(
                (!urls.is_empty())
                    .then(|| format!("    {}: {}\n", access.name(), values(urls.iter().map(String::as_str)))),
            );
        }
    }
    yaml
}

/// A URL as a policy entry that means it alone.
fn one_url(url: &str, access: Access) -> Option<String> {
    let (_, path) = split_origin(url).ok()?;
    let path =
        format!("{}{}", if path.starts_with('/') { "" } else { "/" }, path.replace('*', "%2A").replace(' ', "%20"));
    let needs_anchor = path.ends_with('$') || (access == Access::Blocked && path.ends_with('/'));
    (path.as_bytes() != ROBOTS_PATH || access == Access::Allowed).then(|| if needs_anchor { path + "$" } else { path })
}
