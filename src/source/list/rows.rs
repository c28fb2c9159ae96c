//! Batches of URLs, and the readers for plain lists and tables.

use std::borrow::Cow;
use std::io::Read;
use std::sync::Arc;

use super::layout::Columns;
use crate::problem::{Problem, Result};
use crate::robots::request::{BadUrl, MAX_URL_BYTES, split_origin};
use crate::source::files::{Limit, unreadable};
use crate::text::line_spans;
use crate::words::quote;

const ROW_LIMIT: Limit = Limit { mebibytes: 8, of: "row size" };

/// The file that rows come from.
pub struct Origin {
    pub name: String,
    pub may_quote: bool,
}

impl Origin {
    pub fn bad_row(&self, line: usize, text: &[u8], cause: impl std::fmt::Display) -> Problem {
        let subject = if self.may_quote && !text.is_empty() { quote(text) } else { "the row".to_owned() };
        Problem::error("url-list", format!("{}: {subject} {cause}", quote(format!("{}:{line}", self.name))))
    }
}

/// One URL a line. Splitting and checking them is left to the thread that judges them.
pub struct Batch {
    origin: Arc<Origin>,
    text: Vec<u8>,
    first_line: usize,
    /// Each row's line, where they are not consecutive.
    lines: Vec<usize>,
}

pub struct Row<'a> {
    pub url: Cow<'a, str>,
    origin_length: usize,
}

impl<'a> Row<'a> {
    /// Drops any user name and password, since rows are printed.
    #[inline]
    fn new(url: Cow<'a, str>) -> Result<Self, BadUrl> {
        let (origin, _) = split_origin(&url)?;
        let Some(at) = memchr::memrchr(b'@', origin.as_bytes()) else {
            return Ok(Self { origin_length: origin.len(), url });
        };
        let scheme = origin.split_inclusive("//").next().unwrap_or_default();
        Ok(Self { origin_length: scheme.len() + origin.len() - at - 1, url: [scheme, &url[at + 1..]].concat().into() })
    }

    /// `scheme://authority`, or nothing for a bare path.
    pub fn origin(&self) -> &str {
        &self.url[..self.origin_length]
    }

    pub fn path(&self) -> &str {
        &self.url[self.origin_length..]
    }
}

impl Batch {
    pub(super) fn new(origin: &Arc<Origin>) -> Self {
        Self { origin: Arc::clone(origin), text: Vec::new(), first_line: 1, lines: Vec::new() }
    }

    /// URLs given one by one, as on the command line.
    pub fn of<'a>(urls: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut batch = Self::new(&Arc::new(Origin { name: "arguments".to_owned(), may_quote: true }));
        for (url, position) in urls.into_iter().zip(1..) {
            split_origin(url.trim()).map_err(|cause| Problem::error("usage", format!("{} {cause}", quote(url))))?;
            batch.push(url.trim().as_bytes(), position);
        }
        Ok(batch)
    }

    pub(super) fn origin(&self) -> &Origin {
        &self.origin
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Line ends inside a URL are dropped, as browsers drop them.
    pub(super) fn push(&mut self, url: &[u8], line: usize) {
        match memchr::memchr2(b'\n', b'\r', url) {
            None => self.text.extend_from_slice(url),
            Some(_) => self.text.extend(url.iter().filter(|byte| !matches!(byte, b'\n' | b'\r'))),
        }
        self.text.push(b'\n');
        self.lines.push(line);
    }

    /// Skips blank rows and, in a plain list, `#` comments.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'_>>> {
        let whole = str::from_utf8(&self.text).ok();
        line_spans(&self.text).enumerate().filter_map(move |(position, span)| {
            let bytes = span.of(&self.text);
            let bad = |cause: &dyn std::fmt::Display| {
                self.origin.bad_row(
                    self.lines.get(position).copied().unwrap_or(self.first_line + position),
                    bytes,
                    cause,
                )
            };
            let Some(text) =
                whole.and_then(|whole| whole.get(span.start..span.end)).or_else(|| str::from_utf8(bytes).ok())
            else {
                return Some(Err(bad(&"is not UTF-8").help("save the list as UTF-8, or percent-encode its URLs")));
            };
            let text = text.trim();
            if text.is_empty() || (text.starts_with('#') && self.lines.is_empty()) {
                return None;
            }
            let url = match text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
                Some("") => return None,
                Some(quoted) => Cow::Owned(quoted.trim().replace("\"\"", "\"")),
                None => Cow::Borrowed(text),
            };
            Some(Row::new(url).map_err(|cause| bad(&cause)))
        })
    }
}

