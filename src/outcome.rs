//! What a run found, as one plain value that every format renders.

use std::sync::Arc;

use serde::Serialize;

use crate::compare::{AiCrawler, Comparison};
use crate::matrix::Matrix;
use crate::page::Inspection;
use crate::problem::{Problem, Severity};
use crate::source::Document;
use crate::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    Check,
    Diff,
    Test,
    Lint,
    Page,
}

/// In order of exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Pass,
    Fail,
    /// Could not run, or could not verify.
    Error,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        ["pass", "fail", "error"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    Error,
    Skipped,
}

/// One thing that was checked.
#[derive(Clone, Debug, Serialize)]
pub struct Case {
    /// Depends on the policy alone, so that CI can follow it from run to run.
    pub name: String,
    pub status: Status,
    pub message: Option<String>,
    #[serde(skip)]
    pub problems: Vec<Arc<Problem>>,
}

impl Case {
    /// Passes if there is no problem.
    pub fn new(name: impl Into<String>, problems: Vec<Arc<Problem>>) -> Self {
        let status = if problems.is_empty() { Status::Pass } else { Status::Fail };
        Self { name: name.into(), status, message: problems.first().map(|problem| problem.message.clone()), problems }
    }

    pub fn error(name: impl Into<String>, problem: &Arc<Problem>) -> Self {
        Self { status: Status::Error, ..Self::new(name, vec![Arc::clone(problem)]) }
    }

    pub fn with_status(name: impl Into<String>, status: Status, message: impl Into<String>) -> Self {
        Self { name: name.into(), status, message: Some(message.into()), problems: Vec::new() }
    }
}

#[derive(Default)]
pub struct Target {
    pub name: String,
    pub document: Option<Arc<Document>>,
    pub cases: Vec<Case>,
    /// Why something could not be verified.
    pub errors: Vec<Arc<Problem>>,
    /// Broken expectations and denied changes, one for each cause.
    pub failures: Vec<Arc<Problem>>,
    pub warnings: Vec<Problem>,
    pub findings: Vec<Arc<Problem>>,
    /// One-line facts that the reader should not miss.
    pub notices: Vec<String>,
    /// Why a base was asked for, and none was found.
    pub not_compared: Option<String>,
    /// How the change weakens the policy itself.
    pub loosened: Vec<String>,
    pub comparison: Option<Comparison>,
    pub ai: Vec<AiCrawler>,
    pub pages: Vec<Inspection>,
    pub matrix: Option<Matrix>,
}

impl Target {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Takes the file that is judged, and says how it was served.
    pub fn judge(&mut self, document: Document) -> Arc<Document> {
        self.notices.extend(document.fetched.iter().flat_map(|fetched| fetched.describe()));
        self.warnings.extend(document.site().and_then(|site| site.stray_path_warning()));
        Arc::clone(self.document.insert(Arc::new(document)))
    }

    pub fn error(&mut self, case: impl Into<String>, problem: Problem) {
        let problem = Arc::new(problem);
        self.cases.push(Case::error(case, &problem));
        self.errors.push(problem);
    }

    /// Records a case, which fails if there are `problems`.
    pub fn case(&mut self, name: impl Into<String>, problems: impl IntoIterator<Item = Problem>) {
        let problems: Vec<Arc<Problem>> = problems.into_iter().map(Arc::new).collect();
        self.failures.extend(problems.iter().cloned());
        self.cases.push(Case::new(name, problems));
    }

    /// Records findings, with a failed case for each code at `fail_on` or above.
    pub fn lint(&mut self, findings: impl IntoIterator<Item = Problem>, fail_on: Severity) {
        self.findings = findings.into_iter().map(Arc::new).collect();
        let mut failing: Vec<Arc<Problem>> =
            self.findings.iter().filter(|finding| finding.severity >= fail_on).cloned().collect();
        failing.sort_by_key(|finding| finding.code);
        self.cases.extend(
            failing
                .chunk_by(|a, b| a.code == b.code)
                .map(|alike| Case::new(format!("lint {}", alike[0].code), alike.to_vec())),
        );
        self.cases.extend(failing.is_empty().then(|| Case::new("lint", Vec::new())));
    }

