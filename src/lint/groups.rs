//! How lines form groups, and what a crawler loses by having its own.

use rustc_hash::FxHashSet;

use super::findings::{Findings, words};
use crate::crawler::{Crawler, Route, View, Wildcard};
use crate::edit::Edit;
use crate::problem::{Label, Place, Severity};
use crate::proof::{Budget, THE_SITE, Undecided, own_generic_urls};
use crate::robots::{Access, Dialect, Group, Key, Line, Rule};
use crate::words::{list, quote};

pub fn check_structure(found: &mut Findings<'_>) {
    let robots = found.robots;
    let is_agent = |line: &&Line| line.lenient == Some(Key::UserAgent);
    // A broken `User-agent` line above the rules has its own finding.
    let before_groups = robots
        .lines()
        .iter()
        .take_while(|line| !is_agent(line) && (line.strict.is_some() || !found.is_error(line.number)));
    let orphans: Vec<&Line> =
        before_groups.filter(|line| matches!(line.strict, Some(Key::Rule(_))) && !line.value.is_empty()).collect();
    for line in orphans {
        found.at("orphan-rule", line.span).say(|| {
            words(
                "no `User-agent` line comes before this rule, so no crawler reads it",
                "in no group",
                "put `User-agent: *` above it, or move it into a group",
            )
        });
    }
    let reading = robots.reading(Dialect::Google);
    for group in reading
        .groups()
        .iter()
        .filter(|group| reading.rules_of(group).iter().any(|rule| rule.access == Access::Blocked))
    {
        check_joined(found, group);
    }
}

fn check_joined(found: &mut Findings<'_>, group: &Group) {
    let robots = found.robots;
    let agent = |line: u32| {
        robots
            .line(line)
            .map_or_else(String::new, |line| String::from_utf8_lossy(robots.slice(line.value)).into_owned())
    };
    let mut run_start = 0;
    for (position, pair) in group.agent_lines.windows(2).enumerate() {
        let (upper, lower) = (pair[0], pair[1]);
        let mut between = (upper + 1..lower).filter_map(|line| robots.line(line));
        let record = between.clone().rfind(|line| line.has_colon);
        let has_gap =
            || (pair[0] + 1..lower).any(|line| robots.slice(robots.text().line_span(line)).trim_ascii().is_empty());
        let is_lone_star = || position == 0 && agent(upper) == "*" && has_gap();
        if (record.is_none() && !is_lone_star())
            || between.any(|line| found.is_error(line.number))
            || agent(upper).eq_ignore_ascii_case(&agent(lower))
        {
            continue;
        }
        let run = &group.agent_lines[std::mem::replace(&mut run_start, position + 1)..=position];
        // Bing's own crawlers take the record for the end of their group.
        let joined = run.iter().map(|&line| (line, Crawler::named(&agent(line))));
        let joined: Vec<(u32, Crawler)> =
            joined.filter(|(_, crawler)| record.is_none() || crawler.dialect != Dialect::Bing).collect();
        let Some(&(upper, _)) = joined.last() else { continue };
        let matters = joined.iter().any(|(_, crawler)| crawler.is_wildcard() || crawler.is_major());
        let severity = if matters && record.is_some() { Severity::Error } else { Severity::Warning };
        let last = record.map_or(upper, |record| record.number);
        // With no blank line, two named crawlers may well be meant to share the rules.
        let is_surely_two = has_gap() || joined.iter().any(|(_, crawler)| crawler.is_wildcard());
        let mend = record.filter(|_| is_surely_two).map(|_| Edit::insert_after(robots, last, "Disallow:"));
        let problem = found.on_line("joined-groups", upper).severity(severity).mend(mend).say(|| {
            let bing = if record.is_some() { ", except for Bing" } else { "" };
            let message = format!(
                "{} gets the rules for {} too: only a rule ends a group{bing}",
                quote(agent(upper)),
                quote(agent(lower))
            );
            words(message, "has no rule of its own", format!("add an empty `Disallow:` after line {last}"))
        });
        problem.into_iter().for_each(|problem| {
            problem.labels.push(Label { place: Place::line(robots, lower), text: "so it joins this group".into() })
        });
    }
}

pub fn check_dropped_rules(found: &mut Findings<'_>, views: &[View<'_>], budget: &Budget) -> Result<(), Undecided> {
    let robots = found.robots;
    let anyone = Crawler::named("*");
    let shared = View::new(robots, &anyone).matcher();
    // Where `*` is shut out, the named groups are the way in.
    if shared.access(shared.winner(THE_SITE[1])) == Access::Blocked {
        return Ok(());
    }
    let mut seen = FxHashSet::default();
    for view in views.iter().filter(|view| view.route == Route::Own) {
        let (Some(entry), Some(agent_line), own) = (view.crawler.entry(), view.agent_line, view.matcher()) else {
            continue;
        };
        if entry.wildcard == Wildcard::Ignores
            || entry.is_retired()
            || view.access(THE_SITE[1]) == Access::Blocked
            || !seen.insert(std::ptr::from_ref(own))
        {
            continue;
        }
        let is_opened = |rule: &&Rule| {
            let is_passed_over = |url: &[u8]| {
                budget.winner(own, url).is_none_or(|winner| {
                    own.rule(winner).access == Access::Allowed && own.rule(winner).glob.matches(THE_SITE[1])
                })
            };
            own_generic_urls(&rule.glob).take(1).any(|url| {
                !url.contains(&b'%')
                    && is_passed_over(&url)
                    && shared.access(budget.winner(shared, &url)) == Access::Blocked
            })
        };
        let mut opened: Vec<&Rule> =
            shared.rules().iter().filter(|rule| rule.access == Access::Blocked).filter(is_opened).collect();
        budget.spend(0)?;
        opened.sort_by_key(|rule| rule.line);
        let Some(first) = opened.first() else { continue };
        // A group with blocks of its own was written with care, and link previews are let in on purpose.
        let is_welcome_only = own.rules().iter().all(|rule| rule.access == Access::Allowed);
        let is_likely_mistake = is_welcome_only
            && entry.major
            && (entry.is_ai() || entry.category == "search")
            && !found.is_explained(agent_line);
        let problem = found
            .on_line("group-drops-rules", agent_line)
            .severity(if is_likely_mistake { Severity::Warning } else { Severity::Note })
            .say(|| {
                let paths = list(opened.iter().map(|rule| quote(rule.glob.to_rule_value())), 4);
                let message =
                    format!("{} has its own group, so it skips the `*` rules and may crawl {paths}", entry.token);
                words(message, "replaces the * group", "repeat in this group the rules that should still apply")
            });
        problem.into_iter().for_each(|problem| {
            problem
                .labels
                .push(Label { place: Place::line(robots, first.line), text: format!("not read by {}", entry.token) })
        });
    }
    Ok(())
}
