//! Judges a target's `expect` entries.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::{Claim, Claims, Scope};
use super::explain::Causes;
use super::{Gate, crawlers_for, lists};
use crate::crawler::{Crawler, Verdict, View};
use crate::matrix::Matrix;
use crate::outcome::{self, Case, Status};
use crate::policy::{Demands, Target};
use crate::problem::{Problem, Result};
use crate::proof::{Budget, Probe, Search, rivals};
use crate::robots::request::Request;
use crate::robots::{Access, Glob, Robots};
use crate::source::Document;
use crate::words::{clip, crawlers, quote};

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

pub(super) fn judge(
    gate: &Gate<'_>,
    target: &Target,
    document: &Document,
    is_wrong_kind: bool,
    is_alone: bool,
    listed: &mut lists::Listed,
    report: &mut outcome::Target,
) -> Result<()> {
    let (demands, robots, budget) = (&target.demands, &document.robots, Budget::default());
    let (claims, everyone) = (Claims::new(&demands.expectations), crawlers_for(demands, &[robots]));
    let cohorts = cohorts(&claims, robots, &everyone, &budget)?;

    // Cases are the claims, then the lists.
    let title = |entry: usize| demands.expectations[entry].entry.title();
    let mut cases: Vec<(usize, Access, String)> = claims
        .all
        .iter()
        .map(|claim| {
            (
                claim.entry,
                claim.access,
                format!("{}: {} is {}", title(claim.entry), clip(&claim.urls.path, 200), claim.access.name()),
            )
        })
        .collect();
    let mut causes = Causes::new(document, &claims);
    for (entry, expectation) in demands.expectations.iter().enumerate() {
        for list @ (access, location) in &expectation.entry.lists {
            let name = format!("{}: the URLs in {} are {}", title(entry), location.value.name(), access.name());
            let job = lists::Job {
                gate,
                target,
                document,
                cohorts: &cohorts,
                entry,
                list,
                case: cases.len(),
                show_progress: is_alone,
            };
            match job.run(&mut causes, listed, report) {
                Ok(()) => cases.push((entry, *access, name)),
                Err(problem) => report.error(name, problem.label(&location.place, "listed here")),
            }
        }
    }
    for cohort in &cohorts {
        let excused =
            |url: &[u8], access: Access| listed.entries(&cohort.scope, url, access.opposite()).next().is_some();
        for violation in cohort.scope.violations(cohort.members[0].matcher(), excused, &budget)? {
            causes.add_violation(cohort, &violation);
        }
    }

    let advice = (!causes.is_empty() && document.exists && !is_wrong_kind)
        .then(|| crate::fix::advise(robots, demands))
        .flatten();
    let (failures, mut by_case) = causes.explain(advice.as_deref(), is_wrong_kind);
    report.failures.extend(failures);
    let loose = unenforceable(demands, &cohorts);
    let mut notable = BTreeSet::new();
    let mut overridden = overridden(&claims, &cohorts, &budget)?;
    for (position, (entry, access, name)) in cases.into_iter().enumerate() {
        if let Some(warning) = overridden.remove(&position) {
            report.cases.push(Case::with_status(name, Status::Skipped, &warning.message));
            report.warnings.push(warning);
            continue;
        }
        let problems = by_case.remove(&position).unwrap_or_default();
        let Some(loose) = loose.get(&entry).filter(|_| access == Access::Blocked && problems.is_empty()) else {
            report.cases.push(Case::new(name, problems));
            continue;
        };
        report.cases.extend(loose.has_others.then(|| Case::new(name.clone(), Vec::new())));
        let name = if loose.has_others { format!("{name} (enforced)") } else { name };
        if demands.fail_unenforceable == Some(true) {
            let problem = report
                .failures
                .iter()
                .find(|failure| failure.message == loose.problem.message)
                .cloned()
                .unwrap_or_else(|| {
                    report.failures.push(loose.problem.clone().into());
                    report.failures[report.failures.len() - 1].clone()
                });
            report.cases.push(Case::new(name, vec![problem]));
        } else {
            report.cases.push(Case::with_status(name, Status::Skipped, &loose.problem.message));
            notable.extend(loose.notable.iter().copied());
        }
    }
    report.notices.extend(
        (!notable.is_empty())
            .then(|| format!("unenforceable: the rules block {}, which may not obey them", crawlers(notable))),
    );
    report.warnings.extend(prefix_warnings(&cohorts, &budget)?);
    if gate.in_detail {
        report.matrix = Some(matrix(&claims, &cohorts));
    }
    Ok(())
}

/// The crawlers of an entry that may not heed a block.
struct Loose<'a> {
    problem: Problem,
    /// Those that are major or named in the entry.
    notable: Vec<&'a str>,
    has_others: bool,
}

fn unenforceable<'a>(demands: &Demands, cohorts: &[Cohort<'a>]) -> FxHashMap<usize, Loose<'a>> {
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
fn overridden(claims: &Claims<'_>, cohorts: &[Cohort<'_>], budget: &Budget) -> Result<FxHashMap<usize, Problem>> {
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
        Problem::warning("overridden", message)
            .label(&claim.urls.place, "overridden")
            .help("a policy's own entries override what it extends: narrow them, or drop this one")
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
fn prefix_warnings(cohorts: &[Cohort<'_>], budget: &Budget) -> Result<Vec<Problem>> {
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

/// The policy's URLs, a sample standing for each pattern, against its notable crawlers.
fn matrix(claims: &Claims<'_>, cohorts: &[Cohort<'_>]) -> Matrix {
    let named: FxHashSet<&str> =
        claims.expectations.iter().flat_map(|expectation| expectation.entry.bots.tokens()).map(Crawler::key).collect();
    let is_notable =
        |view: &&View<'_>| view.crawler.is_major() || view.crawler.is_wildcard() || named.contains(view.crawler.key());
    let mut views: Vec<View<'_>> =
        cohorts.iter().flat_map(|cohort| &cohort.members).filter(is_notable).copied().collect();
    views.sort_by_key(|view| (view.crawler.prominence(), view.crawler.key()));
    let (mut matrix, mut seen) = (Matrix::new(&views), FxHashSet::default());
    for url in
        claims.all.iter().map(|claim| claim.urls.path.replace('*', "page")).filter(|url| seen.insert(url.clone()))
    {
        matrix.add(&views, &url, &Request::new(&url), Matrix::CELLS_FOR_PEOPLE);
    }
    matrix
}
