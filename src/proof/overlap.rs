//! What two globs both match, as a lazy union of globs.

use rustc_hash::FxHashSet;

use super::{Budget, Undecided};
use crate::robots::ANY;

/// Cheap walks are not worth a matcher call; a walk that has taken this many forks is.
const FORKS_BEFORE_PRUNING: usize = 32;

enum Task {
    /// Go on from these offsets in the globs, with this much output kept.
    Walk { at: (usize, usize), kept: usize },
    /// All walks from a fork are done; `reached` is the count of ends reached before them.
    Close { at: (usize, usize), reached: usize },
}

/// Yields the globs of an overlap, the most general first.
pub struct Overlaps<'a> {
    globs: (&'a [u8], &'a [u8]),
    tasks: Vec<Task>,
    output: Vec<u8>,
    /// Forks from which the rests of the globs share nothing.
    barren: FxHashSet<(usize, usize)>,
    reached: usize,
    forks: usize,
}

/// Whether the literal text at each end agrees, which two starred globs need to share a URL.
pub fn may_overlap(a: &[u8], b: &[u8]) -> bool {
    fn agree<'a>(pairs: impl Iterator<Item = (&'a u8, &'a u8)>) -> bool {
        pairs.take_while(|(a, b)| **a != ANY && **b != ANY).all(|(a, b)| a == b)
    }
    agree(a.iter().zip(b)) && agree(a.iter().rev().zip(b.iter().rev()))
}

impl<'a> Overlaps<'a> {
    pub fn new(a: &'a [u8], b: &'a [u8]) -> Self {
        let tasks = if may_overlap(a, b) { vec![Task::Walk { at: (0, 0), kept: 0 }] } else { Vec::new() };
        Self { globs: (a, b), tasks, output: Vec::new(), barren: FxHashSet::default(), reached: 0, forks: 0 }
    }

    /// The next glob. One is skipped if `doomed` holds for its beginning.
    pub fn next(&mut self, budget: &Budget, doomed: impl Fn(&[u8]) -> bool) -> Result<Option<&[u8]>, Undecided> {
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Close { at, reached } if reached == self.reached => drop(self.barren.insert(at)),
                Task::Close { .. } => {}
                Task::Walk { at, kept } => {
                    self.output.truncate(kept);
                    if self.walk(at, budget, &doomed)? {
                        self.reached += 1;
                        return Ok(Some(&self.output));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Follows one way through both globs, queueing the others. True if it reaches both ends.
    fn walk(
        &mut self,
        (mut i, mut j): (usize, usize),
        budget: &Budget,
        doomed: &impl Fn(&[u8]) -> bool,
    ) -> Result<bool, Undecided> {
        let (a, b) = self.globs;
        loop {
            budget.spend(4)?;
            // Where a star is the last of its glob, the other glob's rest is the whole answer.
            for (ending, other) in [(&a[i..], &b[j..]), (&b[j..], &a[i..])] {
                if ending == [ANY] {
                    let doubled = other.starts_with(&[ANY]) && self.output.ends_with(&[ANY]);
                    self.output.extend_from_slice(&other[usize::from(doubled)..]);
                    return Ok(true);
                }
            }
            let (emit, onward, other_way) = match (a.get(i), b.get(j)) {
                (None, None) => return Ok(true),
                (None, _) | (_, None) => return Ok(false),
                (Some(&ANY), Some(&ANY)) => {
                    if !self.output.ends_with(&[ANY]) {
                        self.output.push(ANY);
                    }
                    (None, (i + 1, j), Some((i, j + 1)))
                }
                // A star takes the literal facing it or, if its next literal agrees, ends.
                (Some(&ANY), Some(&byte)) => (Some(byte), (i, j + 1), (a[i + 1] == byte).then_some((i + 1, j))),
                (Some(&byte), Some(&ANY)) => (Some(byte), (i + 1, j), (b[j + 1] == byte).then_some((i, j + 1))),
                (Some(x), Some(y)) if x == y => (Some(*x), (i + 1, j + 1), None),
                _ => return Ok(false),
            };
            if let Some(other_way) = other_way {
                budget.spend(32)?;
                if self.barren.contains(&(i, j)) {
                    return Ok(false);
                }
                self.forks += 1;
                if self.forks > FORKS_BEFORE_PRUNING && doomed(&self.output) {
                    // What is doomed depends on the output so far, so the fork is not barren.
                    self.reached += 1;
                    return Ok(false);
                }
                self.tasks.push(Task::Close { at: (i, j), reached: self.reached });
                self.tasks.push(Task::Walk { at: other_way, kept: self.output.len() });
            }
            self.output.extend(emit);
            (i, j) = onward;
        }
    }
}