pub struct Lines {
    input: Box<dyn Read>,
    unfinished: Vec<u8>,
    next_line: usize,
}

impl Lines {
    pub fn new(input: Box<dyn Read>, next_line: usize) -> Self {
        Self { input, unfinished: Vec::new(), next_line }
    }

    /// Whether more may follow.
    pub fn fill(&mut self, batch: &mut Batch, bytes: usize) -> Result<bool> {
        let mut text = Vec::with_capacity(self.unfinished.len() + bytes);
        text.append(&mut self.unfinished);
        let has_more = loop {
            let read = self
                .input
                .by_ref()
                .take(bytes as u64)
                .read_to_end(&mut text)
                .map_err(|error| unreadable(&batch.origin.name, &error))?;
            // A final CR may be half of a CRLF.
            let settled = text.strip_suffix(b"\r").unwrap_or(&text);
            match memchr::memrchr2(b'\n', b'\r', settled) {
                _ if read < bytes => break false,
                Some(end) => {
                    self.unfinished = text.split_off(end + 1);
                    break true;
                }
                None if text.len() > MAX_URL_BYTES + 2 => {
                    return Err(batch.origin.bad_row(self.next_line, &text, BadUrl::TooLong));
                }
                None => {}
            }
        };
        batch.first_line = self.next_line;
        self.next_line += match memchr::memchr(b'\r', &text) {
            None => memchr::memchr_iter(b'\n', &text).count(),
            Some(_) => line_spans(&text).count(),
        };
        batch.text = text;
        Ok(has_more)
    }
}

pub struct Table {
    reader: csv::Reader<std::io::Take<Box<dyn Read>>>,
    record: csv::ByteRecord,
    first_line: usize,
    columns: Columns,
}

pub fn csv_reader<R: Read>(input: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(input)
}

impl Table {
    pub fn new(input: Box<dyn Read>, first_line: usize, columns: Columns) -> Self {
        Self {
            reader: csv_reader(input.take(0), columns.delimiter),
            record: csv::ByteRecord::new(),
            first_line,
            columns,
        }
    }

    /// Whether more may follow.
    pub fn fill(&mut self, batch: &mut Batch, bytes: usize) -> Result<bool> {
        while batch.bytes() < bytes {
            self.reader.get_mut().set_limit(ROW_LIMIT.bytes());
            let has_row = self
                .reader
                .read_byte_record(&mut self.record)
                .map_err(|error| unreadable(&batch.origin.name, &error.into()))?;
            if self.reader.get_ref().limit() == 0 {
                return Err(ROW_LIMIT.exceeded(&batch.origin.name));
            }
            if !has_row {
                return Ok(false);
            }
            let line = self.first_line + self.record.position().map_or(0, |position| position.line() as usize - 1);
            let url = self.record.get(self.columns.url).unwrap_or_default().trim_ascii();
            let is_filled = |cell: &[u8]| !cell.trim_ascii().is_empty();
            if self.record.iter().skip(self.columns.count).any(is_filled) {
                return Err(batch
                    .origin
                    .bad_row(line, url, "is in a row with more cells than the header")
                    .help("put quotes around a cell that holds the separator"));
            }
            // An unclosed quote makes one cell of all the rows after it.
            if self.record.iter().any(|cell| cell.ends_with(b"\n") && self.reader.is_done()) {
                return Err(batch.origin.bad_row(line, b"", "has a quote that is never closed"));
            }
            match url {
                [] if self.record.iter().any(is_filled) => {
                    return Err(batch.origin.bad_row(
                        line,
                        b"",
                        format!("has no URL in column {}", self.columns.url + 1),
                    ));
                }
                [] => {}
                _ => batch.push(url, line),
            }
        }
        Ok(true)
    }
}
