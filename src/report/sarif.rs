//! SARIF 2.1.0, as GitHub's code scanning takes it.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::annotations::{anchor, in_full, pinned};
use super::json::to_text;
use crate::lint::LINTS;
use crate::outcome::{Outcome, Report};
use crate::problem::Place;
use crate::text::Span;

/// Code scanning keeps no more.
const MOST_RESULTS: usize = 5_000;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn rule(code: &str) -> Value {
    let (summary, details) = match (LINTS.iter().find(|lint| lint.code == code), code) {
        (Some(lint), _) => (lint.summary, lint.details),
        (_, "expectation") => {
            ("An expectation of the policy does not hold.", "Mend robots.txt, or change the expectation.")
        }
        (_, "regression") => {
            ("The regression guard denies a change.", "Undo the change, or list it under `changes.accept`.")
        }
        (_, "verdict-change") => ("A verdict changed.", "Some crawlers gain or lose some URLs."),
        _ => ("A robots.txt check did not hold, or could not be made.", "The message gives the cause and the mend."),
    };
    json!({ "id": code, "shortDescription": { "text": summary }, "fullDescription": { "text": format!("{summary} {details}") }, "help": { "text": details } })
}

/// Every result needs a location, so one on a fetched file with no policy gets a stand-in.
fn location(place: Option<Place>) -> Value {
    let path = place.as_ref().and_then(|place| place.file.repository_path()).unwrap_or("robots.txt");
    let (line, start, end) = place.as_ref().map_or((1, 1, 1), |place| {
        let whole = place.file.line_span(place.line_number());
        let column = |at: usize| {
            String::from_utf8_lossy(Span::from(whole.start..at.min(whole.end)).of(place.file.bytes())).chars().count()
                + 1
        };
        (place.line_number(), column(place.span.start), column(place.span.end))
    });
    json!({ "physicalLocation": {
        "artifactLocation": { "uri": utf8_percent_encode(path, ESCAPED_IN_PATHS).to_string() },
        "region": { "startLine": line, "endLine": line, "startColumn": start, "endColumn": end.max(start + 1) },
    } })
}

pub fn render(report: &Report) -> String {
    let mut codes = BTreeSet::new();
    let problems =
        report.targets.iter().flat_map(|target| pinned(report, target).map(move |problem| (target, problem)));
    let results = problems.take(MOST_RESULTS).map(|(target, problem)| {
        codes.insert(problem.code);
        // Brackets make links in a SARIF message, and braces placeholders.
        let text = in_full(&problem).join("\n").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}");
        json!({ "ruleId": problem.code, "level": problem.severity, "message": { "text": text }, "locations": [location(anchor(report, target, &problem))] })
    });
    let results: Vec<Value> = results.collect();
    let run = json!({
        "tool": { "driver": { "name": "robotgate", "version": env!("CARGO_PKG_VERSION"), "rules": codes.into_iter().map(rule).collect::<Vec<_>>() } },
        "invocations": [{ "executionSuccessful": report.outcome() != Outcome::Error }],
        "columnKind": "unicodeCodePoints",
        "results": results,
    });
    to_text(&json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] }))
        + "\n"
}
