//! An `Allow` or `Disallow` line, compiled for one dialect.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::request::{escape_into, is_never_sent, leading_escape};
use super::{Dialect, Escapes, Glob};

/// What the rules say of a URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    Allowed,
    Blocked,
}

impl Access {
    pub fn opposite(self) -> Self {
        match self {
            Self::Allowed => Self::Blocked,
            Self::Blocked => Self::Allowed,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Blocked => "blocked",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub line: u32,
    pub access: Access,
    /// The length by which the dialect ranks it.
    pub octets: u32,
    pub glob: Glob,
}

impl Rule {
    /// Appends what one line means: no rule if no request can match it, two for Google's `index.htm`.
    pub(super) fn compile_into(rules: &mut Vec<Self>, line: u32, access: Access, value: &[u8], dialect: Dialect) {
        let switches = dialect.switches();
        if value.is_empty() && access == Access::Blocked && switches.empty_disallow_allows_all {
            return rules.extend(Self::compile(line, Access::Allowed, b"/", dialect));
        }
        rules.extend(Self::compile(line, access, value, dialect));
        if switches.index_allows_folder
            && access == Access::Allowed
            && let Some(slash) = memchr::memrchr(b'/', value)
            && value[slash..].starts_with(b"/index.htm")
        {
            rules.extend(Self::compile(line, access, &[&value[..=slash], b"$"].concat(), dialect));
        }
    }

    fn compile(line: u32, access: Access, value: &[u8], dialect: Dialect) -> Option<Self> {
        if !matches!(value.first(), Some(b'/' | b'*')) {
            return None;
        }
        let mut pattern = Vec::with_capacity(value.len() + 1);
        escape_into(&mut pattern, value, |byte| !byte.is_ascii());
        if pattern.iter().any(|&byte| is_never_sent(byte)) {
            return None;
        }
        let octets = length(&pattern, dialect) as u32;
        if pattern.pop_if(|last| *last == b'$').is_none() {
            pattern.push(b'*');
        }
        Some(Self { line, access, octets, glob: Glob::from_escaped(pattern, dialect.escapes()) })
    }

    /// Sorts the rule that wins first: the longest, then Allow, then the earlier line.
    pub fn rank(&self) -> (Reverse<u32>, Access, u32) {
        (Reverse(self.octets), self.access, self.line)
    }
}

fn length(pattern: &[u8], dialect: Dialect) -> usize {
    let mut length = pattern.len();
    if dialect.escapes() == Escapes::Decoded {
        let escapes = memchr::memchr_iter(b'%', pattern).filter_map(|at| leading_escape(&pattern[at..]));
        length -= 2 * escapes.filter(|byte| byte.is_ascii_alphanumeric() || b"-._~".contains(byte)).count();
    }
    if !dialect.switches().wildcards_count {
        length -= memchr::memchr_iter(b'*', pattern).count() + usize::from(pattern.ends_with(b"$"));
    }
    length
}
