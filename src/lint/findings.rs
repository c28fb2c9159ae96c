//! Collects findings, so that one cause is one finding and repeats are folded.

use rustc_hash::FxHashMap;

use super::{LINTS, Levels};
use crate::edit::Edit;
use crate::problem::{Place, Problem, Severity};
use crate::robots::{Line, Robots};
use crate::text::Span;
use crate::words::{agree, list};

/// Past this many kinds of one code, further ones fold into the last.
const MOST_KINDS_PER_CODE: usize = 5;

#[derive(Clone, Debug)]
pub struct Finding {
    pub problem: Problem,
    /// Every line that it stands for.
    pub lines: Vec<u32>,
    /// Edits that mend it, where only one mend makes sense.
    pub mends: Vec<Edit>,
    /// The lines that those are for.
    pub mended_lines: Vec<u32>,
    /// The file is not a robots.txt at all.
    pub is_wrong_kind: bool,
}

/// One occurrence, not yet worded: most are folded and never need words.
pub struct Draft<'a, 'f> {
    findings: &'f mut Findings<'a>,
    code: &'static str,
    line: u32,
    span: Span,
    kind: String,
    severity: Option<Severity>,
    mend: Option<Edit>,
    is_wrong_kind: bool,
}

/// The message, the label on the line, and the help.
pub struct Words(pub String, pub String, pub String);

pub fn words(message: impl Into<String>, label: impl Into<String>, help: impl Into<String>) -> Words {
    Words(message.into(), label.into(), help.into())
}

pub struct Findings<'a> {
    pub robots: &'a Robots,
    levels: &'a Levels,
    all: Vec<Finding>,
    kinds: FxHashMap<(&'static str, Severity), Vec<(String, usize)>>,
    /// Lines that a finding already explains, and how gravely.
    explained: FxHashMap<u32, Severity>,
}

impl<'a> Findings<'a> {
    pub fn new(robots: &'a Robots, levels: &'a Levels) -> Self {
        Self { robots, levels, all: Vec::new(), kinds: FxHashMap::default(), explained: FxHashMap::default() }
    }

    /// The lines that no finding explains yet.
    pub fn open_lines(&self) -> Vec<&'a Line> {
        self.robots.lines().iter().filter(|line| !self.is_explained(line.number)).collect()
    }

    pub fn is_explained(&self, line: u32) -> bool {
        self.explained.contains_key(&line)
    }

    pub fn is_error(&self, line: u32) -> bool {
        self.explained.get(&line) == Some(&Severity::Error)
    }

    pub fn explain(&mut self, line: u32) {
        self.explained.entry(line).or_insert(Severity::Warning);
    }

    pub fn reopen(&mut self, line: u32) {
        self.explained.remove(&line);
    }

    pub fn has(&self, code: &str) -> bool {
        self.all.iter().any(|finding| finding.problem.code == code)
    }

    /// The gravest finding of `code` that stands for a line in `lines`.
    pub fn gravest(&self, code: &str, lines: &[u32]) -> Option<Severity> {
        let own = self.all.iter().filter(|finding| {
            finding.problem.code == code && finding.lines.iter().any(|line| lines.binary_search(line).is_ok())
        });
        own.map(|finding| finding.problem.severity).max()
    }

    pub fn level(&self, code: &str, severity: Option<Severity>) -> Option<Severity> {
        let by_default = || severity.or_else(|| LINTS.iter().find(|lint| lint.code == code).map(|lint| lint.severity));
        self.levels.get(code).copied().unwrap_or_else(by_default)
    }

    pub fn at(&mut self, code: &'static str, span: impl Into<Span>) -> Draft<'a, '_> {
        let span = span.into();
        let line = self.robots.text().line_number_at(span.start);
        Draft {
            findings: self,
            code,
            line,
            span,
            kind: String::new(),
            severity: None,
            mend: None,
            is_wrong_kind: false,
        }
    }

    pub fn on_line(&mut self, code: &'static str, number: u32) -> Draft<'a, '_> {
        self.at(code, Place::line(self.robots, number).span)
    }

    pub fn undecided(&mut self) {
        let cause = Problem::from(crate::proof::Undecided);
        self.at("undecided", 0..0)
            .say(|| words(cause.message, "", "some findings on the effect of rules may be missing"));
    }

    pub fn finish(mut self) -> Vec<Finding> {
        for finding in self.all.iter_mut().filter(|finding| finding.lines.len() > 1) {
            let others = &finding.lines[1..];
            finding.problem.notes.push(format!(
                "likewise on {} {}",
                agree(others.len(), "line", "lines"),
                list(others, 8)
            ));
        }
        self.all.sort_by_key(|finding| (std::cmp::Reverse(finding.problem.severity), finding.lines.first().copied()));
        self.all
    }
}

impl<'f> Draft<'_, 'f> {
    /// Occurrences of another kind are another finding.
    pub fn kind(self, kind: impl Into<String>) -> Self {
        Self { kind: kind.into(), ..self }
    }

    /// In place of the code's usual level; a policy's level still wins.
    pub fn severity(self, severity: Severity) -> Self {
        Self { severity: Some(severity), ..self }
    }

    pub fn mend(self, mend: impl Into<Option<Edit>>) -> Self {
        Self { mend: mend.into(), ..self }
    }

    pub fn wrong_kind(self) -> Self {
        Self { is_wrong_kind: true, ..self }
    }

    /// Records it. Returns the problem if this occurrence began one, so that labels can be added.
    pub fn say(self, words: impl FnOnce() -> Words) -> Option<&'f mut Problem> {
        let findings = self.findings;
        let severity = findings.level(self.code, self.severity)?;
        if severity > Severity::Note {
            findings.explained.entry(self.line).and_modify(|known| *known = severity.max(*known)).or_insert(severity);
        }
        let mended_line = self.mend.is_some().then_some(self.line);
        let kinds = findings.kinds.entry((self.code, severity)).or_default();
        let same = kinds.iter().find(|(kind, _)| *kind == self.kind).or(kinds.get(MOST_KINDS_PER_CODE - 1));
        if let Some(&(_, position)) = same {
            let finding = &mut findings.all[position];
            finding.lines.extend(Some(self.line).filter(|line| finding.lines.last() != Some(line)));
            finding.mended_lines.extend(mended_line.filter(|line| finding.mended_lines.last() != Some(line)));
            finding.mends.extend(self.mend);
            return None;
        }
        kinds.push((self.kind, findings.all.len()));
        let Words(message, label, help) = words();
        let mut problem = Problem::new(severity, self.code, message).help(help);
        problem.about = Some(findings.robots.text().clone());
        let lines = if label.is_empty() { Vec::new() } else { vec![self.line] };
        if !label.is_empty() {
            problem = problem.label(&Place::new(findings.robots.text(), self.span), label);
        }
        findings.all.push(Finding {
            problem,
            lines,
            mends: self.mend.into_iter().collect(),
            mended_lines: mended_line.into_iter().collect(),
            is_wrong_kind: self.is_wrong_kind,
        });
        findings.all.last_mut().map(|finding| &mut finding.problem)
    }
}
