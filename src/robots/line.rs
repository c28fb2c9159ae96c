//! Splits bytes into `key: value` lines, keeping their spans.

use super::{Access, Dialect};
use crate::text::{Span, line_spans};

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// The keys that decide what may be crawled, and `Sitemap`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    UserAgent,
    Rule(Access),
    Sitemap,
}

/// Each key's spellings that Google's parser takes as a prefix; the standard one is first.
const SPELLINGS: [(Key, &[&str]); 4] = [
    (Key::Rule(Access::Blocked), &["Disallow", "dissallow", "dissalow", "disalow", "diasllow", "disallaw"]),
    (Key::Rule(Access::Allowed), &["Allow"]),
    (Key::UserAgent, &["User-agent", "useragent", "user agent"]),
    (Key::Sitemap, &["Sitemap", "site-map"]),
];

impl Key {
    pub fn all() -> impl Iterator<Item = Self> {
        SPELLINGS.iter().map(|(key, _)| *key)
    }

    pub fn name(self) -> &'static str {
        SPELLINGS.iter().find(|(key, _)| *key == self).map_or("", |(_, spellings)| spellings[0])
    }

    fn by_prefix(name: &[u8]) -> Option<Self> {
        let begins = |spelling: &&str| {
            name.get(..spelling.len()).is_some_and(|head| head.eq_ignore_ascii_case(spelling.as_bytes()))
        };
        SPELLINGS.iter().find(|(_, spellings)| spellings.iter().any(begins)).map(|(key, _)| *key)
    }
}

#[derive(Clone, Debug)]
pub struct Line {
    pub number: u32,
    /// Where the line begins, indentation included.
    pub start: usize,
    /// The line without its comment and outer white space.
    pub span: Span,
    pub name: Span,
    pub value: Span,
    pub has_colon: bool,
    /// The key as the standard reads it.
    pub strict: Option<Key>,
    /// The key as a parser that forgives typos reads it.
    pub lenient: Option<Key>,
}

impl Line {
    pub fn key(&self, dialect: Dialect) -> Option<Key> {
        if dialect.switches().forgives_typos { self.lenient } else { self.strict }
    }
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0B | 0x0C)
}

/// The lines that hold more than a comment.
pub fn split(bytes: &[u8]) -> impl Iterator<Item = Line> + '_ {
    let mark = bytes.iter().zip(BOM).take_while(|(byte, expected)| byte == expected).count();
    line_spans(bytes).zip(1..).filter_map(move |(span, number)| {
        let mut line = parse(bytes, Span::from(span.start.max(mark)..span.end), number)?;
        if number == 1 && mark % BOM.len() != 0 {
            line.strict = None;
        }
        Some(line)
    })
}

fn parse(bytes: &[u8], whole: Span, number: u32) -> Option<Line> {
    let comment = memchr::memchr(b'#', whole.of(bytes)).unwrap_or(whole.len());
    let span = Span::from(whole.start..whole.start + comment).trim(bytes, is_blank);
    if span.is_empty() {
        return None;
    }
    let content = span.of(bytes);
    let colon = memchr::memchr(b':', content);
    let separator = colon.or_else(|| content.iter().position(|&byte| is_blank(byte)));
    let name_end = span.start + separator.unwrap_or(content.len());
    let name = Span::from(span.start..name_end).trim(bytes, is_blank);
    let value = Span::from((name_end + 1).min(span.end)..span.end).trim(bytes, is_blank);

    let two_words = || !value.is_empty() && !value.of(bytes).iter().any(|&byte| is_blank(byte));
    let lenient = Key::by_prefix(name.of(bytes)).filter(|_| colon.is_some() || two_words());
    let strict = lenient.filter(|key| colon.is_some() && name.of(bytes).eq_ignore_ascii_case(key.name().as_bytes()));
    Some(Line { number, start: whole.start, span, name, value, has_colon: colon.is_some(), strict, lenient })
}
