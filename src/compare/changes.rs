//! One change for each pair of deciding rules.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;
use smallvec::SmallVec;

use super::cohort::Rosters;
use super::{Cohort, Positions};
use crate::matrix::CitedRule;
use crate::proof::Flip;
use crate::robots::Access;
use crate::robots::request::Request;

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub bots: Arc<[String]>,
    pub from: Access,
    pub to: Access,
    /// A path that has these two winners for each of `bots`.
    pub example: String,
    pub old_rule: Option<CitedRule>,
    pub new_rule: Option<CitedRule>,
    /// How many of the user's URLs it hits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub urls: Option<usize>,
    /// Whether the regression guard denies it for some crawler.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub denied: bool,
}

/// The cohorts, by position, and the flips that one example serves.
type Sharers<'a> = SmallVec<[(usize, &'a Flip); 4]>;

fn has_winners(cohort: &Cohort<'_>, flip: &Flip, example: &str) -> bool {
    let request = Request::new(example);
    let path = request.path(cohort.before().escapes());
    example == flip.witness.example
        || (cohort.before().matcher().winner(path), cohort.after().matcher().winner(path)) == (flip.old, flip.new)
}

pub(super) fn list(cohorts: &[Cohort<'_>]) -> (Vec<Change>, Positions) {
    let mut entries: Vec<(&str, Sharers<'_>)> = Vec::new();
    let mut by_lines: FxHashMap<_, SmallVec<[usize; 1]>> = FxHashMap::default();
    let mut positions = Vec::new();
    for (number, cohort) in cohorts.iter().enumerate() {
        let own = cohort.flips.iter().map(|flip| {
            let candidates = by_lines.entry((cohort.lines(flip), cohort.to(flip))).or_default();
            let example = flip.witness.example.as_str();
            for &position in candidates.iter() {
                let (known, sharers) = &mut entries[position];
                let fits = has_winners(cohort, flip, known);
                if fits || sharers.iter().all(|&(other, its_flip)| has_winners(&cohorts[other], its_flip, example)) {
                    *known = if fits { known } else { example };
                    sharers.push((number, flip));
                    return position;
                }
            }
            candidates.push(entries.len());
            entries.push((example, smallvec::smallvec![(number, flip)]));
            entries.len() - 1
        });
        positions.push(own.collect());
    }
    let mut rosters = Rosters::default();
    let changes = entries.into_iter().map(|(example, sharers)| {
        let (cohort, flip) = (&cohorts[sharers[0].0], sharers[0].1);
        Change {
            bots: rosters.of(cohorts, sharers.iter().map(|(cohort, _)| *cohort).collect()),
            from: cohort.to(flip).opposite(),
            to: cohort.to(flip),
            example: example.to_owned(),
            old_rule: CitedRule::new(cohort.before(), flip.old),
            new_rule: CitedRule::new(cohort.after(), flip.new),
            urls: None,
            denied: false,
        }
    });
    (changes.collect(), positions)
}
