//! Puts rewritten rules into the file: in a crawler's own groups where it is alone there, else in a new group.

use std::collections::{BTreeMap, BTreeSet};

use super::rewrite::Rewrite;
use crate::compare::is_group_record;
use crate::crawler::{Route, View};
use crate::edit::Edit;
use crate::robots::{Dialect, Group, Key, Robots, agent_token};
use crate::words::{agree, count, list};

const MOST_LINES_QUOTED: usize = 16;

/// One edit, in words.
pub struct Step {
    /// The keys of the crawlers that it is for.
    pub crawlers: Vec<String>,
    action: String,
    lines: Vec<String>,
}

impl Step {
    /// One line, for where the text diff is shown too.
    pub fn summary(&self) -> String {
        let tokens: Vec<&str> = self.lines.iter().filter_map(|line| line.strip_prefix("User-agent: ")).collect();
        let whom = if tokens.is_empty() { String::new() } else { format!(" for {}", list(tokens, 4)) };
        format!("{}{whom}{}", self.action, self.caveat())
    }

    fn caveat(&self) -> &'static str {
        match self.lines.iter().any(|line| line == "Allow: /$") {
            true => ", which opens the home page alone, as `allowed: /` asks (`/*` is the whole site)",
            false => "",
        }
    }

    pub fn describe(&self) -> String {
        let hidden = self.lines.len().saturating_sub(MOST_LINES_QUOTED);
        let rest = (hidden > 0).then(|| format!("# and {}", count(hidden, "more line")));
        let lines = self.lines.iter().take(MOST_LINES_QUOTED).cloned().chain(rest);
        let colon = if self.lines.is_empty() { "" } else { ":" };
        std::iter::once(format!("{}{}{colon}", self.action, self.caveat())).chain(lines).collect::<Vec<_>>().join("\n")
    }
}

fn lines_in_words(lines: &BTreeSet<u32>) -> String {
    format!("{} {}", agree(lines.len(), "line", "lines"), list(lines, 6))
}

