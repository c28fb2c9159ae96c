//! The log that people read.

use std::fmt::Write;

use super::escape::{inline, line};
use super::palette::{self, BOLD, CYAN, DIM, GREEN, Palette, RED};
use super::{diagnostic, headline};
use crate::compare::{Comparison, Mark};
use crate::outcome::{Command, Report, Target};
use crate::page::Inspection;
use crate::robots::Access;
use crate::words::{clip, count, quote, thousands};

pub const MOST_MESSAGES: usize = 50;
const MOST_CHANGES: usize = 100;
const MOST_DIFF_ROWS: usize = 200;
const MOST_SENTENCES: usize = 20;

struct Log {
    text: String,
    palette: Palette,
}

pub(super) fn render(report: &Report, palette: Palette) -> String {
    let mut log = Log { text: String::new(), palette };
    for target in &report.targets {
        log.target(report, target);
    }
    log.line(palette.paint(palette::of_outcome(report.outcome()), line(&headline::of(report))));
    log.text
}

/// The text diff, then the verdict diff.
pub fn comparison(comparison: &Comparison, palette: Palette) -> String {
    let mut log = Log { text: String::new(), palette };
    log.text_diff(comparison, usize::MAX);
    log.changes(comparison);
    log.line(palette.paint(BOLD, headline::changes(comparison.summaries.len(), None)));
    log.text
}

/// The verdict diff alone.
pub(super) fn changes(comparison: &Comparison) -> String {
    let mut log = Log { text: String::new(), palette: Palette::Plain };
    log.changes(comparison);
    log.text
}

impl Log {
    fn line(&mut self, text: impl std::fmt::Display) {
        let _ = writeln!(self.text, "{text}");
    }

    fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    fn rest(&mut self, total: usize, shown: usize, noun: &str) {
        if total > shown {
            self.line(format!("… and {}, which `--format json` lists", count(total - shown, &format!("more {noun}"))));
            self.gap();
        }
    }

    fn sentences(&mut self, title: &str, sentences: &[String]) {
        if !sentences.is_empty() {
            self.line(self.palette.paint(BOLD, title));
            sentences.iter().take(MOST_SENTENCES).for_each(|sentence| self.line(format!("  {}", line(sentence))));
            self.rest(sentences.len(), MOST_SENTENCES, "line");
            self.gap();
        }
    }

    fn target(&mut self, report: &Report, target: &Target) {
        if report.command == Command::Check && report.targets.len() > 1 {
            let outcome =
                self.palette.paint(palette::of_outcome(target.outcome()), format!("{:5}", target.outcome().name()));
            let source =
                target.document.as_ref().map(|document| format!(" ({})", inline(document.name()))).unwrap_or_default();
            self.line(format!("{outcome} {}{source}", self.palette.paint(BOLD, inline(&target.name))));
        }
        let start = self.text.len();
        for notice in &target.notices {
            self.line(format!("{} {}", self.palette.paint(CYAN, "note:"), inline(notice)));
        }
        target.pages.iter().filter(|_| report.command == Command::Page).for_each(|page| self.page(page));
        let mut messages = target.messages(report.lowest_shown);
        // The rows of `test` have already shown each block.
        messages.retain(|problem| problem.code != "blocked");
        for problem in messages.iter().take(MOST_MESSAGES) {
            self.gap();
            self.line(diagnostic(problem, self.palette));
        }
        self.rest(messages.len(), MOST_MESSAGES, "message");
        if let Some(comparison) = &target.comparison {
            if report.command == Command::Diff {
                self.text_diff(comparison, MOST_DIFF_ROWS);
            } else {
                let said = headline::changes(comparison.summaries.len(), None);
                self.line(format!(
                    "{} compared with {}. {said}",
                    self.palette.paint(CYAN, "note:"),
                    inline(&quote(comparison.old.name()))
                ));
            }
            self.changes(comparison);
        }
        self.sentences("This change also loosens the policy:", &target.loosened);
        if self.text.len() > start {
            self.gap();
        }
    }

    fn text_diff(&mut self, comparison: &Comparison, most_rows: usize) {
        if comparison.lines.is_empty() {
            return;
        }
        self.gap();
        self.line(
            self.palette
                .paint(BOLD, format!("--- {}\n+++ {}", inline(comparison.old.name()), inline(comparison.new.name()))),
        );
        let mut rows = comparison.lines.rows(&comparison.old.robots, &comparison.new.robots);
        for (mark, text) in rows.by_ref().take(most_rows) {
            let style = [CYAN, DIM, RED, GREEN][mark as usize];
            self.line(self.palette.paint(style, line(&format!("{}{}", Mark::sign(mark), clip(&text, 300)))));
        }
        match rows.count() {
            0 => {}
            hidden => self.line(format!("… and {} of the text diff", count(hidden, "more line"))),
        }
    }

    fn changes(&mut self, comparison: &Comparison) {
        let mut room = MOST_CHANGES;
        // Each set of crawlers gets a share, so that one long section hides no other.
        let share = (MOST_CHANGES / comparison.sections().count().max(1)).max(5);
        for section in comparison.sections() {
            let shown = section.len().min(share).min(room);
            if shown == 0 {
                break;
            }
            room -= shown;
            self.gap();
            let who = self.palette.paint(
                if section[0].to == Access::Allowed { GREEN.bold() } else { RED.bold() },
                line(&section[0].who()),
            );
            let (lead, indent) = if section.len() == 1 { (format!("{who} "), "  ") } else { ("  ".to_owned(), "    ") };
            if section.len() > 1 {
                self.line(who);
            }
            for summary in &section[..shown] {
                self.line(format!("{lead}{}", inline(&summary.what_with_example())));
                summary
                    .describe_causes()
                    .iter()
                    .for_each(|cause| self.line(format!("{indent}{}", self.palette.paint(DIM, inline(cause)))));
            }
        }
        self.gap();
        self.rest(comparison.summaries.len(), MOST_CHANGES - room, "change");
        self.sentences("Lines that decide no verdict:", &comparison.records);
        self.sentences("Drift:", &comparison.drift);
        if let Some((judged, changed)) = comparison.urls {
            self.line(format!("Of {} in your list, {} changed", count(judged, "URL"), thousands(changed)));
        }
    }

    fn page(&mut self, page: &Inspection) {
        self.gap();
        self.line(self.palette.paint(BOLD, format!("{} as {}", line(&page.url), inline(&page.bot))));
        for resource in &page.resources {
            let verdict =
                self.palette.paint(palette::of_verdict(resource.verdict), format!("{:12}", resource.verdict.name()));
            let rule = resource.rule.as_ref().map(|rule| format!("line {}: {}", rule.line, quote(&rule.text)));
            let reader = (resource.bot != page.bot).then(|| format!("as {}", resource.bot));
            let why: Vec<String> = [rule, reader, resource.note.map(str::to_owned)].into_iter().flatten().collect();
            let why = self.palette.paint(DIM, inline(&why.join("; ")));
            self.line(
                format!("  {verdict} {:6} {}  {why}", resource.kind.name(), inline(&clip(&resource.url, 200)))
                    .trim_end(),
            );
        }
        page.noindex.iter().for_each(|source| self.line(format!("  noindex: {}", inline(&quote(source)))));
        self.gap();
    }
}
