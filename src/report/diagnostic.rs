//! A problem as miette draws it, with lines from several files under one message.

use std::fmt::{self, Write};
use std::sync::Arc;

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode,
    SourceSpan, SpanContents,
};

use super::escape::{self, inline};
use super::palette::{self, CYAN, Palette};
use crate::problem::{Label, Problem};
use crate::text::{Span, Text};

/// A longer line is cut to a window around its label.
const LINE_BYTES: usize = 160;
const BYTES_BEFORE_LABEL: usize = 60;

/// Neighbouring lines of one file, made safe to print.
#[derive(Debug)]
struct Snippet {
    name: String,
    first_line: usize,
    /// Where it starts in the one range of offsets that all of a problem's snippets share.
    offset: usize,
    text: String,
}

#[derive(Debug, Default)]
struct Drawing {
    message: String,
    snippets: Vec<Snippet>,
    labels: Vec<LabeledSpan>,
}

pub fn diagnostic(problem: &Problem, palette: Palette) -> String {
    let mut theme =
        if palette == Palette::Coloured { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    theme.characters.error = palette
        .paint(palette::of_severity(problem.severity), format!("{}[{}]:", problem.severity.name(), problem.code));
    let mut drawn = String::new();
    // Writing to a string fails only for a label outside its snippet; the message is already there then.
    let _ = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .with_links(false)
        .render_report(&mut drawn, &Drawing::of(problem));
    let mut out = format!("{}\n", drawn.trim());

    let file = problem.about.as_ref().filter(|_| problem.labels.is_empty()).map(|file| ("file", file.name()));
    let (help, to_paste) = problem.help.as_deref().map(|help| help.split_once('\n').unwrap_or((help, ""))).unzip();
    for (kind, text) in file
        .into_iter()
        .chain(problem.notes.iter().map(|note| ("note", note.as_str())))
        .chain(help.map(|help| ("help", help)))
    {
        let _ = writeln!(out, "  {} {}", palette.paint(CYAN, format!("{kind}:")), inline(text));
    }
    for line in to_paste.unwrap_or_default().lines() {
        let _ = writeln!(out, "        {}", escape::line(line));
    }
    out
}

impl Drawing {
    fn of(problem: &Problem) -> Self {
        let mut drawing = Self { message: inline(&problem.message).into_owned(), ..Self::default() };
        let file_rank =
            |label: &Label| problem.labels.iter().position(|first| Arc::ptr_eq(&first.place.file, &label.place.file));
        let mut labels: Vec<&Label> = problem.labels.iter().collect();
        labels.sort_by_key(|label| (file_rank(label), label.place.span));
        for near in
            labels.chunk_by(|a, b| file_rank(a) == file_rank(b) && b.place.line_number() <= a.place.line_number() + 3)
        {
            drawing.add_snippet(near, &problem.labels[0]);
        }
        drawing
    }

    fn add_snippet(&mut self, labels: &[&Label], primary: &Label) {
        let file: &Text = &labels[0].place.file;
        let offset = self.snippets.last().map_or(0, |last| last.offset + last.text.len() + 1);
        let (first, last) = (labels[0].place.line_number(), labels[labels.len() - 1].place.line_number());
        let first = first - u32::from(first > 1 && !file.line_span(first - 1).is_empty());
        let mut text = String::new();
        for number in first..=last {
            let own: Vec<&&Label> = labels.iter().filter(|label| label.place.line_number() == number).collect();
            let (line, window) =
                (file.line_span(number), window(file.line_span(number), own.first().map(|label| label.place.span)));
            text += if window.start > line.start { "…" } else { "" };
            let shown = inline(&String::from_utf8_lossy(window.of(file.bytes()))).into_owned();
            // Escaping keeps the number of characters, though not of bytes.
            let moved = |at: usize| {
                let before = Span::from(window.start..at.clamp(window.start, window.end)).of(file.bytes());
                shown
                    .char_indices()
                    .nth(String::from_utf8_lossy(before).chars().count())
                    .map_or(shown.len(), |(at, _)| at)
            };
            for label in own {
                let (start, end) = (moved(label.place.span.start), moved(label.place.span.end));
                let new = if std::ptr::eq(*label, primary) {
                    LabeledSpan::new_primary_with_span
                } else {
                    LabeledSpan::new_with_span
                };
                self.labels.push(new(
                    Some(inline(&label.text).into_owned()),
                    (offset + text.len() + start, end.saturating_sub(start)),
                ));
            }
            text += &shown;
            text += if window.end < line.end { "…\n" } else { "\n" };
        }
        self.snippets.push(Snippet {
            name: inline(file.name()).into_owned(),
            first_line: first as usize - 1,
            offset,
            text,
        });
    }
}

fn window(line: Span, label: Option<Span>) -> Span {
    let start = label
        .filter(|_| line.len() > LINE_BYTES)
        .map_or(line.start, |label| label.start.saturating_sub(BYTES_BEFORE_LABEL).clamp(line.start, line.end));
    Span::from(start..line.end.min(start + LINE_BYTES))
}

impl SourceCode for Drawing {
    /// Refuses a span over two snippets, which keeps miette from merging them.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |snippet: &&Snippet| {
            snippet.offset <= span.offset() && span.offset() + span.len() <= snippet.offset + snippet.text.len()
        };
        let Snippet { name, first_line, offset, text } =
            self.snippets.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        // With no context, miette is asking where a label starts.
        let before = if lines_before == 0 { text.get(..span.offset() - offset).unwrap_or_default() } else { "" };
        let (line, column) =
            (first_line + before.matches('\n').count(), before.rsplit('\n').next().unwrap_or_default().chars().count());
        Ok(Box::new(MietteSpanContents::new_named(
            name.clone(),
            text.as_bytes(),
            (*offset, text.len()).into(),
            line,
            column,
            text.lines().count(),
        )))
    }
}

impl fmt::Display for Drawing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Drawing {}

impl Diagnostic for Drawing {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}
