//! A named file's bytes, and places in them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A range of bytes in a [`Text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        bytes.get(self.start..self.end).unwrap_or_default()
    }

    pub fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// This span less the bytes at either end for which `blank` holds.
    pub fn trim(self, bytes: &[u8], blank: impl Fn(u8) -> bool) -> Self {
        let inner = self.of(bytes);
        let leading = inner.iter().take_while(|&&byte| blank(byte)).count();
        let trailing = inner[leading..].iter().rev().take_while(|&&byte| blank(byte)).count();
        Self::from(self.start + leading..self.end - trailing)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

/// The span of each line, without its CR, LF or CRLF.
pub fn line_spans(bytes: &[u8]) -> impl Iterator<Item = Span> + '_ {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = bytes.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let span = Span::from(start..start + length);
        start += length + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
        Some(span)
    })
}

/// Whether `test` holds for any byte after the first, given the byte before it too.
///
/// Whole blocks with no early exit compile to vector instructions. The last overlaps, so a short URL has no slow tail.
#[inline]
pub fn any_later_byte(bytes: &[u8], test: impl Fn(u8, u8) -> bool) -> bool {
    let pairs = |block: &[u8]| {
        block.iter().zip(block.iter().skip(1)).fold(false, |found, (&previous, &byte)| found | test(previous, byte))
    };
    let Some(last) = bytes.last_chunk::<17>() else { return pairs(bytes) };
    let (mut found, mut rest) = (pairs(last), bytes);
    while let Some(block) = rest.first_chunk::<17>() {
        found |= pairs(block);
        rest = &rest[16..];
    }
    found
}

/// A file that diagnostics can quote.
#[derive(Debug)]
pub struct Text {
    name: String,
    repository_path: Option<String>,
    bytes: Vec<u8>,
    lines: OnceLock<Vec<Span>>,
}

impl Text {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        Self::checked_out(name, bytes, None)
    }

    /// A local file has a path that annotations can point at: from its repository's root, if it has one.
    pub fn checked_out(
        name: impl Into<String>,
        bytes: impl Into<Vec<u8>>,
        repository_path: Option<String>,
    ) -> Arc<Self> {
        Arc::new(Self { name: name.into(), repository_path, bytes: bytes.into(), lines: OnceLock::new() })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn repository_path(&self) -> Option<&str> {
        self.repository_path.as_deref()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn lines(&self) -> &[Span] {
        self.lines.get_or_init(|| line_spans(&self.bytes).collect())
    }

    /// The span of a line, counted from 1; empty past the end.
    pub fn line_span(&self, number: u32) -> Span {
        let end = Span::from(self.bytes.len()..self.bytes.len());
        self.lines().get((number as usize).wrapping_sub(1)).copied().unwrap_or(end)
    }

    pub fn line_number_at(&self, offset: usize) -> u32 {
        self.lines().partition_point(|line| line.start <= offset).max(1) as u32
    }
}
