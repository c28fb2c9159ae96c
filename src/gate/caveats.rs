//! Expectations that hold, but promise less than they seem to.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::claims::{Claim, Claims};
use super::cohort::Cohort;
use crate::crawler::{Verdict, View};
use crate::policy::Demands;
use crate::problem::{Problem, Result};
use crate::proof::{Budget, Probe, Search, rivals};
use crate::robots::{Access, Glob};
use crate::words::{crawlers, quote};

/// The crawlers of an entry that may not heed a block.
pub struct Loose<'a> {
    pub problem: Problem,
    /// Those that are major or named in the entry.
    pub notable: Vec<&'a str>,
    pub has_others: bool,
}

pub fn unenforceable<'a>(demands: &Demands, cohorts: &[Cohort<'a>]) -> FxHashMap<usize, Loose<'a>> {
    let mut by_entry: FxHashMap<usize, (Vec<&View<'a>>, bool)> = FxHashMap::default();
    for cohort in cohorts {
        let loose: Vec<&View<'a>> =
            cohort.members.iter().filter(|view| view.verdict(Access::Blocked).0 != Verdict::Blocked).collect();
        for &entry in &cohort.scope.entries {
            let (views, has_others) = by_entry.entry(entry).or_default();
            views.extend(&loose);
            *has_others |= loose.len() < cohort.members.len();
        }
    }
    let worded =
        by_entry.into_iter().filter(|(_, (views, _))| !views.is_empty()).map(|(entry, (mut views, has_others))| {
            views.sort_by_key(|view| view.crawler.prominence());
            let bots = &demands.expectations[entry].entry.bots;
            let why = |view: &View<'_>| view.verdict(Access::Blocked).1.unwrap_or_default();
            let is_notable = |view: &&&View<'a>| {
                view.crawler.is_major() || bots.tokens().any(|named| named.key() == view.crawler.key())
            };
            let message = format!(
                "unenforceable: the rules block {}, which may not obey them",
                crawlers(views.iter().map(|view| view.crawler.token()))
            );
            let mut problem = Problem::error("unenforceable", message).label(&bots.include[0].place, "selected here");
            problem.notes.extend(views.iter().take(3).map(|view| format!("{}: {}", view.crawler.token(), why(view))));
            let problem = problem.help("refuse them at the server or firewall, and leave them out with `except_bots`");
            (
                entry,
                Loose {
                    problem,
                    notable: views.iter().filter(is_notable).map(|view| view.crawler.token()).collect(),
                    has_others,
                },
            )
        });
    worded.collect()
}

/// By position, the claims that others override for all their URLs and crawlers. Those would seem to hold.
pub fn overridden(claims: &Claims<'_>, cohorts: &[Cohort<'_>], budget: &Budget) -> Result<FxHashMap<usize, Problem>> {
    let mut has_say = vec![false; claims.all.len()];
    for Cohort { scope, .. } in cohorts {
        for id in scope.ids() {
            let (glob, known) = (scope.glob(id), &mut has_say[id as usize]);
            *known = *known
                || matches!(scope.governs(id, glob.as_bytes()), Probe::Found)
                || Search::new(scope.escapes, budget)
                    .within(glob.clone())
                    .find(|url| scope.governs(id, url))?
                    .is_some();
        }
    }
    let warning = |claim: &Claim<'_>| {
        let message = format!(
            "that {} is {} was not checked: other expectations override all of it",
            quote(&claim.urls.path),
            claim.access.name()
        );
        Problem::warning("overridden", message).label(&claim.urls.place, "overridden").help(
            "a policy's own entries override its presets: narrow them, give them `yields: true`, or drop this one",
        )
    };
    Ok(claims
        .all
        .iter()
        .enumerate()
        .filter(|(position, _)| !has_say[*position])
        .map(|(position, claim)| (position, warning(claim)))
        .collect())
}

/// People read `blocked: /admin/` as a prefix, so say when it holds only for that one URL.
pub fn prefix_warnings(cohorts: &[Cohort<'_>], budget: &Budget) -> Result<Vec<Problem>> {
    let mut warnings = BTreeMap::new();
    for Cohort { scope, members } in cohorts {
        let matcher = members[0].matcher();
        for id in
            scope.ids().filter(|&id| scope.claim(id).access == Access::Blocked && scope.claim(id).urls.reads_as_prefix)
        {
            if warnings.contains_key(&id) || members[0].access(scope.glob(id).as_bytes()) == Access::Allowed {
                continue;
            }
            let (claim, below) =
                (scope.claim(id), Glob::new([scope.glob(id).as_bytes(), &[crate::robots::ANY]].concat()));
            let is_unmentioned =
                |url: &[u8]| Probe::from(!scope.is_excepted(claim.entry, url) && scope.matching(url).next().is_none());
            for rule in rivals(matcher, &below, Access::Allowed, budget)? {
                let Some(open) = Search::new(scope.escapes, budget)
                    .within(below.clone())
                    .won_by(matcher, rule)
                    .find(is_unmentioned)?
                else {
                    continue;
                };
                let (path, bot) = (&claim.urls.path, crate::words::crawler_name(members[0].crawler.token()));
                let problem = Problem::warning(
                    "one-url",
                    format!("{} is one URL, and {} below it is open to {bot}", quote(path), quote(&open.example)),
                );
                let help = format!(
                    "write {} for all below it, or {} if that one URL is meant",
                    quote(format!("{path}*")),
                    quote(format!("{path}$"))
                );
                warnings.insert(id, problem.label(&claim.urls.place, "only this URL is checked").help(help));
                break;
            }
        }
    }
    Ok(warnings.into_values().collect())
}
