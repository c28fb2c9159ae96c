//! Judges each target of a policy, and gathers the results into one report.

mod accept;
mod acquire;
pub mod base;
mod caveats;
pub mod claims;
pub mod cohort;
mod expect;
mod explain;
mod fetch_as;
mod guard;
mod lists;
mod loosened;
mod pages;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use self::base::{Base, Baseline, Baselines};
use self::lists::Listed;
use crate::compare::ai_crawlers;
use crate::crawler::{Crawler, distinct, universe};
use crate::lint::{self, Finding};
use crate::outcome::{self, Outcome};
use crate::policy::{Demands, Target};
use crate::problem::{Problem, Result, Severity};
use crate::proof::Depth;
use crate::robots::Robots;
use crate::source::files::Fence;
use crate::source::{Document, Site, Source, Web};
use crate::{parallel, words};

/// How many targets are fetched at once; `Web` also limits the requests to each host.
const CONCURRENT_TARGETS: usize = 16;

pub struct Gate<'a> {
    pub policy: Option<&'a Path>,
    pub presets: &'a [String],
    pub fence: &'a Fence,
    pub web: &'a Web,
    /// In place of the target's `robots`.
    pub robots: Option<&'a Source>,
    /// A preview, in place of the target's `site`.
    pub site: Option<&'a Site>,
    pub live: bool,
    pub base: Option<&'a Base>,
    pub wait: Option<Duration>,
    pub fetch_as: &'a [Crawler],
    /// Whether a format will show the matrix and the table of AI crawlers.
    pub in_detail: bool,
    pub depth: Depth,
}

/// Every crawler that a policy or these files can tell apart.
pub fn crawlers_for(demands: &Demands, files: &[&Robots]) -> Vec<Crawler> {
    let all = universe(files);
    if demands.custom_bots.is_empty() {
        all
    } else {
        distinct(all.into_iter().chain(demands.custom_bots.iter().cloned()))
    }
}

impl<'a> Gate<'a> {
    /// A gate with no policy file and no options.
    pub fn new(fence: &'a Fence, web: &'a Web) -> Self {
        Self {
            policy: None,
            presets: &[],
            fence,
            web,
            robots: None,
            site: None,
            live: false,
            base: None,
            wait: None,
            fetch_as: &[],
            in_detail: false,
            depth: Depth::Widest,
        }
    }

    /// Judges `targets`, which are some of the policy's `all`.
    pub fn run(&self, targets: &[&Target], all: &[Target]) -> Result<Vec<outcome::Target>> {
        let baselines = Baselines::new(self, targets.len())?;
        let fetches =
            targets.iter().any(|target| self.is_live(target)) || matches!(self.base, Some(Base::Live | Base::Auto(_)));
        let threads = match (fetches, targets.len()) {
            (true, count) => count.min(CONCURRENT_TARGETS),
            (false, 0..16) => 1,
            (false, _) => 0,
        };
        let mut reports = parallel::map(targets, threads, |target| self.poll(target, &baselines, targets.len() == 1));
        if let Some(first) = reports.first_mut() {
            first.loosened.extend(loosened::removed_targets(baselines.old_targets(), all));
        }
        Ok(reports)
    }

    /// Lints `document` and judges the target's expectations on it, wherever it came from.
    pub fn try_out(&self, target: &Target, document: &Arc<Document>) -> outcome::Target {
        let mut report =
            outcome::Target { document: Some(Arc::clone(document)), ..outcome::Target::named(&target.name) };
        let findings = lint_against(document, target, &Baseline::default());
        if let Err(problem) = expect::judge(
            self,
            target,
            document,
            findings.iter().any(|finding| finding.is_wrong_kind),
            true,
            &mut Listed::watching(&target.demands, [document]),
            &mut report,
        ) {
            report.error("the policy is judged", problem);
        }
        report.lint(findings.into_iter().map(|finding| finding.problem), Severity::Error);
        report
    }

    /// Judges a target once or, under `--wait`, until the deploy has arrived.
    fn poll(&self, target: &Target, baselines: &Baselines<'_>, is_alone: bool) -> outcome::Target {
        let started = Instant::now();
        let mut pause = Duration::from_millis(250);
        loop {
            let mut report = outcome::Target::named(&target.name);
            let is_settled = self.attempt(target, baselines, is_alone, &mut report).unwrap_or_else(|problem| {
                let is_final = !matches!(problem.code, "fetch" | "status" | "redirects" | "stale");
                report.error("robots.txt is read", problem);
                is_final
            });
            let Some(wait) = self.wait.filter(|_| !is_settled) else { return report };
            let left = wait.saturating_sub(started.elapsed());
            if left.is_zero() {
                let message = format!(
                    "`--wait` ran out after {}, before the live file was as expected",
                    humantime::format_duration(wait)
                );
                report.error(
                    "the deploy arrives in time",
                    Problem::error("wait", message).help("allow more time, or purge the CDN's cache"),
                );
                return report;
            }
            std::thread::sleep(pause.min(left));
            pause = (pause * 2).min(Duration::from_secs(5));
            self.web.forget_failures();
        }
    }

