//! Groups crawlers, so that each distinct question is proven once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::{Claims, Scope};
use crate::crawler::{Crawler, View};
use crate::problem::{Problem, Result};
use crate::proof::Budget;
use crate::robots::Robots;

/// Crawlers that get the same verdicts and have the same expectations.
pub struct Cohort<'a> {
    pub scope: Scope<'a>,
    /// Never empty.
    pub members: Vec<View<'a>>,
}

/// Also fails on a policy that contradicts itself, or has an entry for nobody.
pub fn cohorts<'a>(
    claims: &'a Claims<'a>,
    robots: &'a Robots,
    crawlers: &'a [Crawler],
    budget: &Budget,
) -> Result<Vec<Cohort<'a>>> {
    let mut cohorts: Vec<Cohort<'a>> = Vec::new();
    let mut positions = FxHashMap::default();
    let mut consistent = FxHashSet::default();
    for crawler in crawlers {
        let entries = claims.entries_for(crawler, &[robots]);
        if entries.is_empty() {
            continue;
        }
        let view = View::new(robots, crawler);
        let position =
            *positions.entry((view.matcher().shape(), view.escapes(), entries.clone())).or_insert(cohorts.len());
        if position == cohorts.len() {
            let scope = claims.scope(entries.clone(), view.escapes());
            if consistent.insert((entries, view.escapes())) {
                scope.check_consistency(crawler, budget)?;
            }
            cohorts.push(Cohort { scope, members: Vec::new() });
        }
        cohorts[position].members.push(view);
    }
    for cohort in &mut cohorts {
        // Keeps those that read the same lines together, in a stable order.
        cohort.members.sort_by_key(|view| (view.agent_line, view.crawler.dialect));
    }
    let used: FxHashSet<usize> = consistent.into_iter().flat_map(|(entries, _)| entries).collect();
    match (0..claims.expectations.len())
        .find(|entry| !used.contains(entry))
        .and_then(|entry| claims.expectations[entry].entry.bots.exclude.first())
    {
        Some(exclusion) => {
            Err(Problem::error("policy", "this entry checks nothing, because `except_bots` leaves no crawler")
                .label(&exclusion.place, "here"))
        }
        None => Ok(cohorts),
    }
}
