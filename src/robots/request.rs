//! Turns a URL into the path and query that a crawler compares with rules.

use std::borrow::Cow;
use std::fmt;

use percent_encoding::percent_encode_byte;

use super::Escapes;
use crate::text::any_later_byte;

/// The one path that no rule can block.
pub const ROBOTS_PATH: &[u8] = b"/robots.txt";

pub const MAX_URL_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadUrl {
    NotAUrl,
    TooLong,
}

impl fmt::Display for BadUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAUrl => formatter.write_str("is neither a path that starts with / nor an http(s):// URL"),
            Self::TooLong => write!(formatter, "is longer than the URL limit of {} KiB", MAX_URL_BYTES / 1024),
        }
    }
}

/// Parts a URL into `scheme://authority`, which is empty for a bare path, and the rest.
pub fn split_origin(url: &str) -> Result<(&str, &str), BadUrl> {
    let bytes = url.as_bytes();
    if bytes.len() > MAX_URL_BYTES {
        return Err(BadUrl::TooLong);
    }
    if url.starts_with('/') {
        return Ok(("", url));
    }
    let has = |scheme: &&[u8]| {
        bytes.starts_with(scheme) || bytes.get(..scheme.len()).is_some_and(|head| head.eq_ignore_ascii_case(scheme))
    };
    let host_start = [&b"https://"[..], b"http://"].into_iter().find(has).ok_or(BadUrl::NotAUrl)?.len();
    let rest = &bytes[host_start..];
    match memchr::memchr3(b'/', b'?', b'#', rest).unwrap_or(rest.len()) {
        0 => Err(BadUrl::NotAUrl),
        host_length => Ok(url.split_at(host_start + host_length)),
    }
}

/// A path and query in both of the spellings that dialects compare.
#[derive(Clone, Debug)]
pub struct Request<'a> {
    sent: Cow<'a, [u8]>,
    decoded: Option<Vec<u8>>,
}

impl<'a> Request<'a> {
    pub fn parse(url: &'a str) -> Result<Self, BadUrl> {
        split_origin(url).map(|(_, rest)| Self::new(rest))
    }

    /// Drops the fragment, percent-encodes and resolves dot segments.
    pub fn new(path: &'a str) -> Self {
        let bytes = path.as_bytes();
        if is_plain(bytes) {
            return Self { sent: Cow::Borrowed(bytes), decoded: None };
        }
        let bytes = &bytes[..memchr::memchr(b'#', bytes).unwrap_or(bytes.len())];
        let mut sent = Vec::with_capacity(bytes.len() + 8);
        if !bytes.starts_with(b"/") {
            sent.push(b'/');
        }
        escape_into(&mut sent, bytes, is_never_sent);
        if first_dot_segment(&sent).is_some() {
            sent = resolve_dot_segments(&sent);
        }
        let decoded = Some(decode(&sent)).filter(|decoded| decoded.len() != sent.len());
        Self { sent: Cow::Owned(sent), decoded }
    }

    pub fn path(&self, escapes: Escapes) -> &[u8] {
        match (&self.decoded, escapes) {
            (Some(decoded), Escapes::Decoded) => decoded,
            _ => &self.sent,
        }
    }

    /// Whether every dialect compares the same bytes.
    pub fn has_one_spelling(&self) -> bool {
        self.decoded.is_none()
    }
}

/// Bytes that a request carries only as `%XX`.
pub fn is_never_sent(byte: u8) -> bool {
    (byte <= b' ') | (byte >= 0x7F) | (byte == b'"') | (byte == b'<') | (byte == b'>')
}

fn is_plain(bytes: &[u8]) -> bool {
    let needs_work = |previous: u8, byte: u8| {
        is_never_sent(byte) | (byte == b'%') | (byte == b'#') | ((previous == b'/') & (byte == b'.'))
    };
    bytes.starts_with(b"/") && !any_later_byte(bytes, needs_work)
}

/// The byte that `bytes` begins by escaping.
pub fn leading_escape(bytes: &[u8]) -> Option<u8> {
    let [b'%', high, low, ..] = *bytes else { return None };
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}

/// Percent-encodes the bytes that `must_escape` picks, and upper-cases the escapes already there.
pub(super) fn escape_into(out: &mut Vec<u8>, mut bytes: &[u8], must_escape: impl Fn(u8) -> bool) {
    while let Some(&byte) = bytes.first() {
        let escape = leading_escape(bytes);
        match escape.or(must_escape(byte).then_some(byte)) {
            Some(escaped) => out.extend_from_slice(percent_encode_byte(escaped).as_bytes()),
            None => out.push(byte),
        }
        bytes = &bytes[if escape.is_some() { 3 } else { 1 }..];
    }
}

/// Decodes what RFC 9309 compares decoded: unreserved characters, and a literal `*` or `$`.
pub(super) fn decode(mut bytes: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(bytes.len());
    while let Some(&byte) = bytes.first() {
        let plain = leading_escape(bytes).filter(|plain| plain.is_ascii_alphanumeric() || b"-._~*$".contains(plain));
        out.push(plain.unwrap_or(byte));
        bytes = &bytes[if plain.is_some() { 3 } else { 1 }..];
    }
    out
}

fn dots(segment: &[u8]) -> usize {
    match segment {
        b"." | b"%2E" => 1,
        b".." | b".%2E" | b"%2E." | b"%2E%2E" => 2,
        _ => 0,
    }
}

fn split_query(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(memchr::memchr(b'?', bytes).unwrap_or(bytes.len()))
}

/// The offset of the first `.` or `..` segment before the query.
pub fn first_dot_segment(bytes: &[u8]) -> Option<usize> {
    let (path, _) = split_query(bytes);
    let mut starts = memchr::memchr_iter(b'/', path).map(|slash| slash + 1);
    starts.find(|&start| path[start..].split(|&byte| byte == b'/').next().is_some_and(|segment| dots(segment) > 0))
}

fn resolve_dot_segments(bytes: &[u8]) -> Vec<u8> {
    let (path, query) = split_query(bytes);
    let mut kept: Vec<&[u8]> = Vec::new();
    let mut segments = path.split(|&byte| byte == b'/').skip(1).peekable();
    while let Some(segment) = segments.next() {
        let dots = dots(segment);
        if dots == 2 {
            kept.pop();
        }
        if dots == 0 {
            kept.push(segment);
        } else if segments.peek().is_none() {
            kept.push(b"");
        }
    }
    [b"/", kept.join(&b'/').as_slice(), query].concat()
}
