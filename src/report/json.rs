//! The documents that `docs/reports.md` describes.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;

use super::escape::{is_unsafe, without_commands};
use crate::compare::{Change, Comparison};
use crate::outcome::{Case, Command, Outcome, Report, Target};
use crate::page::Inspection;
use crate::problem::Problem;
use crate::source::Fetched;

/// `test` streams its results between this and the end that [`render`] gives.
pub const TEST_START: &str = "{\"version\":1,\"results\":[";

/// JSON in which nothing can act on a terminal or a CI log.
pub fn to_text(value: &impl Serialize) -> String {
    let mut text = serde_json::to_string(value).unwrap_or_default();
    if !text.is_ascii() || memchr::memchr(0x7F, text.as_bytes()).is_some() {
        let escaped = |character: char| format!("\\u{:04x}", u32::from(character));
        text = text.split_inclusive(is_unsafe).fold(String::with_capacity(text.len()), |out, part| {
            match part.chars().next_back().filter(|last| is_unsafe(*last)) {
                Some(last) => out + &part[..part.len() - last.len_utf8()] + &escaped(last),
                None => out + part,
            }
        });
    }
    without_commands(Cow::Owned(text), "\\u005b").into_owned()
}

#[derive(Serialize)]
struct Document<'a, Body> {
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u32>,
    outcome: Outcome,
    #[serde(flatten)]
    body: Body,
    errors: Vec<&'a Problem>,
}

#[derive(Serialize)]
struct Context<'a> {
    source: Option<&'a str>,
    fetched: Option<&'a Fetched>,
    warnings: &'a [Problem],
    notices: &'a [String],
}

#[derive(Default, Serialize)]
struct Changes<'a> {
    base: Option<&'a str>,
    changes: &'a [Change],
    complete: bool,
    records: &'a [String],
    drift: &'a [String],
}

#[derive(Serialize)]
struct Check<'a> {
    policy: Option<&'a str>,
    targets: Vec<CheckedTarget<'a>>,
}

#[derive(Serialize)]
struct CheckedTarget<'a> {
    name: &'a str,
    outcome: Outcome,
    #[serde(flatten)]
    context: Context<'a>,
    cases: &'a [Case],
    errors: &'a [Arc<Problem>],
    failures: &'a [Arc<Problem>],
    findings: &'a [Arc<Problem>],
    #[serde(flatten)]
    changes: Changes<'a>,
    loosened: &'a [String],
    pages: &'a [Inspection],
}

#[derive(Serialize)]
struct Diff<'a> {
    #[serde(flatten)]
    context: Context<'a>,
    /// Absent on an error, where an empty list would read as "no change".
    #[serde(flatten)]
    changes: Option<Changes<'a>>,
}

#[derive(Serialize)]
struct Lint<'a> {
    findings: Vec<&'a Arc<Problem>>,
}

#[derive(Serialize)]
struct Page<'a> {
    #[serde(flatten)]
    context: Context<'a>,
    pages: &'a [Inspection],
    failures: &'a [Arc<Problem>],
}

fn context(target: &Target) -> Context<'_> {
    let document = target.document.as_deref();
    Context {
        source: document.map(|document| document.name()),
        fetched: document.and_then(|document| document.fetched.as_ref()),
        warnings: &target.warnings,
        notices: &target.notices,
    }
}

fn changes(comparison: &Comparison) -> Changes<'_> {
    Changes {
        base: Some(comparison.old.name()),
        changes: &comparison.changes,
        complete: comparison.is_complete,
        records: &comparison.records,
        drift: &comparison.drift,
    }
}

fn checked(target: &Target) -> CheckedTarget<'_> {
    CheckedTarget {
        name: &target.name,
        outcome: target.outcome(),
        context: context(target),
        cases: &target.cases,
        errors: &target.errors,
        failures: &target.failures,
        findings: &target.findings,
        changes: target.comparison.as_ref().map(changes).unwrap_or_default(),
        loosened: &target.loosened,
        pages: &target.pages,
    }
}

fn document(report: &Report, body: impl Serialize) -> String {
    let errors = report.targets.iter().flat_map(|target| &target.errors).map(AsRef::as_ref).collect();
    to_text(&Document {
        version: (report.command != Command::Test).then_some(1),
        outcome: report.outcome(),
        body,
        errors,
    }) + "\n"
}

pub fn render(report: &Report) -> String {
    let first = &report.targets[0];
    match report.command {
        Command::Check => document(
            report,
            Check {
                policy: report.policy.as_ref().map(|policy| policy.name()),
                targets: report.targets.iter().map(checked).collect(),
            },
        ),
        Command::Diff => {
            document(report, Diff { context: context(first), changes: first.comparison.as_ref().map(changes) })
        }
        Command::Lint => {
            document(report, Lint { findings: report.targets.iter().flat_map(|target| &target.findings).collect() })
        }
        Command::Page => {
            document(report, Page { context: context(first), pages: &first.pages, failures: &first.failures })
        }
        Command::Test => document(report, context(first)).replacen('{', "\n],", 1),
    }
}