    pub fn count(&self, status: Status) -> usize {
        self.cases.iter().filter(|case| case.status == status).count()
    }

    pub fn outcome(&self) -> Outcome {
        match (self.count(Status::Error), self.count(Status::Fail)) {
            (0, 0) => Outcome::Pass,
            (0, _) => Outcome::Fail,
            _ => Outcome::Error,
        }
    }

    /// Whether a reviewer has anything to read.
    pub fn has_news(&self) -> bool {
        let has_changed = |comparison: &Comparison| !comparison.summaries.is_empty() || !comparison.records.is_empty();
        self.outcome() != Outcome::Pass
            || self.comparison.as_ref().is_some_and(has_changed)
            || !self.loosened.is_empty()
    }

    /// For commands that do not lint: verdicts on such a file are true, but not what its author meant.
    pub fn warn_of_wrong_kind(&mut self, document: &Document) {
        let finding = crate::lint::wrong_kind(&document.robots);
        self.warnings.extend(finding.map(|finding| Problem { severity: Severity::Warning, ..finding.problem }));
    }

    /// What people are shown, the gravest first. A lint that only repeats a failure is left out.
    pub fn messages(&self, lowest: Severity) -> Vec<&Problem> {
        let repeats_failure = |finding: &Problem| {
            let cites = |failure: &Arc<Problem>| {
                failure
                    .labels
                    .first()
                    .is_some_and(|label| finding.labels.iter().any(|own| own.place.is_on_line_of(&label.place)))
            };
            matches!(finding.code, "site-blocked" | "group-drops-rules" | "dead-rule")
                && self.failures.iter().any(cites)
        };
        let findings = self.findings.iter().filter(|finding| finding.severity >= lowest && !repeats_failure(finding));
        let (grave, mild): (Vec<_>, Vec<_>) = findings.partition(|finding| finding.severity == Severity::Error);
        let errors = self.errors.iter().chain(grave).chain(&self.failures).map(AsRef::as_ref);
        errors.chain(&self.warnings).chain(mild.into_iter().map(AsRef::as_ref)).collect()
    }
}

pub struct Report {
    pub command: Command,
    pub policy: Option<Arc<Text>>,
    /// The crawlers that a diff was kept to.
    pub scope: Option<String>,
    /// The counts of verdicts, in words.
    pub totals: Option<String>,
    /// Never empty: a run that could not start has one, holding the error.
    pub targets: Vec<Target>,
    /// The mildest finding that people are shown.
    pub lowest_shown: Severity,
}

impl Report {
    pub fn new(command: Command, targets: Vec<Target>) -> Self {
        Self { command, policy: None, scope: None, totals: None, targets, lowest_shown: Severity::Warning }
    }

    pub fn could_not_run(command: Command, problem: Problem) -> Self {
        let mut target = Target::named("robotgate");
        target.error("run", problem);
        Self::new(command, vec![target])
    }

    pub fn outcome(&self) -> Outcome {
        self.targets.iter().map(Target::outcome).max().unwrap_or(Outcome::Error)
    }

    pub fn count(&self, status: Status) -> usize {
        self.targets.iter().map(|target| target.count(status)).sum()
    }

    pub fn messages(&self) -> impl Iterator<Item = &Problem> {
        self.targets.iter().flat_map(|target| target.messages(self.lowest_shown))
    }

    pub fn comparisons(&self) -> impl Iterator<Item = &Comparison> {
        self.targets.iter().filter_map(|target| target.comparison.as_ref())
    }

    /// Changes as people count them: one for each edit and outcome.
    pub fn change_count(&self) -> usize {
        self.comparisons().map(|comparison| comparison.summaries.len()).sum()
    }

    pub fn has_news(&self) -> bool {
        self.targets.iter().any(Target::has_news)
    }

    pub fn case_count(&self) -> usize {
        self.targets.iter().map(|target| target.cases.len()).sum()
    }
}
