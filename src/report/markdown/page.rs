//! Markdown in which input stays text, and which stays under the size of a comment.

use std::fmt::Write;

use crate::report::escape;
use crate::words::count;

/// GitHub takes 65,536 characters; the rest is for closing lines and the comment's marker.
const MOST_BYTES: usize = 60_000;

/// The length of the code span at the start of `text`.
fn code_span(text: &str) -> Option<usize> {
    let run = |text: &str| text.len() - text.trim_start_matches('`').len();
    let mut end = run(text);
    loop {
        let start = end + text[end..].find('`')?;
        end = start + run(&text[start..]);
        if end - start == run(text) {
            return Some(end);
        }
    }
}

/// A message: its code spans are kept, and nothing between them is markup, a mention or a link.
pub fn prose(sentence: &str) -> String {
    let sentence = escape::line(sentence);
    let (mut out, mut rest) = (String::new(), &*sentence);
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        match character {
            '`' => match code_span(rest) {
                Some(span) => {
                    length = span;
                    out += &rest[..span];
                }
                None => out += "&#96;",
            },
            '@' | '#' => out.extend([&rest[..1], "&#8203;"]),
            '<' => out += "&lt;",
            '\\' | '*' | '_' | '[' | ']' | '>' | '~' | '$' | '&' => out.extend(['\\', character]),
            _ => out.push(character),
        }
        rest = &rest[length..];
    }
    out
}

pub fn row<S: AsRef<str>>(cells: impl IntoIterator<Item = S>) -> String {
    cells.into_iter().fold("|".to_owned(), |row, cell| format!("{row} {} |", cell.as_ref().replace('|', "\\|")))
}

pub fn table_head(titles: &[&str]) -> String {
    format!("{}\n{}|", row(titles), "|---".repeat(titles.len()))
}

/// A fence that none of `lines` can close.
pub fn fence<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let longest_run = lines.into_iter().flat_map(|line| line.split(|character| character != '`')).map(str::len).max();
    "`".repeat(longest_run.unwrap_or_default().max(2) + 1)
}

/// Rows between an opening and a closing. Rows are cut whole.
#[derive(Default)]
pub struct Block<'a> {
    pub open: &'a str,
    pub close: &'a str,
    pub noun: &'a str,
    pub most_rows: usize,
}

#[derive(Default)]
pub struct Page {
    text: String,
    /// Rows of blocks for which there was no room at all.
    dropped: usize,
}

impl Page {
    pub fn has_room(&self, bytes: usize) -> bool {
        self.text.len() + bytes <= MOST_BYTES
    }

    pub fn paragraph(&mut self, text: &str) {
        self.block(&Block { most_rows: 1, ..Block::default() }, [text.to_owned()].into_iter());
    }

    pub fn block(&mut self, block: &Block<'_>, mut rows: impl ExactSizeIterator<Item = String>) {
        let (total, mut body, mut shown) = (rows.len(), String::new(), 0);
        // One block leaves room for those after it.
        let frame = block.open.len() + block.close.len() + 100;
        while shown < block.most_rows
            && let Some(row) = rows.next().filter(|row| self.has_room(frame + 2 * body.len() + row.len()))
        {
            let _ = writeln!(body, "{row}");
            shown += 1;
        }
        if shown == 0 {
            self.dropped += total;
            return;
        }
        let _ = writeln!(self.text, "{}\n", format!("{}\n{body}{}", block.open, block.close).trim());
        if shown < total {
            let _ = writeln!(self.text, "_{} not shown._\n", count(total - shown, &format!("more {}", block.noun)));
        }
    }

    pub fn finish(mut self) -> String {
        if self.dropped > 0 {
            let _ = writeln!(self.text, "_{} did not fit in a comment._", count(self.dropped, "more row"));
        }
        self.text.trim_end().to_owned() + "\n"
    }
}
