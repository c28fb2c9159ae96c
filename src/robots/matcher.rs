//! Picks the rule that decides a path.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::request::ROBOTS_PATH;
use super::{Access, Glob, GlobIndex, Rule};

/// A rule's rank in its matcher: the lower id wins.
pub type RuleId = u32;

/// The ranked rules of one set of groups.
pub struct Matcher {
    rules: Vec<Rule>,
    index: Arc<GlobIndex>,
}

/// Equal for matchers of one file that give the same [`RuleId`] for every path.
#[derive(Clone, Copy)]
pub struct ShapeId<'a>(&'a GlobIndex);

impl PartialEq for ShapeId<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for ShapeId<'_> {}

impl Hash for ShapeId<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

/// The indexes built for one file. Groups and dialects that rank the same rules alike share one.
#[derive(Default)]
pub(super) struct Shapes(Mutex<FxHashMap<Shape, Arc<GlobIndex>>>);

type Shape = Vec<(Access, Glob)>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decision {
    pub winner: Option<RuleId>,
    /// The best matching rule of the other kind.
    pub beaten: Option<RuleId>,
}

impl Matcher {
    pub(super) fn new(mut rules: Vec<Rule>, shapes: &Shapes) -> Self {
        rules.sort_by_key(Rule::rank);
        let mut seen = FxHashSet::with_capacity_and_hasher(rules.len(), Default::default());
        rules.retain(|rule| seen.insert((rule.access, rule.glob.clone())));
        let shape: Shape = rules.iter().map(|rule| (rule.access, rule.glob.clone())).collect();
        let mut shapes = shapes.0.lock().unwrap_or_else(PoisonError::into_inner);
        let index = shapes
            .entry(shape)
            .or_insert_with(|| Arc::new(GlobIndex::new(rules.iter().map(|rule| rule.glob.clone()).collect())));
        Self { index: Arc::clone(index), rules }
    }

    /// What a crawler with no group reads.
    pub fn empty() -> &'static Self {
        static EMPTY: LazyLock<Matcher> = LazyLock::new(|| Matcher::new(Vec::new(), &Shapes::default()));
        &EMPTY
    }

    /// Strongest first. Of rules that are alike, only the strongest is kept.
    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    pub fn rule(&self, id: RuleId) -> &Rule {
        &self.rules[id as usize]
    }

    pub fn index(&self) -> &GlobIndex {
        &self.index
    }

    pub fn shape(&self) -> ShapeId<'_> {
        ShapeId(&self.index)
    }

    /// What `winner` says; with no rule, a URL is allowed.
    pub fn access(&self, winner: Option<RuleId>) -> Access {
        winner.map_or(Access::Allowed, |id| self.rule(id).access)
    }

    pub fn winner(&self, path: &[u8]) -> Option<RuleId> {
        self.winner_among(path, |_| true)
    }

    /// The strongest matching rule that `eligible` admits.
    #[inline]
    pub fn winner_among(&self, path: &[u8], mut eligible: impl FnMut(RuleId) -> bool) -> Option<RuleId> {
        if path == ROBOTS_PATH {
            return None;
        }
        let mut best = RuleId::MAX;
        self.index.candidates(path, |id, certain| {
            if id < best && eligible(id) && (certain || self.index.glob(id).matches(path)) {
                best = id;
            }
        });
        (best != RuleId::MAX).then_some(best)
    }

    pub fn decide(&self, path: &[u8]) -> Decision {
        let winner = self.winner(path);
        let beaten = winner.and_then(|_| self.winner_among(path, |id| self.rule(id).access != self.access(winner)));
        Decision { winner, beaten }
    }
}
