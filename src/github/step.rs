//! The summary and the outputs of a workflow step.

use std::fs::File;
use std::io::Write;

use super::variable;
use crate::outcome::{Report, Status};
use crate::problem::{Problem, Result, Severity};

fn append(file_variable: &str, text: &str) -> Result<()> {
    let Some(path) = variable(file_variable) else { return Ok(()) };
    let written =
        File::options().create(true).append(true).open(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| Problem::error("output", format!("cannot write to `{file_variable}`: {error}")))
}

/// Outputs hold only our own words and numbers, so none needs escaping.
pub fn record(report: &Report, markdown: &str) -> Result<()> {
    let warnings = report.messages().filter(|problem| problem.severity == Severity::Warning).count();
    let counts = [
        ("passed", report.count(Status::Pass)),
        ("failures", report.count(Status::Fail)),
        ("errors", report.count(Status::Error)),
        ("skipped", report.count(Status::Skipped)),
        ("warnings", warnings),
        ("changes", report.change_count()),
    ];
    let counts = counts.map(|(name, count)| format!("{name}={count}\n")).concat();
    append("GITHUB_OUTPUT", &format!("outcome={}\n{counts}", report.outcome().name()))?;
    append("GITHUB_STEP_SUMMARY", markdown)
}
