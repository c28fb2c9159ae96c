//! Changes as people read them: by edited line, like crawlers together, the widest first.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cause::{Blame, Cause, blame, group_cause, rule_cause};
use super::cohort::Rosters;
use super::{Cohort, LineDiff, Positions};
use crate::crawler::Crawler;
use crate::problem::{Problem, Severity};
use crate::proof::Flip;
use crate::robots::{ANY, Access, Glob, GlobIndex};
use crate::words::{agree, count, crawlers, list, quote};

const MOST_CAUSES: usize = 3;
const THE_SITE: &str = "the site";

#[derive(Clone, Debug)]
pub struct Summary {
    pub bots: Arc<[String]>,
    pub to: Access,
    /// The widest shapes of URL that change.
    pub regions: Vec<Glob>,
    pub example: String,
    /// The first few. Never empty.
    pub causes: Vec<Cause>,
    pub other_causes: usize,
    pub urls: Option<usize>,
}

impl Summary {
    /// `Googlebot and 214 others lose`.
    pub fn who(&self) -> String {
        let verb = if self.to == Access::Allowed {
            agree(self.bots.len(), "gains", "gain")
        } else {
            agree(self.bots.len(), "loses", "lose")
        };
        format!("{} {verb}", crawlers(self.bots.iter().map(String::as_str)))
    }

    /// ``URLs starting with `/p` ``.
    pub fn what(&self) -> String {
        match self.regions.as_slice() {
            [region] => describe_region(region),
            regions if regions.iter().all(Glob::is_prefix) => {
                format!("URLs starting with {}", list(regions.iter().map(|region| quote(region.prefix())), 4))
            }
            regions => format!("URLs matching {}", list(regions.iter().map(|region| quote(region.to_string())), 4)),
        }
    }

    /// What changes, with the example unless that would only repeat it.
    pub fn what_with_example(&self) -> String {
        let mut text = self.what();
        let example = crate::words::quote_whole(&self.example);
        if !text.contains(&example) {
            text += &format!(
                ", {} {example}",
                if text == THE_SITE && self.example == "/" { "including" } else { "such as" }
            );
        }
        self.urls.map_or(text.clone(), |urls| format!("{text} ({} of your list)", count(urls, "URL")))
    }

    pub fn describe_other_causes(&self) -> Option<String> {
        (self.other_causes > 0).then(|| format!("and {}", count(self.other_causes, "more line")))
    }

    pub fn describe_causes(&self) -> Vec<String> {
        self.causes.iter().map(Cause::describe).chain(self.describe_other_causes()).collect()
    }

    pub fn to_problem(&self, severity: Severity, code: &'static str) -> Problem {
        let mut problem = Problem::new(severity, code, format!("{} {}", self.who(), self.what_with_example()));
        problem.notes.extend(self.describe_other_causes().map(|others| format!("{others} to the same effect")));
        self.causes.iter().fold(problem, |problem, cause| problem.label(&cause.place, &cause.event))
    }
}

fn describe_region(region: &Glob) -> String {
    let text = region.to_string();
    let inner = text.strip_prefix("/*").filter(|rest| !rest.trim_end_matches('*').contains('*'));
    match inner {
        Some("") => THE_SITE.to_owned(),
        _ if region.is_exact() => format!("the URL {}", crate::words::quote_whole(&text)),
        _ if region.is_prefix() => format!("URLs starting with {}", quote(region.prefix())),
        Some(rest) => rest.strip_suffix('*').map_or_else(
            || format!("URLs ending in {}", quote(rest)),
            |part| format!("URLs containing {}", quote(part)),
        ),
        None => format!("URLs matching {}", quote(&text)),
    }
}

/// Sorts wide regions first: those with less literal text, single URLs last.
fn narrowness(region: &Glob) -> (bool, usize) {
    (region.is_exact(), region.as_bytes().iter().filter(|&&byte| byte != ANY).count())
}

/// The flips whose regions no other contains, the widest first.
fn widest(mut flips: Vec<&Flip>) -> Vec<&Flip> {
    if flips.len() == 1 {
        return flips;
    }
    flips.sort_by_cached_key(|flip| (narrowness(&flip.witness.region), flip.witness.region.clone()));
    flips.dedup_by_key(|flip| flip.witness.region.clone());
    let index = GlobIndex::new(flips.iter().map(|flip| flip.witness.region.clone()).collect());
    let is_outermost = |(id, flip): &(u32, &Flip)| {
        *id == 0 || index.matching(flip.witness.region.as_bytes()).iter().all(|other| other == id)
    };
    (0..).zip(flips).filter(is_outermost).map(|(_, flip)| flip).collect()
}

struct Draft<'a> {
    to: Access,
    flips: Vec<&'a Flip>,
    cohorts: Vec<usize>,
    /// By side and line; only the first few are worded.
    causes: BTreeMap<(bool, u32), Option<Cause>>,
}

