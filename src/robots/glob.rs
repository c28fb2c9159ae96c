//! A pattern over a whole path and query.

use std::fmt;
use std::sync::Arc;

use super::Escapes;
use super::request::{self, Request};

/// Stands for `*` in a glob. No request or literal holds this byte, so a glob's own bytes,
/// read as a path, are its *generic URL*: one that only a star can match at those places.
pub const ANY: u8 = 0xFF;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Glob(Arc<[u8]>);

impl Glob {
    /// From literals and [`ANY`]; runs of stars become one.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        bytes.dedup_by(|a, b| *a == ANY && *b == ANY);
        Self(bytes.into())
    }

    pub fn everything() -> Self {
        Self::new([b'/', ANY])
    }

    /// From escaped text in which `*` is a wildcard.
    pub(super) fn from_escaped(mut bytes: Vec<u8>, escapes: Escapes) -> Self {
        for byte in bytes.iter_mut().filter(|byte| **byte == b'*') {
            *byte = ANY;
        }
        let decode = escapes == Escapes::Decoded && bytes.contains(&b'%');
        Self::new(if decode { request::decode(&bytes) } else { bytes })
    }

    /// From a URL pattern as a policy writes it, spelled as a request would be.
    pub fn from_url_pattern(pattern: &str, escapes: Escapes) -> Self {
        Self::from_escaped(Request::new(pattern).path(Escapes::Kept).to_vec(), escapes)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The literal text before the first star.
    pub fn prefix(&self) -> &[u8] {
        &self.0[..memchr::memchr(ANY, &self.0).unwrap_or(self.0.len())]
    }

    pub fn is_exact(&self) -> bool {
        self.prefix().len() == self.0.len()
    }

    /// Whether it matches every continuation of what it matches.
    pub fn is_open_ended(&self) -> bool {
        self.0.ends_with(&[ANY])
    }

    /// Whether it is a literal and one final star.
    pub fn is_prefix(&self) -> bool {
        self.prefix().len() + 1 == self.0.len()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.matches(other.as_bytes())
    }

    pub fn matches(&self, path: &[u8]) -> bool {
        let mut pieces = self.0.split(|&byte| byte == ANY);
        let Some(rest) = path.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
        let Some(last) = pieces.next_back() else { return rest.is_empty() };
        rest.strip_suffix(last).and_then(|middle| pieces.try_fold(middle, after)).is_some()
    }

    /// The value of a robots.txt rule that matches these URLs.
    pub fn to_rule_value(&self) -> String {
        let mut value = String::new();
        for (position, &byte) in self.0.iter().enumerate() {
            match byte {
                ANY if position + 1 == self.0.len() && !value.ends_with('$') => return value,
                ANY => value.push('*'),
                b'*' => value.push_str("%2A"),
                _ => value.push(char::from(byte)),
            }
        }
        if !self.is_open_ended() {
            value.push('$');
        }
        value
    }
}

/// What follows the first occurrence of `piece`.
fn after<'a>(haystack: &'a [u8], piece: &[u8]) -> Option<&'a [u8]> {
    let start = match piece {
        [byte] => memchr::memchr(*byte, haystack),
        _ => memchr::memmem::find(haystack, piece),
    };
    Some(&haystack[start? + piece.len()..])
}

/// As a policy would write it.
impl fmt::Display for Glob {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&byte| match byte {
            ANY => formatter.write_str("*"),
            b'*' => formatter.write_str("%2A"),
            _ => write!(formatter, "{}", char::from(byte)),
        })
    }
}

impl fmt::Debug for Glob {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
