//! What a live file has that the other side lacks.

use std::ops::RangeInclusive;

use super::cohort::Rosters;
use super::{LineDiff, cohorts};
use crate::crawler::universe;
use crate::problem::Result;
use crate::proof::Budget;
use crate::source::{Document, managed};
use crate::words::{agree, crawlers, list, quote};

fn spell(lines: &RangeInclusive<u32>) -> String {
    if lines.start() == lines.end() { lines.start().to_string() } else { format!("{}-{}", lines.start(), lines.end()) }
}

pub fn describe(old: &Document, new: &Document, diff: &LineDiff) -> Result<Vec<String>> {
    let mut sentences = Vec::new();
    for (live, other, is_new) in
        [(old, new, false), (new, old, true)].into_iter().filter(|(live, ..)| live.fetched.is_some())
    {
        let ranges = diff
            .edits()
            .map(|edit| if is_new { edit.new_range() } else { edit.old_range() })
            .filter(|range| !range.is_empty());
        let only_live: Vec<RangeInclusive<u32>> =
            ranges.map(|range| range.start as u32 + 1..=range.end as u32).collect();
        if only_live.is_empty() {
            continue;
        }
        let lines = only_live.iter().map(|range| range.clone().count()).sum();
        let name = quote(live.name());
        sentences.push(format!(
            "only {name} has {} {}",
            agree(lines, "line", "lines"),
            list(only_live.iter().map(spell), 8)
        ));

        let blocks = managed::blocks(&live.robots);
        if blocks.is_empty() || !managed::blocks(&other.robots).is_empty() {
            continue;
        }
        let (own, all) = (managed::without_blocks(&live.robots), universe(&[&live.robots]));
        let affected = cohorts(&own, &live.robots, &all, &Budget::default())?;
        let tokens = Rosters::default().of(&affected, (0..affected.len()).collect());
        let effect = if tokens.is_empty() {
            "no verdict".to_owned()
        } else {
            format!("verdicts for {}", crawlers(tokens.iter().map(String::as_str)))
        };
        let places = list(blocks.iter().map(|block| format!("{} ({})", spell(&block.lines), block.name)), 4);
        sentences.push(format!(
            "lines {places} look like Cloudflare's managed block, which no deploy removes; it changes {effect}"
        ));
    }
    Ok(sentences)
}
