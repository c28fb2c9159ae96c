//! What the rules add up to, by the proof engine.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::{Findings, words};
use crate::crawler::View;
use crate::problem::{Label, Place, Severity};
use crate::proof::{self, Budget, THE_SITE, Undecided, can_win, own_generic_urls};
use crate::robots::{ANY, Access, Dialect, Escapes, Matcher, RuleId};
use crate::words::{agree, crawlers, quote};

/// Where frameworks keep what a page needs to render. `*` is any name.
const ASSETS: [&str; 12] = [
    "/*/*.css",
    "/*/*.js",
    "/css/*.css",
    "/js/*.js",
    "/assets/*.css",
    "/assets/*.js",
    "/static/*.css",
    "/static/*.js",
    "/_next/static/*.js",
    "/_nuxt/*.js",
    "/wp-content/themes/*.css",
    "/wp-includes/js/*.js",
];

fn search_engines<'a, 'v>(views: &'v [View<'a>]) -> impl Iterator<Item = &'v View<'a>> {
    views.iter().filter(|view| matches!(view.crawler.key(), "googlebot" | "bingbot"))
}

/// The line that shuts a crawler out: it blocks every unlisted URL, and either `/` or all that has a star.
pub fn site_blocker(view: &View<'_>) -> Option<u32> {
    let matcher = view.matcher();
    let [home, page, nested] = THE_SITE.map(|url| view.access(url) == Access::Blocked);
    let opens_a_section = || {
        (0..).zip(matcher.rules()).any(|(id, rule)| {
            rule.access == Access::Allowed && !rule.glob.is_exact() && can_win(matcher, Some(id), &Budget::default())
        })
    };
    (page && nested && (home || !opens_a_section()))
        .then(|| matcher.winner(THE_SITE[1]).map(|id| matcher.rule(id).line))?
}

pub fn check_site(found: &mut Findings<'_>, views: &[View<'_>]) {
    let blocked: Vec<(&View<'_>, u32)> =
        search_engines(views).filter_map(|view| Some((view, site_blocker(view)?))).collect();
    let Some(&(view, line)) = blocked.first() else { return };
    let agent_lines: Vec<u32> = view.groups().flat_map(|group| group.agent_lines.iter().copied()).collect();
    if found.gravest("joined-groups", &agent_lines) >= found.level("site-blocked", None) {
        return found.explain(line);
    }
    found.on_line("site-blocked", line).say(|| {
        let names = crawlers(blocked.iter().map(|(view, _)| view.crawler.token()));
        let message = format!(
            "{names} {} blocked from the site, so it will drop out of search results",
            agree(blocked.len(), "is", "are")
        );
        words(
            message,
            "blocks the site",
            "if this is a staging file, keep it out of production; if it is meant, use the `staging` preset",
        )
    });
}

pub fn check(found: &mut Findings<'_>, views: &[View<'_>], budget: &Budget) -> Result<(), Undecided> {
    check_assets(found, views);
    check_dialects(found, views, budget)?;
    check_idle_rules(found, views, budget)
}

fn check_assets(found: &mut Findings<'_>, views: &[View<'_>]) {
    let Some(view) = search_engines(views).next().filter(|view| view.access(THE_SITE[2]) == Access::Allowed) else {
        return;
    };
    let matcher = view.matcher();
    for (position, asset) in ASSETS.iter().enumerate() {
        let generic: Vec<u8> = asset.bytes().map(|byte| if byte == b'*' { ANY } else { byte }).collect();
        let Some(rule) =
            matcher.winner(&generic).map(|id| matcher.rule(id)).filter(|rule| rule.access == Access::Blocked)
        else {
            continue;
        };
        // A folder of such a name may hold anything, but an extension or a framework's folder is certain.
        let is_framework = asset.starts_with("/_") || asset.starts_with("/wp-content");
        let is_certain = position < 2 || (is_framework && rule.glob.prefix().len() > 1);
        if !found.is_explained(rule.line) {
            found
                .on_line("blocked-assets", rule.line)
                .severity(if is_certain { Severity::Warning } else { Severity::Note })
                .say(|| {
                    let message = format!(
                        "Googlebot cannot fetch styles or scripts such as `{}`, so it may render pages wrongly",
                        asset.replace("/*/", "/site/").replace('*', "main")
                    );
                    words(message, "blocks them", "allow what pages need to render; `robotgate page URL` lists it")
                });
        }
    }
}

