//! Changes to a file that leave the rest of its bytes alone.

use crate::robots::Robots;
use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Edit {
    span: Span,
    /// Each `\n` becomes the file's own line end.
    text: Vec<u8>,
}

impl Edit {
    pub fn replace(span: impl Into<Span>, text: impl Into<Vec<u8>>) -> Self {
        Self { span: span.into(), text: text.into() }
    }

    pub fn insert_after(robots: &Robots, line: u32, lines: &str) -> Self {
        let end = robots.text().line_span(line).end;
        Self::replace(end..end, format!("\n{lines}"))
    }

    /// Deletes a directive, and its line unless a comment remains.
    pub fn delete(robots: &Robots, line: u32) -> Self {
        let whole = robots.text().line_span(line);
        let (start, directive) = robots.line(line).map_or((whole.start, whole), |line| (line.start, line.span));
        match memchr::memchr(b'#', robots.slice(whole)) {
            Some(comment) => Self::replace(directive.start..whole.start + comment, ""),
            None => Self::replace(start..robots.text().line_span(line + 1).start, ""),
        }
    }

    pub fn append(robots: &Robots, lines: &str) -> Self {
        let bytes = robots.bytes();
        let gap = match bytes.last() {
            None => "",
            Some(b'\n' | b'\r') if robots.text().lines().last().is_some_and(|last| last.is_empty()) => "",
            Some(b'\n' | b'\r') => "\n",
            Some(_) => "\n\n",
        };
        Self::replace(bytes.len()..bytes.len(), format!("{gap}{lines}\n"))
    }
}

/// Applies edits in order of position. One that overlaps an earlier one is left out.
pub fn apply(robots: &Robots, mut edits: Vec<Edit>) -> Robots {
    let bytes = robots.bytes();
    let line_end: &[u8] = match memchr::memchr2(b'\n', b'\r', bytes).map(|at| &bytes[at..]) {
        Some([b'\r', b'\n', ..]) => b"\r\n",
        Some([b'\r', 0, ..]) => b"\n",
        Some([b'\r', ..]) => b"\r",
        _ => b"\n",
    };
    edits.sort_by_key(|edit| edit.span);
    let (mut edited, mut copied) = (Vec::with_capacity(bytes.len()), 0);
    for edit in edits {
        if edit.span.start >= copied {
            edited.extend_from_slice(&bytes[copied..edit.span.start]);
            edited.extend(edit.text.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(line_end));
            copied = edit.span.end;
        }
    }
    edited.extend_from_slice(&bytes[copied..]);
    let text = robots.text();
    Robots::from_text(crate::text::Text::checked_out(text.name(), edited, text.repository_path().map(str::to_owned)))
}
