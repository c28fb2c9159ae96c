//! Which edited line a change is put down to, and what happened to it.

use std::ops::Range;

use super::{Cohort, LineDiff};
use crate::crawler::{Route, View};
use crate::problem::Place;
use crate::proof::Flip;
use crate::robots::{Access, Key, Matcher, Robots};
use crate::words::quote;

/// A line responsible for a change.
#[derive(Clone, Debug)]
pub struct Cause {
    pub place: Place,
    pub is_in_new: bool,
    /// What happened to it, such as "was added".
    pub event: String,
}

impl Cause {
    pub fn describe(&self) -> String {
        let side = if self.is_in_new { "" } else { "old " };
        format!(
            "{side}line {}: {} {}",
            self.place.line_number(),
            quote(self.place.span.of(self.place.file.bytes())),
            self.event
        )
    }
}

/// The edit that a flip is put down to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Blame {
    Regrouped,
    NewLine(u32),
    OldLine(u32),
}

pub fn blame(cohort: &Cohort<'_>, flip: &Flip, diff: &LineDiff) -> Blame {
    let (old, new) = (cohort.before().matcher(), cohort.after().matcher());
    let was_there = |id: u32| {
        let rule = new.rule(id);
        old.index()
            .matching(rule.glob.as_bytes())
            .iter()
            .map(|&other| old.rule(other))
            .any(|other| (other.access, other.octets, &other.glob) == (rule.access, rule.octets, &rule.glob))
    };
    let octets = |matcher: &Matcher, rule: Option<u32>| rule.map(|id| matcher.rule(id).octets);
    match cohort.lines(flip) {
        _ if cohort.is_regrouped() => Blame::Regrouped,
        (None, Some(line)) => Blame::NewLine(line),
        // A shorter `Allow` opens nothing by itself.
        (Some(old_line), Some(_))
            if cohort.to(flip) == Access::Allowed && octets(old, flip.old) > octets(new, flip.new) =>
        {
            Blame::OldLine(old_line)
        }
        (Some(old_line), Some(line))
            if !flip.new.is_some_and(was_there)
                && (diff.edit_of(line, true).is_some() || diff.edit_of(old_line, false).is_none()) =>
        {
            Blame::NewLine(line)
        }
        (line, _) => Blame::OldLine(line.unwrap_or_default()),
    }
}

pub fn rule_cause(own: &Robots, other: &Robots, line: u32, is_in_new: bool, diff: &LineDiff) -> Cause {
    let value = |robots: &Robots, line: u32| {
        let line = robots.line(line).filter(|line| matches!(line.lenient, Some(Key::Rule(_))))?;
        Some(String::from_utf8_lossy(robots.slice(line.value)).chars().take(200).collect::<String>())
    };
    // An unrelated rule that took the same place is no edit of this one.
    let is_akin = |counterpart: &u32| {
        let values = value(own, line).zip(value(other, *counterpart));
        values.is_some_and(|(a, b)| {
            a.starts_with(&b) || b.starts_with(&a) || strsim::normalized_levenshtein(&a, &b) > 0.6
        })
    };
    let only_akin = |lines: Range<u32>| {
        let mut akin = lines.filter(is_akin);
        akin.next().filter(|_| akin.next().is_none())
    };
    let event = match (diff.edit_of(line, is_in_new).map(only_akin), is_in_new) {
        (Some(Some(was)), true) => format!("(was {})", quote(&*other.line_text(was))),
        (Some(Some(now)), false) => format!("became {} (line {now})", quote(&*other.line_text(now))),
        (Some(None), true) => "was added".to_owned(),
        (Some(None), false) => "was removed".to_owned(),
        (None, true) => "now applies, as the lines around it changed".to_owned(),
        (None, false) => "no longer applies, as the lines around it changed".to_owned(),
    };
    Cause { place: Place::line(own, line), is_in_new, event }
}

pub fn group_cause(old: &View<'_>, new: &View<'_>, lines: (Option<u32>, Option<u32>)) -> Cause {
    let is_in_new = new.route == Route::Own || (new.route == Route::Fallback && old.route != Route::Own);
    let (view, other) = if is_in_new { (new, old) } else { (old, new) };
    let consequence = match lines {
        (Some(line), _)
            if is_in_new
                && old.matcher().rules().iter().any(|rule| rule.line == line && rule.access == Access::Blocked) =>
        {
            format!(
                "so {} in the {} group no longer applies",
                quote(&*old.robots.line_text(line)),
                other.group_token().unwrap_or_default()
            )
        }
        (_, Some(line)) if is_in_new => format!("with {} (line {line})", quote(&*new.robots.line_text(line))),
        _ => other
            .group_token()
            .map_or("so no group applies".to_owned(), |token| format!("so the {token} group applies")),
    };
    let event = format!("{}, {consequence}", if is_in_new { "is new" } else { "is gone" });
    Cause { place: Place::line(view.robots, view.agent_line.unwrap_or_default()), is_in_new, event }
}