fn check_dialects(found: &mut Findings<'_>, views: &[View<'_>], budget: &Budget) -> Result<(), Undecided> {
    let robots = found.robots;
    let mut readers: BTreeMap<u32, Vec<&View<'_>>> = BTreeMap::new();
    for view in views.iter().filter(|view| view.crawler.is_major() && !robots.is_oversize()) {
        let Some(first_group) = view.groups().next() else { continue };
        let alike = readers.entry(first_group.agent_lines[0]).or_default();
        let token = |view: &View<'_>| view.group_token().map(str::to_ascii_lowercase);
        let reads_the_same = |first: &&View<'_>| {
            token(first) == token(view) || (first.groups().count(), view.groups().count()) == (1, 1)
        };
        if alike.first().is_none_or(reads_the_same)
            && alike.iter().all(|other| other.matcher().shape() != view.matcher().shape())
        {
            alike.push(view);
        }
    }
    for (first, other) in readers.values().flat_map(|alike| alike[1..].iter().map(|other| (alike[0], *other))) {
        let is_faulty =
            |view: &View<'_>| view.groups().flat_map(|group| &group.agent_lines).any(|&line| found.is_explained(line));
        let has_broken_lines = robots.lines().iter().any(|line| line.strict != line.lenient);
        if is_faulty(first) || is_faulty(other) {
            continue;
        }
        // Decoding keeps the search to URLs that both dialects spell alike.
        for flip in proof::flips(first.matcher(), other.matcher(), Escapes::Decoded, proof::Depth::Every, budget)? {
            let rules = [flip.old.map(|id| first.matcher().rule(id)), flip.new.map(|id| other.matcher().rule(id))];
            let lines: Vec<u32> = rules.iter().flatten().map(|rule| rule.line).collect();
            let is_lost_by_a_typo = has_broken_lines
                && lines.iter().any(|&line| {
                    [first, other]
                        .iter()
                        .any(|view| !view.groups().any(|group| group.rule_lines.binary_search(&line).is_ok()))
                });
            if is_lost_by_a_typo || lines.iter().any(|&line| found.is_explained(line)) {
                continue;
            }
            let only_yandex = [first, other].iter().any(|view| view.crawler.dialect == Dialect::Yandex);
            let problem = found.on_line("dialects-disagree", lines[0]).severity(if only_yandex { Severity::Note } else { Severity::Warning }).say(|| {
                let [one, two] = [(first, flip.old), (other, flip.new)].map(|(view, rule)| format!("{} for {}", view.matcher().access(rule).name(), view.crawler.token()));
                let message = format!("from the same group, {} is {one} but {two}", quote(&flip.witness.example));
                let help = match only_yandex {
                    true => "Yandex does not count `*` and `$` in a rule's length, and takes an empty `Disallow:` for `Allow: /`",
                    false => "Google compares `%` escapes as written, and lets `Allow: /a/index.html` open `/a/`; write a rule for each spelling",
                };
                words(message, "read differently", help)
            });
            problem.into_iter().zip(lines.get(1)).for_each(|(problem, &line)| {
                problem.labels.push(Label { place: Place::line(robots, line), text: "wins for the other".into() })
            });
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Use {
    /// Some verdict depends on it.
    is_needed: bool,
    /// The rule of the other kind that beats it on every URL.
    beaten_by: Option<RuleId>,
}

fn uses(matcher: &Matcher, escapes: Escapes, budget: &Budget) -> Result<Vec<Use>, Undecided> {
    let each = (0..).zip(matcher.rules()).map(|(id, rule)| {
        let is_needed = proof::depends_on(matcher, id, |line| line == rule.line, escapes, budget)?;
        let victor =
            |url: Vec<u8>| budget.winner(matcher, &url).filter(|&winner| matcher.rule(winner).access != rule.access);
        let beaten_by = if is_needed {
            None
        } else {
            own_generic_urls(&rule.glob).map(victor).collect::<Option<Vec<_>>>().map(|victors| victors[0])
        };
        budget.spend(0).map(|()| Use { is_needed, beaten_by })
    });
    each.collect()
}

fn check_idle_rules(found: &mut Findings<'_>, views: &[View<'_>], budget: &Budget) -> Result<(), Undecided> {
    let robots = found.robots;
    let mut seen = FxHashSet::default();
    let mut by_shape = FxHashMap::default();
    // By line: whether any reader needs it, and the line that beats it for every reader so far.
    let mut lines: BTreeMap<u32, (bool, Option<u32>)> = BTreeMap::new();
    let has_escapes = robots.bytes().contains(&b'%');
    for view in views.iter().filter(|view| seen.insert(std::ptr::from_ref(view.matcher()))) {
        let matcher = view.matcher();
        let key = (matcher.shape(), has_escapes.then_some(view.escapes()));
        if let std::collections::hash_map::Entry::Vacant(slot) = by_shape.entry(key) {
            slot.insert(uses(matcher, view.escapes(), budget)?);
        }
        let mut own: FxHashMap<u32, (bool, Option<u32>)> = FxHashMap::default();
        for (rule, usage) in matcher.rules().iter().zip(&by_shape[&key]) {
            let beaten_by = usage.beaten_by.map(|id| matcher.rule(id).line);
            own.entry(rule.line)
                .and_modify(|known| *known = (known.0 || usage.is_needed, known.1.and(beaten_by)))
                .or_insert((usage.is_needed, beaten_by));
        }
        for group in view.groups() {
            budget.spend(16 * group.rule_lines.len())?;
            for &line in &group.rule_lines {
                let (is_needed, beaten_by) = own.get(&line).copied().unwrap_or_default();
                // A group's only rule also ends the group.
                let is_needed = is_needed || group.rule_lines.len() == 1;
                let counts = view.crawler.dialect != Dialect::Yandex;
                lines
                    .entry(line)
                    .and_modify(|known| {
                        *known = (known.0 || is_needed, known.1.filter(|_| beaten_by.is_some() || !counts))
                    })
                    .or_insert((is_needed, beaten_by));
            }
        }
    }
    let sole_rules = Dialect::ALL
        .iter()
        .flat_map(|&dialect| robots.reading(dialect).groups())
        .filter(|group| group.rule_lines.len() == 1);
    let sole_rules: FxHashSet<u32> = sole_rules.map(|group| group.rule_lines[0]).collect();
    for (number, (is_needed, beaten_by)) in lines {
        let Some(line) = robots
            .line(number)
            .filter(|line| line.strict.is_some() && !line.value.is_empty() && !found.is_explained(number))
        else {
            continue;
        };
        if let Some(victor) = beaten_by {
            let problem = found.at("dead-rule", line.span).say(|| {
                let message = format!(
                    "{} never applies: {} beats it on every URL",
                    quote(robots.slice(line.span)),
                    quote(&*robots.line_text(victor))
                );
                words(message, "never wins", "the longer rule wins, and Allow wins a tie: remove one of the two")
            });
            problem.into_iter().for_each(|problem| {
                problem.labels.push(Label { place: Place::line(robots, victor), text: "always wins".into() })
            });
        } else if !is_needed && !robots.is_oversize() && !sole_rules.contains(&number) {
            found.at("redundant-rule", line.span).say(|| {
                words(
                    format!("deleting {} changes no verdict for any crawler", quote(robots.slice(line.span))),
                    "redundant",
                    "delete such rules one at a time: two can each be safe, and not both",
                )
            });
        }
    }
    Ok(())
}
