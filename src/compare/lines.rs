//! The text diff beside the verdict diff.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Serialize;
use similar::{Algorithm, DiffOp, DiffTag};

use crate::robots::{READ_LIMIT, Robots};
use crate::text::line_spans;

const CONTEXT_LINES: usize = 2;
const SMALL_EDIT_LINES: usize = 3;

/// Crawlers read only half of this, and a longer text diff takes seconds.
const COMPARED_BYTES: usize = 2 * READ_LIMIT;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Hunk,
    Kept,
    Removed,
    Added,
}

impl Mark {
    pub fn sign(self) -> &'static str {
        ["", " ", "-", "+"][self as usize]
    }
}

/// Compares lines without their line ends.
pub struct LineDiff {
    operations: Vec<DiffOp>,
}

fn lines(robots: &Robots) -> impl Iterator<Item = &[u8]> {
    line_spans(robots.bytes()).take_while(|span| span.start < COMPARED_BYTES).map(|span| robots.slice(span))
}

impl LineDiff {
    pub fn new(old: &Robots, new: &Robots) -> Self {
        let mut numbers = FxHashMap::default();
        let [old, new]: [Vec<usize>; 2] = [old, new].map(|robots| {
            let numbered = lines(robots).map(|line| {
                let next = numbers.len();
                *numbers.entry(line).or_insert(next)
            });
            numbered.collect()
        });
        Self { operations: similar::capture_diff_slices(Algorithm::Myers, &old, &new) }
    }

    pub fn is_empty(&self) -> bool {
        self.edits().next().is_none()
    }

    pub fn edits(&self) -> impl Iterator<Item = &DiffOp> {
        self.operations.iter().filter(|operation| operation.tag() != DiffTag::Equal)
    }

    /// If a line of the new file (or of the old) was edited, the lines that may be its other form.
    pub fn edit_of(&self, line: u32, is_new: bool) -> Option<Range<u32>> {
        let sides = |operation: &DiffOp| {
            if is_new {
                (operation.new_range(), operation.old_range())
            } else {
                (operation.old_range(), operation.new_range())
            }
        };
        let index = line as usize - 1;
        let operation =
            self.operations[self.operations.partition_point(|operation| sides(operation).0.end <= index)..].first()?;
        let (own, other) = sides(operation);
        let (skipped, length) = match (own.len(), other.len()) {
            (a, b) if a.max(b) > SMALL_EDIT_LINES => (0, 0),
            (a, b) if a == b => (index.saturating_sub(own.start), 1),
            (_, b) => (0, b),
        };
        let first = (other.start + skipped) as u32 + 1;
        (operation.tag() != DiffTag::Equal).then(|| first..first + length as u32)
    }

    /// The rows of a unified diff.
    pub fn rows<'a>(&self, old: &'a Robots, new: &'a Robots) -> impl Iterator<Item = (Mark, String)> + use<'a> {
        let text = |robots: &Robots, index: usize| {
            String::from_utf8_lossy(robots.slice(robots.text().line_span(index as u32 + 1))).into_owned()
        };
        similar::group_diff_ops(self.operations.clone(), CONTEXT_LINES).into_iter().flat_map(move |hunk| {
            let header = (Mark::Hunk, similar::udiff::UnifiedHunkHeader::new(&hunk).to_string());
            let body = hunk.into_iter().flat_map(move |operation| {
                let is_kept = operation.tag() == DiffTag::Equal;
                let before = operation
                    .old_range()
                    .map(move |index| (if is_kept { Mark::Kept } else { Mark::Removed }, text(old, index)));
                before.chain(
                    operation.new_range().filter(move |_| !is_kept).map(move |index| (Mark::Added, text(new, index))),
                )
            });
            std::iter::once(header).chain(body)
        })
    }
}