    /// Whether waiting longer would be pointless.
    fn attempt(
        &self,
        target: &Target,
        baselines: &Baselines<'_>,
        is_alone: bool,
        report: &mut outcome::Target,
    ) -> Result<bool> {
        let awaited = self.awaited(target)?;
        let document = report.judge(self.document(target, awaited.is_some())?);
        if let Some(awaited) = &awaited {
            acquire::require_fresh(&document, awaited)?;
        } else if self.wait.is_some() {
            report
                .notices
                .push("freshness was not verified: there is no `robots` file to compare the live one with".to_owned());
        }
        if acquire::check_status(target, &document, report) == acquire::Served::Refusal {
            return Ok(true);
        }
        let baseline = baselines.find(target, &document).unwrap_or_else(|problem| {
            report.error("the base is read", problem);
            Baseline::default()
        });
        if let Err(problem) = self.judge(target, &document, &baseline, is_alone, report) {
            report.error("the policy is judged", problem);
        }
        Ok(awaited.is_some() || report.outcome() == Outcome::Pass)
    }

    fn judge(
        &self,
        target: &Target,
        document: &Arc<Document>,
        baseline: &Baseline<'_>,
        is_alone: bool,
        report: &mut outcome::Target,
    ) -> Result<()> {
        let findings = lint_against(document, target, baseline);
        let is_wrong_kind = findings.iter().any(|finding| finding.is_wrong_kind);
        let mut listed = Listed::watching(&target.demands, baseline.document.iter().chain([document]));
        expect::judge(self, target, document, is_wrong_kind, is_alone, &mut listed, report)?;
        pages::judge(self.web, target, document, report);
        report.not_compared =
            baseline.not_compared.as_ref().map(|reason| format!("not compared with a base: {reason}"));
        report.notices.extend(report.not_compared.clone());
        if let Some(old) = &baseline.document {
            guard::judge(&target.demands, old, document, &listed, self.depth, report)?;
        }
        if let Some(old) = baseline.target {
            report.loosened = loosened::compare(old, target, &document.robots)?;
        }
        let has_strict_lints = target.demands.lint.values().any(|level| *level == Some(Severity::Error));
        if report
            .cases
            .iter()
            .all(|case| case.status == outcome::Status::Skipped && case.name.starts_with(pages::CASE_PREFIX))
            && !has_strict_lints
        {
            report.error("the policy checks something", nothing_to_check(target));
        }
        if let Some(code) = lint::unproven(&findings, &target.demands.lint) {
            let message = format!("the policy makes `{code}` an error, and lint ran out of proof steps");
            report.error("the strict lints are proven", Problem::error("undecided", message));
        }
        report.lint(findings.into_iter().map(|finding| finding.problem), Severity::Error);
        fetch_as::judge(self.web, document, self.fetch_as, report);
        if self.in_detail {
            report.ai = ai_crawlers(baseline.document.as_ref().map(|old| &old.robots), &document.robots);
        }
        Ok(())
    }
}

fn nothing_to_check(target: &Target) -> Problem {
    let help = match &target.demands {
        demands if !demands.pages.is_empty() => "`pages` is judged only with `--live` or `--site`",
        demands if !demands.deny.is_empty() => "`changes` is judged only against a base: give `--base`",
        _ => "add `expect` entries or `extends: [production]` to the policy, or give `--preset` or `--base`",
    };
    Problem::error(
        "nothing-to-check",
        format!("the policy checks nothing for the target {}", words::quote(&target.name)),
    )
    .help(help)
}

/// The findings, with errors that the base already had turned into warnings.
fn lint_against(document: &Document, target: &Target, baseline: &Baseline<'_>) -> Vec<Finding> {
    let levels = &target.demands.lint;
    let site = target.site.as_ref().map(|site| &site.value).or(document.site());
    let mut findings = if document.exists { lint::run(&document.robots, site, levels) } else { Vec::new() };
    let may_be_excused = |finding: &Finding| {
        finding.problem.severity == Severity::Error
            && !finding.is_wrong_kind
            && !levels.contains_key(finding.problem.code)
    };
    let Some(old) = baseline.document.as_ref().filter(|old| old.exists && findings.iter().any(may_be_excused)) else {
        return findings;
    };

    let marks = |robots: &Robots, finding: &Finding| -> Vec<(&'static str, String)> {
        finding.lines.iter().map(|&line| (finding.problem.code, robots.line_text(line).into_owned())).collect()
    };
    let old_errors =
        lint::run(&old.robots, site, levels).into_iter().filter(|finding| finding.problem.severity == Severity::Error);
    let known: FxHashSet<_> = old_errors.flat_map(|finding| marks(&old.robots, &finding)).collect();
    for finding in findings.iter_mut().filter(|finding| may_be_excused(finding)) {
        if marks(&document.robots, finding).iter().all(|mark| known.contains(mark)) {
            finding.problem.severity = Severity::Warning;
            finding.problem.notes.push("the base has this too, so it does not fail the gate".to_owned());
        }
    }
    findings
}
