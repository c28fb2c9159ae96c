//! The one kind of message: a cause, the lines that show it, and what to do.

use std::sync::Arc;

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use crate::robots::Robots;
use crate::text::{Span, Text};
use crate::words::clip;

pub type Result<T, E = Problem> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<Text>,
    pub span: Span,
}

impl Place {
    pub fn new(file: &Arc<Text>, span: impl Into<Span>) -> Self {
        Self { file: Arc::clone(file), span: span.into() }
    }

    /// A line of a robots.txt, without its comment.
    pub fn line(robots: &Robots, number: u32) -> Self {
        Self::new(robots.text(), robots.line(number).map_or_else(|| robots.text().line_span(number), |line| line.span))
    }

    pub fn line_number(&self) -> u32 {
        self.file.line_number_at(self.span.start)
    }

    pub fn is_on_line_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file) && self.line_number() == other.line_number()
    }

    pub fn source_line(&self) -> String {
        String::from_utf8_lossy(self.file.line_span(self.line_number()).of(self.file.bytes())).into_owned()
    }
}

#[derive(Clone, Debug)]
pub struct Label {
    pub place: Place,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    pub code: &'static str,
    /// One line. Input appears in it only between backticks or as a token.
    pub message: String,
    /// The first is the line to change.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    /// A sentence; any further lines are text to paste.
    pub help: Option<Box<str>>,
    /// The file that it is about, where no line shows it.
    pub about: Option<Arc<Text>>,
}

impl Problem {
    pub fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        Self { severity, code, message: message.into(), labels: Vec::new(), notes: Vec::new(), help: None, about: None }
    }

    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn label(mut self, place: &Place, text: impl Into<String>) -> Self {
        self.labels.push(Label { place: place.clone(), text: text.into() });
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into().into());
        self
    }

    /// Offers the likely spelling if there is one, and `otherwise` if not.
    pub fn suggest(self, spelling: Option<&str>, otherwise: impl Into<String>) -> Self {
        self.help(spelling.map_or_else(|| otherwise.into(), |spelling| format!("did you mean `{spelling}`?")))
    }

    pub fn file(&self) -> Option<&Arc<Text>> {
        self.labels.first().map(|label| &label.place.file).or(self.about.as_ref())
    }

    pub fn line(&self) -> Option<u32> {
        self.labels.first().map(|label| label.place.line_number())
    }
}

impl From<crate::proof::Undecided> for Problem {
    fn from(_: crate::proof::Undecided) -> Self {
        let limit = crate::words::thousands(crate::proof::MAX_STEPS);
        Self::error("undecided", format!("undecided: no proof within the limit of {limit} proof steps"))
            .note("the answer is unknown, which is not the same as no change or no counterexample")
            .help("use fewer stars in rules and patterns that overlap, or pick fewer crawlers")
    }
}

impl Serialize for Label {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("file", self.place.file.name())?;
        map.serialize_entry("line", &self.place.line_number())?;
        map.serialize_entry("source", &clip(&self.place.source_line(), 300))?;
        map.serialize_entry("label", &self.text)?;
        map.end()
    }
}

impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("code", self.code)?;
        map.serialize_entry("severity", &self.severity)?;
        map.serialize_entry("message", &self.message)?;
        map.serialize_entry("file", &self.file().map(|file| file.name()))?;
        map.serialize_entry("line", &self.line())?;
        map.serialize_entry("labels", &self.labels)?;
        map.serialize_entry("notes", &self.notes)?;
        map.serialize_entry("help", &self.help)?;
        map.end()
    }
}
