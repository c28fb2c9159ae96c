//! Judges a target's `expect` entries.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::caveats::{overridden, prefix_warnings, unenforceable};
use super::claims::Claims;
use super::cohort::{Cohort, cohorts};
use super::explain::Causes;
use super::{Gate, crawlers_for, lists};
use crate::crawler::{Crawler, View};
use crate::matrix::Matrix;
use crate::outcome::{self, Case, Status};
use crate::policy::Target;
use crate::problem::{Problem, Result, Severity};
use crate::proof::Budget;
use crate::robots::Access;
use crate::robots::request::Request;
use crate::source::Document;
use crate::words::{clip, crawlers};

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
            let expectation = &demands.expectations[entry];
            if expectation.is_asked {
                report.error(name, Problem { severity: Severity::Error, ..warning });
            } else {
                report.cases.push(Case::with_status(name, Status::Skipped, &warning.message));
                report.warnings.extend((!expectation.entry.yields).then_some(warning));
            }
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
