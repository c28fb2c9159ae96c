//! Colour, where the output takes it.

use anstyle::{AnsiColor, Style};

use crate::crawler::Verdict;
use crate::outcome::Outcome;
use crate::problem::Severity;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    Plain,
    Coloured,
}

impl Palette {
    /// Follows the terminal, `NO_COLOR` and `CLICOLOR_FORCE`.
    pub fn of(stream: &impl anstream::stream::RawStream) -> Self {
        if anstream::AutoStream::choice(stream) == anstream::ColorChoice::Never { Self::Plain } else { Self::Coloured }
    }

    pub(super) fn paint(self, style: Style, text: impl std::fmt::Display) -> String {
        if self == Self::Coloured { format!("{style}{text}{style:#}") } else { text.to_string() }
    }
}

pub fn of_severity(severity: Severity) -> Style {
    [CYAN, YELLOW, RED][severity as usize].bold()
}

pub fn of_outcome(outcome: Outcome) -> Style {
    [GREEN, RED, RED][outcome as usize].bold()
}

pub fn of_verdict(verdict: Verdict) -> Style {
    [GREEN, RED, YELLOW][verdict as usize]
}
