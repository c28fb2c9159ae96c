//! From the bytes of a robots.txt to a compiled matcher, in each crawler's dialect.

mod dialect;
mod glob;
mod index;
pub mod line;
mod matcher;
mod reading;
pub mod request;
mod rule;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

pub use dialect::{Dialect, Escapes};
pub use glob::{ANY, Glob};
pub use index::GlobIndex;
pub use line::{Key, Line};
pub use matcher::{Decision, Matcher, RuleId, ShapeId};
pub use reading::{Group, Reading, Section, agent_token};
pub use rule::{Access, Rule};

use crate::text::{Span, Text};

/// Crawlers stop reading after this many bytes.
pub const READ_LIMIT: usize = 500 * 1024;

/// One robots.txt. It is split into lines once; each dialect's reading is built on first use.
pub struct Robots {
    text: Arc<Text>,
    lines: Vec<Line>,
    readings: [OnceLock<Reading>; Dialect::ALL.len()],
    shapes: Arc<matcher::Shapes>,
}

impl Robots {
    pub fn parse(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::from_text(Text::new(name, bytes))
    }

    pub fn from_text(text: Arc<Text>) -> Self {
        let bytes = text.bytes();
        let lines = line::split(&bytes[..bytes.len().min(READ_LIMIT)]).collect();
        Self { text, lines, readings: Default::default(), shapes: Arc::default() }
    }

    pub fn text(&self) -> &Arc<Text> {
        &self.text
    }

    pub fn bytes(&self) -> &[u8] {
        self.text.bytes()
    }

    pub fn is_oversize(&self) -> bool {
        self.bytes().len() > READ_LIMIT
    }

    /// The lines within [`READ_LIMIT`] that hold more than a comment.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn line(&self, number: u32) -> Option<&Line> {
        let position = self.lines.binary_search_by_key(&number, |line| line.number);
        position.ok().map(|position| &self.lines[position])
    }

    pub fn slice(&self, span: Span) -> &[u8] {
        span.of(self.bytes())
    }

    /// A line as written, without its comment.
    pub fn line_text(&self, number: u32) -> Cow<'_, str> {
        String::from_utf8_lossy(self.line(number).map_or(&[], |line| self.slice(line.span)))
    }

    pub fn reading(&self, dialect: Dialect) -> &Reading {
        self.readings[dialect as usize].get_or_init(|| Reading::new(self, dialect))
    }
}
