//! Crawlers that a change treats alike.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::crawler::{Crawler, Route, View};
use crate::proof::{Budget, Depth, Flip, Flips, Undecided};
use crate::robots::{Access, Robots};

/// Hundreds of groups that each replace hundreds of rules would otherwise list a gigabyte.
const MOST_LISTED: usize = 400_000;

/// Crawlers that read the same lines on both sides, and the verdicts that change for them.
#[derive(Clone)]
pub struct Cohort<'a> {
    /// Each crawler's view of the old and of the new file. Never empty.
    pub members: Vec<(View<'a>, View<'a>)>,
    pub flips: Rc<[Flip]>,
}

impl<'a> Cohort<'a> {
    pub fn before(&self) -> &View<'a> {
        &self.members[0].0
    }

    pub fn after(&self) -> &View<'a> {
        &self.members[0].1
    }

    pub fn to(&self, flip: &Flip) -> Access {
        self.after().matcher().access(flip.new)
    }

    /// The lines of a flip's old and new rule.
    pub fn lines(&self, flip: &Flip) -> (Option<u32>, Option<u32>) {
        (
            flip.old.map(|id| self.before().matcher().rule(id).line),
            flip.new.map(|id| self.after().matcher().rule(id).line),
        )
    }

    /// Whether its crawlers now read the groups of another token.
    pub fn is_regrouped(&self) -> bool {
        is_regrouped(self.before(), self.after())
    }
}

fn is_regrouped(old: &View<'_>, new: &View<'_>) -> bool {
    old.route != new.route && [old, new].iter().any(|view| matches!(view.route, Route::Own | Route::Fallback))
}

/// The cohorts for which some verdict changes, in the order of `crawlers`, with their widest flips.
pub fn cohorts<'a>(
    old: &'a Robots,
    new: &'a Robots,
    crawlers: &'a [Crawler],
    budget: &Budget,
) -> Result<Vec<Cohort<'a>>, Undecided> {
    let mut cohorts: Vec<Cohort<'a>> = Vec::new();
    let mut positions = FxHashMap::default();
    let mut flips = Flips::new(Depth::Widest);
    for crawler in crawlers {
        let (before, after) = (View::new(old, crawler), View::new(new, crawler));
        let key = (
            std::ptr::from_ref(before.matcher()),
            std::ptr::from_ref(after.matcher()),
            before.escapes(),
            is_regrouped(&before, &after),
        );
        let position = *positions.entry(key).or_insert(cohorts.len());
        match cohorts.get_mut(position) {
            Some(cohort) => cohort.members.push((before, after)),
            None => {
                cohorts.push(Cohort { members: vec![(before, after)], flips: flips.between(&before, &after, budget)? })
            }
        }
    }
    cohorts.retain(|cohort| !cohort.flips.is_empty());
    Ok(cohorts)
}

/// The same cohorts with the flips to list, and whether that is all of them.
///
/// The widest flips have settled the answer, so a list too long to make is no failure.
pub(super) fn to_list<'a>(cohorts: &[Cohort<'a>]) -> (Vec<Cohort<'a>>, bool) {
    let fits = |cohorts: &[Cohort<'_>]| cohorts.iter().map(|cohort| cohort.flips.len()).sum::<usize>() <= MOST_LISTED;
    if fits(cohorts) {
        let all = in_full(cohorts, &Budget::default()).ok().filter(|all| fits(all));
        return all.map_or_else(|| (cohorts.to_vec(), false), |all| (all, true));
    }
    let share = (MOST_LISTED / 8 / cohorts.len()).max(1);
    let shortened = cohorts.iter().map(|cohort| {
        // Rules are numbered from the longest, so the widest come last.
        let towards = |to: Access| cohort.flips.iter().rev().filter(move |flip| cohort.to(flip) == to).take(share);
        Cohort {
            members: cohort.members.clone(),
            flips: towards(Access::Allowed).chain(towards(Access::Blocked)).cloned().collect(),
        }
    });
    (shortened.collect(), false)
}

fn in_full<'a>(cohorts: &[Cohort<'a>], budget: &Budget) -> Result<Vec<Cohort<'a>>, Undecided> {
    let mut flips = Flips::new(Depth::Every);
    cohorts
        .iter()
        .map(|cohort| {
            Ok(Cohort {
                members: cohort.members.clone(),
                flips: flips.between(cohort.before(), cohort.after(), budget)?,
            })
        })
        .collect()
}

/// Lists of tokens, shared among the many changes that have the same crawlers.
#[derive(Default)]
pub(super) struct Rosters(FxHashMap<Vec<usize>, Arc<[String]>>);

impl Rosters {
    /// The tokens of some cohorts, the prominent ones first.
    pub fn of(&mut self, cohorts: &[Cohort<'_>], chosen: Vec<usize>) -> Arc<[String]> {
        Arc::clone(self.0.entry(chosen).or_insert_with_key(|chosen| {
            let members = chosen.iter().flat_map(|&cohort| &cohorts[cohort].members);
            let mut crawlers: Vec<&Crawler> = members.map(|(view, _)| view.crawler).collect();
            crawlers.sort_by_cached_key(|crawler| (crawler.prominence(), crawler.key().to_owned()));
            crawlers.dedup_by_key(|crawler| crawler.key().to_owned());
            crawlers.iter().map(|crawler| crawler.token().to_owned()).collect()
        }))
    }
}