pub fn edits(robots: &Robots, wanted: Vec<(View<'_>, Rewrite)>) -> (Vec<Edit>, Vec<Step>) {
    let mut alike: BTreeMap<_, Vec<View<'_>>> = BTreeMap::new();
    for (view, rewrite) in wanted {
        let is_named = view.route == Route::Own || (view.crawler.is_wildcard() && view.section.is_some());
        let rule_lines: Vec<u32> = view.groups().flat_map(|group| group.rule_lines.iter().copied()).collect();
        let groups: Vec<u32> = view.groups().filter(|_| is_named).map(|group| group.agent_lines[0]).collect();
        alike.entry((groups, rule_lines, rewrite)).or_default().push(view);
    }
    let (mut edits, mut steps) = (Vec::new(), Vec::new());
    let mut new_groups: BTreeMap<Vec<String>, (Vec<View<'_>>, BTreeSet<u32>)> = BTreeMap::new();
    // One move out of a group at a time, so that its rules are never left without a `User-agent` line.
    let mut left_groups = BTreeSet::new();
    let mut filled_groups = BTreeSet::new();
    for ((groups, rule_lines, rewrite), views) in alike {
        let keys: BTreeSet<Vec<u8>> = views.iter().map(|view| view.crawler.key().into()).collect();
        let is_theirs = |line: &u32| {
            robots.line(*line).is_some_and(|line| {
                keys.contains(&agent_token(robots.slice(line.value), Dialect::Rfc9309).to_ascii_lowercase())
            })
        };
        let (own, shared): (Vec<&Group>, Vec<&Group>) =
            views[0].groups().partition(|group| group.agent_lines.iter().all(is_theirs));
        let is_dropped_from = |group: &&Group| group.rule_lines.iter().any(|line| rewrite.dropped.contains(line));
        if !groups.is_empty() && !own.is_empty() && !shared.iter().any(is_dropped_from) {
            filled_groups.extend(own.last().map(|group| group.agent_lines[0]));
            steps.push(in_place(robots, &own, &views, &rewrite, &mut edits));
            continue;
        }
        if !rewrite.dropped.is_empty() && !groups.iter().all(|&group| left_groups.insert(group)) {
            continue;
        }
        // Groups with one token merge, so a named crawler that only gains rules keeps its place.
        let keeps_place = !groups.is_empty() && rewrite.dropped.is_empty();
        let kept = rule_lines.iter().filter(|line| !keeps_place && !rewrite.dropped.contains(line));
        let mut rules: Vec<String> =
            kept.map(|&line| robots.line_text(line).into_owned()).chain(rewrite.added).collect();
        if rules.iter().any(|rule| rule == "Disallow: /")
            && !rules.iter().any(|rule| rule.to_ascii_lowercase().starts_with("allow"))
        {
            rules = vec!["Disallow: /".to_owned()];
        }
        rules.extend(rules.is_empty().then(|| "Disallow:".to_owned()));
        if !keeps_place && rules != ["Disallow: /"] {
            rules.extend(records(&views[0]));
        }
        let (members, vacated) = new_groups.entry(rules).or_default();
        members.extend(views);
        if !groups.is_empty() && !keeps_place {
            vacated.extend(shared.iter().flat_map(|group| group.agent_lines.iter().copied().filter(is_theirs)));
            vacated.extend(own.iter().flat_map(|group| group.agent_lines.iter().chain(&group.rule_lines)));
        }
    }

    let mut appended = Vec::new();
    for (rules, (views, vacated)) in new_groups {
        edits.extend(vacated.iter().map(|&line| Edit::delete(robots, line)));
        let lines: Vec<String> =
            views.iter().map(|view| format!("User-agent: {}", view.crawler.token())).chain(rules).collect();
        appended.push(lines.join("\n"));
        let action = if vacated.is_empty() {
            "add a group".to_owned()
        } else {
            format!("move {} to a new group", lines_in_words(&vacated))
        };
        steps.push(Step { crawlers: keys(&views), action, lines });
    }
    if !appended.is_empty() {
        // A last group with no rule would swallow the first new one.
        let open = robots.reading(Dialect::Rfc9309).groups().last().filter(|group| group.rule_lines.is_empty());
        let unclosed = open
            .filter(|group| !filled_groups.contains(&group.agent_lines[0]))
            .and_then(|group| group.agent_lines.last().copied());
        edits.extend(unclosed.map(|line| Edit::insert_after(robots, line, "Disallow:")));
        edits.push(Edit::append(robots, &appended.join("\n\n")));
    }
    (edits, steps)
}

/// The lines besides rules that a crawler would lose by leaving its groups.
fn records(view: &View<'_>) -> Vec<String> {
    let (robots, mut records) = (view.robots, Vec::new());
    for group in view.groups() {
        let below = &robots.lines()
            [robots.lines().partition_point(|line| line.number <= group.agent_lines[group.agent_lines.len() - 1])..];
        let own = below
            .iter()
            .take_while(|line| line.lenient != Some(Key::UserAgent))
            .filter(|line| is_group_record(robots, line));
        records.extend(own.map(|line| robots.line_text(line.number).into_owned()));
    }
    records
}

fn keys(views: &[View<'_>]) -> Vec<String> {
    views.iter().map(|view| view.crawler.key().to_owned()).collect()
}

fn in_place(robots: &Robots, groups: &[&Group], views: &[View<'_>], rewrite: &Rewrite, edits: &mut Vec<Edit>) -> Step {
    let last = groups
        .last()
        .and_then(|group| group.rule_lines.last().or(group.agent_lines.last()))
        .copied()
        .unwrap_or_default();
    let replaced = rewrite.dropped.first().copied().filter(|_| !rewrite.added.is_empty());
    for group in groups {
        // A group needs one rule to end it.
        let is_emptied = group.rule_lines.iter().all(|line| rewrite.dropped.contains(line) && Some(*line) != replaced);
        let stand_in = if rewrite.added.is_empty() { "Disallow:" } else { &rewrite.added[0] };
        for line in
            group.rule_lines.iter().filter(|line| rewrite.dropped.contains(line)).filter_map(|&line| robots.line(line))
        {
            edits.push(match line.number {
                number if Some(number) == replaced => Edit::replace(line.span, rewrite.added.join("\n")),
                number if is_emptied && number == group.rule_lines[0] => Edit::replace(line.span, stand_in),
                number => Edit::delete(robots, number),
            });
        }
    }
    let action = match (rewrite.dropped.is_empty(), rewrite.added.is_empty()) {
        (true, _) => {
            edits.push(Edit::insert_after(robots, last, &rewrite.added.join("\n")));
            format!("add this after line {last}")
        }
        (false, true) => format!("remove {}", lines_in_words(&rewrite.dropped)),
        (false, false) => format!("replace {} by this", lines_in_words(&rewrite.dropped)),
    };
    Step { crawlers: keys(views), action, lines: rewrite.added.clone() }
}
