//! The outcome of a run, in one sentence.

use crate::outcome::{Command, Outcome, Report, Status};
use crate::problem::Severity;
use crate::words::{agree, count, list, thousands};

pub fn of(report: &Report) -> String {
    if report.outcome() == Outcome::Error && report.count(Status::Error) == report.case_count() {
        return "Could not verify".to_owned();
    }
    let said = match report.command {
        Command::Check => check(report),
        Command::Diff => changes(report.change_count(), report.scope.as_deref()),
        Command::Lint => findings(report),
        Command::Test | Command::Page => report.totals.clone().unwrap_or_default(),
    };
    if report.outcome() == Outcome::Error { format!("Could not verify everything. {said}") } else { said }
}

pub fn changes(number: usize, scope: Option<&str>) -> String {
    match (number, scope) {
        (0, None) => "No verdict changes for any URL or crawler (proven)".to_owned(),
        (0, Some(scope)) => format!("No verdict changes for any URL for {scope} (proven)"),
        (number, _) => count(number, "verdict change"),
    }
}

fn check(report: &Report) -> String {
    let (passed, failed) = (report.count(Status::Pass), report.count(Status::Fail));
    let mut parts = vec![match report.outcome() {
        Outcome::Pass => format!("Passed: {} {}", count(passed, "check"), agree(passed, "holds", "hold")),
        Outcome::Fail => format!("Failed: {} of {}", thousands(failed), count(passed + failed, "check")),
        Outcome::Error => format!("Of the rest, {} passed and {} failed", count(passed, "check"), thousands(failed)),
    }];
    let (skipped, changes) = (report.count(Status::Skipped), report.change_count());
    parts.extend((skipped > 0).then(|| format!("{} skipped", thousands(skipped))));
    parts.extend((changes > 0).then(|| count(changes, "verdict change")));
    parts.extend(
        report.targets.iter().any(|target| !target.loosened.is_empty()).then(|| "the policy is loosened".to_owned()),
    );
    parts.extend(
        report
            .targets
            .iter()
            .any(|target| target.not_compared.is_some())
            .then(|| "not compared with a base".to_owned()),
    );
    parts.join(", ")
}

fn findings(report: &Report) -> String {
    let of = |severity: Severity| {
        report.targets.iter().flat_map(|target| &target.findings).filter(|finding| finding.severity == severity).count()
    };
    let shown = [Severity::Error, Severity::Warning, Severity::Note]
        .into_iter()
        .filter(|severity| *severity >= report.lowest_shown && of(*severity) > 0);
    let counted = list(shown.map(|severity| count(of(severity), severity.name())), 3);
    let files = count(report.targets.iter().filter(|target| target.document.is_some()).count(), "file");
    format!("{} in {files}", if counted.is_empty() { "No findings" } else { &counted })
}
