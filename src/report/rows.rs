//! The verdicts of `test` in the formats that stream. All but the URL is worded once and then copied.

use std::borrow::Cow;
use std::sync::OnceLock;

use percent_encoding::utf8_percent_encode;
use rustc_hash::FxHashMap;

use super::Format;
use super::escape::{inline, is_unsafe, without_commands};
use super::json::{TEST_START, to_text};
use super::palette::{self, BOLD, Palette};
use crate::crawler::View;
use crate::matrix::{CitedRule, Ruling};
use crate::robots::{Access, Decision, RuleId};
use crate::text::any_later_byte;

/// Rules are worded in blocks of this many, so that a large file costs only for those that win.
const BLOCK: usize = 64;

type Block = OnceLock<Box<[OnceLock<String>; BLOCK]>>;

struct Column<'a> {
    view: View<'a>,
    /// By what the rules say: the text before the rules, and after them.
    frames: [(String, String); 2],
    rules: usize,
}

pub struct Rows<'a> {
    format: Format,
    palette: Palette,
    columns: Vec<Column<'a>>,
    /// For each distinct matcher, its rules in words, "no rule" first.
    rules: Vec<Vec<Block>>,
}

/// What comes before the rows; `None` for a format that does not stream.
pub fn start(format: Format) -> Option<&'static str> {
    match format {
        Format::Text => Some(""),
        Format::Json => Some(TEST_START),
        Format::Csv => Some("url,bot,verdict,line,by_rules,rule\n"),
        _ => None,
    }
}

/// A spreadsheet runs a cell that starts like a formula.
fn csv_cell(text: &str) -> String {
    let text = if text.starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() };
    if text.contains([',', '"', ';']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// Whether no format needs to change a URL. Its first byte is `/` or a letter.
#[inline]
fn is_tame(url: &str) -> bool {
    !any_later_byte(url.as_bytes(), |_, byte| {
        !(b'$'..0x7F).contains(&byte) | (byte == b'\\') | (byte == b',') | (byte == b';')
    })
}

/// The same URL, with what could act on a terminal or a log percent-encoded.
fn tamed(url: &str) -> String {
    let encode = |character: char| match is_unsafe(character) {
        true => utf8_percent_encode(&character.to_string(), percent_encoding::CONTROLS).to_string(),
        false => character.to_string(),
    };
    let url = if url.contains(is_unsafe) { Cow::Owned(url.chars().map(encode).collect()) } else { Cow::Borrowed(url) };
    without_commands(url, "%5B").into_owned()
}

impl<'a> Rows<'a> {
    pub fn new(format: Format, palette: Palette, views: &[View<'a>]) -> Self {
        let mut rows = Self { format, palette, columns: Vec::new(), rules: Vec::new() };
        let width = views.iter().map(|view| view.crawler.token().chars().count()).max().unwrap_or_default().min(24);
        let mut positions = FxHashMap::default();
        for view in views {
            let rules = *positions.entry(std::ptr::from_ref(view.matcher())).or_insert_with(|| {
                rows.rules.push((0..=view.matcher().rules().len() / BLOCK).map(|_| Block::new()).collect());
                rows.rules.len() - 1
            });
            let frames = [Access::Allowed, Access::Blocked].map(|access| rows.frame(&Ruling::new(view, access), width));
            rows.columns.push(Column { view: *view, frames, rules });
        }
        rows
    }

    pub fn shows_beaten_rules(&self) -> bool {
        self.format != Format::Csv
    }

    fn frame(&self, ruling: &Ruling, width: usize) -> (String, String) {
        match self.format {
            Format::Csv => (format!(",{},{},", csv_cell(&inline(&ruling.bot)), ruling.verdict.name()), "\n".to_owned()),
            Format::Json => {
                let fields = to_text(ruling);
                (format!(",{},\"rule\":", &fields[1..fields.len() - 1]), "}".to_owned())
            }
            _ => {
                let verdict =
                    self.palette.paint(palette::of_verdict(ruling.verdict), format!("{:12}", ruling.verdict.name()));
                (format!("  {verdict} {:width$}  ", inline(&ruling.bot)), format!("{}\n", inline(&ruling.ending())))
            }
        }
    }

    fn word(&self, view: &View<'_>, rule: Option<RuleId>) -> String {
        match (self.format, CitedRule::new(view, rule)) {
            (Format::Csv, None) => ",allowed,".to_owned(),
            (Format::Csv, Some(cited)) => {
                format!("{},{},{}", cited.line, view.matcher().access(rule).name(), csv_cell(&inline(&cited.text)))
            }
            (Format::Json, cited) => to_text(&cited),
            (_, cited) => inline(&CitedRule::describe(cited.as_ref())).into_owned(),
        }
    }

    #[inline]
    fn rule(&self, column: &Column<'_>, rule: Option<RuleId>) -> &str {
        let position = rule.map_or(0, |id| id as usize + 1);
        let block =
            self.rules[column.rules][position / BLOCK].get_or_init(|| Box::new([const { OnceLock::new() }; BLOCK]));
        block[position % BLOCK].get_or_init(|| self.word(&column.view, rule))
    }

    /// Writes one URL's verdicts. In JSON each row starts with a comma, which the very first must lose.
    #[inline]
    pub fn write(&self, out: &mut String, url: &str, decisions: impl Iterator<Item = Decision>) {
        let url = match self.format {
            _ if is_tame(url) => Cow::Borrowed(url),
            Format::Json => {
                let quoted = to_text(&url);
                quoted[1..quoted.len() - 1].to_owned().into()
            }
            Format::Csv => csv_cell(&tamed(url)).into(),
            _ => tamed(url).into(),
        };
        if self.format == Format::Text {
            *out += &self.palette.paint(BOLD, &url);
            out.push('\n');
        }
        for (column, decision) in self.columns.iter().zip(decisions) {
            let (before, after) = &column.frames[column.view.matcher().access(decision.winner) as usize];
            let winner = self.rule(column, decision.winner);
            match self.format {
                Format::Csv => out.extend([&url, before.as_str(), winner, after]),
                Format::Json => out.extend([
                    ",\n{\"url\":\"",
                    &url,
                    "\"",
                    before,
                    winner,
                    ",\"beat\":",
                    self.rule(column, decision.beaten),
                    after,
                ]),
                _ if decision.beaten.is_some() => {
                    out.extend([before, winner, " beat ", self.rule(column, decision.beaten), after])
                }
                _ => out.extend([before, winner, after]),
            }
        }
    }
}
