//! Changes to the lines that decide no verdict but matter to a reviewer.

use std::collections::{BTreeMap, BTreeSet};

use crate::robots::{Dialect, Line, Robots};
use crate::words::{list, quote};

/// Each key, and whether it belongs to the group that it stands in.
const KEYS: [(&str, bool); 6] = [
    ("Sitemap", false),
    ("Crawl-delay", true),
    ("Content-Signal", true),
    ("Content-Signals", true),
    ("Content-Usage", true),
    ("License", false),
];

fn key_of(robots: &Robots, line: &Line) -> Option<(&'static str, bool)> {
    KEYS.into_iter().find(|(key, _)| line.has_colon && robots.slice(line.name).eq_ignore_ascii_case(key.as_bytes()))
}

pub fn is_group_record(robots: &Robots, line: &Line) -> bool {
    key_of(robots, line).is_some_and(|(_, is_grouped)| is_grouped)
}

/// For each record, the groups that hold it.
fn records(robots: &Robots) -> BTreeMap<(&'static str, &[u8]), BTreeSet<usize>> {
    let mut records: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
    for line in robots.lines() {
        if let Some((key, is_grouped)) = key_of(robots, line) {
            // Bing's reading: it is the one major crawler that obeys `Crawl-delay`.
            let group = || {
                robots
                    .reading(Dialect::Bing)
                    .groups()
                    .partition_point(|group| group.agent_lines[0] <= line.number)
                    .checked_sub(1)
            };
            records.entry((key, robots.slice(line.value))).or_default().extend(is_grouped.then(group).flatten());
        }
    }
    records
}

fn agents<'a>(robots: &'a Robots, groups: &BTreeSet<usize>) -> BTreeSet<&'a [u8]> {
    let lines = groups.iter().flat_map(|&group| &robots.reading(Dialect::Bing).groups()[group].agent_lines);
    lines.filter_map(|&line| robots.line(line)).map(|line| robots.slice(line.value)).collect()
}

pub fn changed(old: &Robots, new: &Robots) -> Vec<String> {
    let (before, after) = ((old, records(old)), (new, records(new)));
    let mut changes = Vec::new();
    for (verb, (robots, own), (other_robots, other)) in [("removed", &before, &after), ("added", &after, &before)] {
        // Many records can share one long run of agents.
        let mut known = BTreeMap::new();
        for (record @ (key, value), groups) in own {
            let theirs = other.get(record);
            let only_here = known.entry((groups, theirs)).or_insert_with(|| {
                let theirs = theirs.map(|groups| agents(other_robots, groups)).unwrap_or_default();
                list(agents(robots, groups).difference(&theirs).map(quote), 4)
            });
            let text = quote([key.as_bytes(), b": ", value].concat());
            if !only_here.is_empty() {
                changes.push(format!("{verb} {text} for {only_here}"));
            } else if theirs.is_none() {
                changes.push(format!("{verb} {text}"));
            }
        }
    }
    changes
}