impl Draft<'_> {
    fn add_cause(&mut self, is_in_new: bool, line: u32, cause: impl FnOnce() -> Cause) {
        let key = (!is_in_new, line);
        let is_among_first = self.causes.keys().nth(MOST_CAUSES - 1).is_none_or(|last| key < *last);
        self.causes.entry(key).or_insert_with(|| is_among_first.then(cause));
    }
}

/// The summaries, and the one that each cohort's each flip went into.
pub fn summarise(cohorts: &[Cohort<'_>], diff: &LineDiff) -> (Vec<Summary>, Positions) {
    let mut drafts: Vec<Draft<'_>> = Vec::new();
    let (mut by_outcome, mut placed) = (FxHashMap::default(), FxHashMap::default());
    let mut positions: Positions = cohorts.iter().map(|cohort| vec![0; cohort.flips.len()]).collect();
    for (number, cohort) in cohorts.iter().enumerate() {
        let mut by_blame: BTreeMap<(Blame, Access), Vec<usize>> = BTreeMap::new();
        for (position, flip) in cohort.flips.iter().enumerate() {
            by_blame.entry((blame(cohort, flip, diff), cohort.to(flip))).or_default().push(position);
        }
        for ((blame, to), blamed) in by_blame {
            // Cohorts with the same rules share their flips, and so this work.
            let (position, lead) = *placed.entry((cohort.flips.as_ptr(), blamed.clone())).or_insert_with(|| {
                let flips = widest(blamed.iter().map(|&position| &cohort.flips[position]).collect());
                let (lead, regions): (_, Vec<&Glob>) =
                    (flips[0], flips.iter().map(|flip| &flip.witness.region).collect());
                let position = *by_outcome.entry((to, regions, &lead.witness.example)).or_insert(drafts.len());
                if position == drafts.len() {
                    drafts.push(Draft { to, flips, cohorts: Vec::new(), causes: BTreeMap::new() });
                }
                (position, lead)
            });
            let (draft, lines) = (&mut drafts[position], cohort.lines(lead));
            draft.cohorts.push(number);
            blamed.into_iter().for_each(|flip| positions[number][flip] = position);
            let (old, new) = (cohort.before().robots, cohort.after().robots);
            match blame {
                Blame::NewLine(line) => draft.add_cause(true, line, || rule_cause(new, old, line, true, diff)),
                Blame::OldLine(line) => draft.add_cause(false, line, || rule_cause(old, new, line, false, diff)),
                Blame::Regrouped => {
                    cohort.members.iter().map(|(old, new)| group_cause(old, new, lines)).for_each(|cause| {
                        draft.add_cause(cause.is_in_new, cause.place.line_number(), || cause);
                    })
                }
            }
        }
    }
    arrange(cohorts, drafts, positions)
}

/// Puts summaries with the same crawlers and direction together: majors first, then the widest.
fn arrange(cohorts: &[Cohort<'_>], drafts: Vec<Draft<'_>>, mut positions: Positions) -> (Vec<Summary>, Positions) {
    let mut rosters = Rosters::default();
    let summaries = drafts.into_iter().map(|draft| Summary {
        bots: rosters.of(cohorts, draft.cohorts),
        to: draft.to,
        regions: draft.flips.iter().map(|flip| flip.witness.region.clone()).collect(),
        example: draft.flips[0].witness.example.clone(),
        other_causes: draft.causes.len().saturating_sub(MOST_CAUSES),
        causes: draft.causes.into_values().take(MOST_CAUSES).flatten().collect(),
        urls: None,
    });
    let mut summaries: Vec<(usize, Summary)> = summaries.enumerate().collect();
    let is_minor = |summary: &Summary| {
        summary
            .bots
            .first()
            .map(|token| Crawler::named(token))
            .is_none_or(|first| !first.is_major() && !first.is_wildcard())
    };
    summaries.sort_by_cached_key(|(_, summary)| (is_minor(summary), narrowness(&summary.regions[0])));
    let mut sections = FxHashMap::default();
    let ranks: Vec<usize> = (0..)
        .zip(&summaries)
        .map(|(rank, (_, summary))| *sections.entry((summary.bots.as_ptr(), summary.to)).or_insert(rank))
        .collect();
    let mut ranked: Vec<(usize, (usize, Summary))> = ranks.into_iter().zip(summaries).collect();
    ranked.sort_by_key(|(rank, _)| *rank);

    let mut moved_to = vec![0; ranked.len()];
    (0..).zip(&ranked).for_each(|(new, (_, (old, _)))| moved_to[*old] = new);
    positions.iter_mut().flatten().for_each(|position| *position = moved_to[*position]);
    (ranked.into_iter().map(|(_, (_, summary))| summary).collect(), positions)
}
