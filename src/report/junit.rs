//! JUnit XML: a suite for each target, a case for each check.

use junit_report::{Duration, OffsetDateTime, TestCaseBuilder, TestSuite};
use rustc_hash::FxHashMap;

use super::escape::inline;
use super::{Palette, diagnostic, text};
use crate::outcome::{Case, Command, Report, Status, Target};

const MOST_PROBLEMS_PER_CASE: usize = 10;

/// The library puts this in a CDATA section as it is.
fn explanation(report: &Report, target: &Target, case: &Case) -> String {
    let mut parts: Vec<String> =
        case.problems.iter().take(MOST_PROBLEMS_PER_CASE).map(|problem| diagnostic(problem, Palette::Plain)).collect();
    let hidden = case.problems.len() - parts.len();
    parts.extend((hidden > 0).then(|| format!("… and {hidden} more")));
    parts.extend(target.comparison.as_ref().filter(|_| report.command == Command::Diff).map(text::changes));
    parts.join("\n").replace("]]>", "]]]]><![CDATA[>")
}

/// Readers keep only one of two cases with the same name.
fn unique(name: &str, seen: &mut FxHashMap<String, usize>) -> String {
    let name = inline(name).into_owned();
    let uses = seen.entry(name.clone()).or_default();
    *uses += 1;
    match *uses {
        1 => name,
        uses => unique(&format!("{name} ({uses})"), seen),
    }
}

pub fn render(report: &Report) -> String {
    let mut suites = junit_report::Report::new();
    let mut suite_names = FxHashMap::default();
    for target in &report.targets {
        let mut suite = TestSuite::new(&unique(&target.name, &mut suite_names));
        // The time of the run would make every report differ.
        suite.set_timestamp(OffsetDateTime::UNIX_EPOCH);
        let mut names = FxHashMap::default();
        for case in &target.cases {
            let (name, message) = (unique(&case.name, &mut names), inline(case.message.as_deref().unwrap_or_default()));
            let code = case.problems.first().map_or("robotgate", |problem| problem.code);
            let mut built = match case.status {
                Status::Pass => TestCaseBuilder::success(&name, Duration::ZERO),
                Status::Fail => TestCaseBuilder::failure(&name, Duration::ZERO, code, &message),
                Status::Error => TestCaseBuilder::error(&name, Duration::ZERO, code, &message),
                Status::Skipped => TestCaseBuilder::skipped_with_cause(&name, code, &message),
            };
            if matches!(case.status, Status::Fail | Status::Error) {
                built.set_trace(&explanation(report, target, case));
            }
            suite.add_testcase(built.set_classname(&format!("robotgate.{}", suite.name)).build());
        }
        suites.add_testsuite(suite);
    }
    let mut xml = Vec::new();
    // Memory takes every write.
    let _ = suites.write_xml(&mut xml);
    String::from_utf8_lossy(&xml).into_owned() + "\n"
}
