//! The one primitive: find a URL that matches all of a few globs and passes a test, or show that none does.

use smallvec::SmallVec;

use super::example::{self, Obstacle};
use super::overlap::{Overlaps, may_overlap};
use super::{Budget, Undecided, glob_of};
use crate::robots::request::ROBOTS_PATH;
use crate::robots::{ANY, Escapes, Glob, Matcher, RuleId};

/// Deeper narrowing than this is not met in real policies, and would exhaust the stack.
const MAX_NARROWING: usize = 200;

/// A test's answer for a generic URL, which holds for all the URLs that it stands for.
pub enum Probe<'a> {
    Found,
    Excluded,
    /// Only those URLs can pass that also match one of these globs.
    OnlyWithin(&'a [Glob]),
}

impl Probe<'_> {
    pub fn and(self, other: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Found) { other() } else { self }
    }
}

impl From<bool> for Probe<'_> {
    fn from(found: bool) -> Self {
        if found { Self::Found } else { Self::Excluded }
    }
}

#[derive(Clone, Debug)]
pub struct Witness {
    /// URLs of this shape pass, apart from those that other rules single out.
    pub region: Glob,
    /// One that does, confirmed by the matcher.
    pub example: String,
}

#[derive(Clone)]
pub struct Search<'a> {
    globs: SmallVec<[Glob; 3]>,
    winners: SmallVec<[(&'a Matcher, Option<RuleId>); 2]>,
    escapes: Escapes,
    budget: &'a Budget,
}

impl<'a> Search<'a> {
    pub fn new(escapes: Escapes, budget: &'a Budget) -> Self {
        Self { globs: SmallVec::new(), winners: SmallVec::new(), escapes, budget }
    }

    pub fn within(mut self, glob: Glob) -> Self {
        self.globs.push(glob);
        self
    }

    /// Keeps to the URLs that `rule` decides; `None` is "no rule matches".
    pub fn won_by(mut self, matcher: &'a Matcher, rule: Option<RuleId>) -> Self {
        self.winners.push((matcher, rule));
        if rule.is_some() { self.within(glob_of(matcher, rule)) } else { self }
    }

    /// `test` must answer for a generic URL as it would for any URL that fills its stars with fresh text.
    pub fn find<'t>(&self, test: impl Fn(&[u8]) -> Probe<'t>) -> Result<Option<Witness>, Undecided> {
        self.budget.spend(64)?;
        if let [a, b, ..] = self.globs.as_slice()
            && !may_overlap(a.as_bytes(), b.as_bytes())
        {
            return Ok(None);
        }
        self.narrow(&[b'/', ANY], &self.globs, &test, 0)
    }

    fn narrow<'t>(
        &self,
        region: &[u8],
        globs: &[Glob],
        test: &impl Fn(&[u8]) -> Probe<'t>,
        depth: usize,
    ) -> Result<Option<Witness>, Undecided> {
        if depth > MAX_NARROWING {
            return Err(Undecided);
        }
        let Some((glob, others)) = globs.split_first() else {
            return self.examine(region, test, depth);
        };
        if glob.matches(region) {
            return self.narrow(region, others, test, depth);
        }
        if !region.contains(&ANY) {
            return Ok(None);
        }
        let doomed =
            |start: &[u8]| self.winners.iter().any(|&(matcher, rule)| self.budget.outranked(matcher, rule, start));
        let mut overlaps = Overlaps::new(region, glob.as_bytes());
        while let Some(overlap) = overlaps.next(self.budget, doomed)? {
            if let Some(witness) = self.narrow(overlap, others, test, depth)? {
                return Ok(Some(witness));
            }
        }
        Ok(None)
    }

    fn probe<'t>(&self, url: &[u8], test: &impl Fn(&[u8]) -> Probe<'t>) -> Probe<'t> {
        let wins = |&(matcher, rule): &(&Matcher, Option<RuleId>)| self.budget.winner(matcher, url) == rule;
        if url != ROBOTS_PATH && self.winners.iter().all(wins) { test(url) } else { Probe::Excluded }
    }

    fn examine<'t>(
        &self,
        region: &[u8],
        test: &impl Fn(&[u8]) -> Probe<'t>,
        depth: usize,
    ) -> Result<Option<Witness>, Undecided> {
        self.budget.spend(region.len() + 32)?;
        let in_query: Vec<Glob>;
        let parts = match self.probe(region, test) {
            Probe::Excluded => return Ok(None),
            Probe::OnlyWithin(parts) => parts,
            Probe::Found => match example::obstacle(region, self.escapes) {
                Some(Obstacle::NeverRequested) => return Ok(None),
                Some(Obstacle::OnlyInQuery(parts)) => {
                    in_query = parts;
                    &in_query
                }
                None => {
                    let passes = |url: &[u8]| matches!(self.probe(url, test), Probe::Found);
                    let example = example::natural(region, self.escapes, passes).ok_or(Undecided)?;
                    return Ok(Some(Witness { region: Glob::new(region), example }));
                }
            },
        };
        for part in parts {
            if let Some(witness) = self.narrow(region, std::slice::from_ref(part), test, depth + 1)? {
                return Ok(Some(witness));
            }
        }
        Ok(None)
    }
}
