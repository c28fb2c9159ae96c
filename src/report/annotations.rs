//! GitHub workflow commands, which put each message on its line of the pull request.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::Arc;

use super::escape::inline;
use crate::outcome::{Command, Report, Target};
use crate::problem::{Place, Problem, Severity};

/// GitHub shows ten of each level, and only logs the rest.
const MOST_PER_LEVEL: usize = 10;

/// What to pin to lines: the messages and, for a diff, its changes.
pub(super) fn pinned<'a>(report: &'a Report, target: &'a Target) -> impl Iterator<Item = Cow<'a, Problem>> {
    let summaries = target
        .comparison
        .iter()
        .filter(|_| report.command == Command::Diff)
        .flat_map(|comparison| &comparison.summaries);
    let changes = summaries.map(|summary| Cow::Owned(summary.to_problem(Severity::Warning, "verdict-change")));
    target.messages(report.lowest_shown).into_iter().map(Cow::Borrowed).chain(changes)
}

/// The first labelled line in the checkout; else the top of the file that it is about, or of the policy.
pub(super) fn anchor(report: &Report, target: &Target, problem: &Problem) -> Option<Place> {
    let judged = target.document.as_ref().map(|document| document.robots.text());
    let tops = problem.about.iter().chain(judged).chain(&report.policy).map(|file| Place::new(file, file.line_span(1)));
    let is_base = |place: &Place| {
        target.comparison.as_ref().is_some_and(|comparison| Arc::ptr_eq(comparison.old.robots.text(), &place.file))
    };
    let labelled = problem.labels.iter().map(|label| label.place.clone()).filter(|place| !is_base(place));
    labelled.chain(tops).find(|place| place.file.repository_path().is_some())
}

/// The message with its labels, notes and help, a line each.
pub(super) fn in_full(problem: &Problem) -> Vec<String> {
    let labels = problem
        .labels
        .iter()
        .filter(|label| label.text != "here")
        .map(|label| format!("{}:{}: {}", label.place.file.name(), label.place.line_number(), label.text));
    let help = problem.help.iter().flat_map(|help| help.lines()).map(str::to_owned);
    [problem.message.clone()].into_iter().chain(labels).chain(problem.notes.iter().cloned()).chain(help).collect()
}

fn data(text: &str) -> String {
    inline(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

pub fn annotations(report: &Report) -> String {
    let (mut out, mut counts) = (String::new(), [0; 3]);
    for target in &report.targets {
        let loosened = target.loosened.iter().map(|sentence| {
            Cow::Owned(Problem {
                about: report.policy.clone(),
                ..Problem::warning("loosened", format!("this change loosens the policy: {sentence}"))
            })
        });
        let not_compared =
            target.not_compared.iter().map(|sentence| Cow::Owned(Problem::new(Severity::Note, "base", sentence)));
        for problem in pinned(report, target).chain(loosened).chain(not_compared) {
            counts[problem.severity as usize] += 1;
            if counts[problem.severity as usize] > MOST_PER_LEVEL {
                continue;
            }
            let level = ["notice", "warning", "error"][problem.severity as usize];
            let at = anchor(report, target, &problem).map(|place| {
                format!(
                    "file={},line={},",
                    property(place.file.repository_path().unwrap_or_default()),
                    place.line_number()
                )
            });
            let title = if report.targets.len() > 1 {
                format!("robotgate {} ({})", problem.code, target.name)
            } else {
                format!("robotgate {}", problem.code)
            };
            let message: Vec<String> = in_full(&problem).iter().map(|line| data(line)).collect();
            let _ = writeln!(
                out,
                "::{level} {}title={}::{}",
                at.unwrap_or_default(),
                property(&title),
                message.join("%0A")
            );
        }
    }
    out
}
