//! The pairs of rules between which a verdict changes.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Budget, Probe, Search, Undecided, Witness, can_win, own_generic_urls, rivals};
use crate::crawler::View;
use crate::robots::{Access, Escapes, Glob, Matcher, Rule, RuleId, ShapeId};

/// What it costs to keep a pair and a flip, so that a budget bounds memory as well as time.
const STEPS_PER_PAIR: usize = 256;
const STEPS_PER_FLIP: usize = 4_000;

/// An old and a new winner; `None` is "no rule matches".
pub type Pair = (Option<RuleId>, Option<RuleId>);

/// The URLs that one rule wins in the old file and a rule of the other kind in the new.
#[derive(Clone, Debug)]
pub struct Flip {
    pub old: Option<RuleId>,
    pub new: Option<RuleId>,
    pub witness: Witness,
    /// Whether its old rule, and its new one, was edited and changes its own generic URL.
    pub is_whole: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Every pair, of which there can be quadratically many.
    Every,
    /// A rule that changes its own generic URL stands for all its pairs. There is a flip exactly if `Every` has one.
    Widest,
}

fn identity(rule: &Rule) -> (Access, u32, &Glob) {
    (rule.access, rule.octets, &rule.glob)
}

/// One file of the two.
struct Side<'a> {
    matcher: &'a Matcher,
    /// By rule: whether the other file lacks it.
    is_edited: Vec<bool>,
    /// By rule: whether its pairs are worth a look. Worked out on first use.
    contends: Vec<Option<bool>>,
}

impl<'a> Side<'a> {
    fn new(matcher: &'a Matcher, other: &Matcher) -> Self {
        let others: FxHashSet<_> = other.rules().iter().map(identity).collect();
        let is_edited = matcher.rules().iter().map(|rule| !others.contains(&identity(rule))).collect();
        Self { matcher, is_edited, contends: vec![None; matcher.rules().len() + 1] }
    }

    fn edited(&self) -> Vec<RuleId> {
        (0..).zip(&self.is_edited).filter_map(|(id, is_edited)| is_edited.then_some(id)).collect()
    }

    fn slot(&mut self, rule: Option<RuleId>) -> &mut Option<bool> {
        &mut self.contends[rule.map_or(0, |id| id as usize + 1)]
    }

    fn contends(&mut self, rule: Option<RuleId>, budget: &Budget) -> bool {
        let matcher = self.matcher;
        *self.slot(rule).get_or_insert_with(|| can_win(matcher, rule, budget))
    }
}

fn oriented(side: usize, own: RuleId, other: Option<RuleId>) -> Pair {
    if side == 0 { (Some(own), other) } else { (other, Some(own)) }
}

/// Rules that stand in both files cannot swap places, so each pair has a removed or an added rule.
fn contending_pairs(sides: &mut [Side<'_>; 2], budget: &Budget) -> Result<Vec<Pair>, Undecided> {
    let mut pairs = Vec::new();
    for side in [0, 1] {
        let (own, opposite) = (sides[side].matcher, sides[1 - side].matcher);
        for id in sides[side].edited() {
            if !sides[side].contends(Some(id), budget) {
                continue;
            }
            let rule = own.rule(id);
            // A rule of the opposite file that covers this one hides all weaker rivals.
            let covering = budget.winner(opposite, rule.glob.as_bytes());
            for rival in rivals(opposite, &rule.glob, rule.access.opposite(), budget)? {
                let hidden = covering.is_some_and(|covering| rival.is_none_or(|rival| covering < rival));
                // An unedited rival stands in this file too, so it must be the weaker.
                let stronger_here = rival.is_some_and(|rival| {
                    let other = opposite.rule(rival);
                    (other.rank().0, other.access) < (rule.rank().0, rule.access)
                        && !sides[1 - side].is_edited[rival as usize]
                });
                if !hidden && !stronger_here && sides[1 - side].contends(rival, budget) {
                    budget.spend(STEPS_PER_PAIR)?;
                    pairs.push(oriented(side, id, rival));
                }
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}

fn sides<'a>(old: &'a Matcher, new: &'a Matcher, budget: &Budget) -> Result<[Side<'a>; 2], Undecided> {
    budget.spend(16 * (old.rules().len() + new.rules().len()))?;
    Ok([Side::new(old, new), Side::new(new, old)])
}

/// The pairs that may be a flip. No other is.
pub fn candidates(old: &Matcher, new: &Matcher, budget: &Budget) -> Result<Vec<Pair>, Undecided> {
    contending_pairs(&mut sides(old, new, budget)?, budget)
}

pub fn flips(
    old: &Matcher,
    new: &Matcher,
    escapes: Escapes,
    depth: Depth,
    budget: &Budget,
) -> Result<Vec<Flip>, Undecided> {
    let confirm = |(a, b): Pair| {
        let Some(witness) = Search::new(escapes, budget).won_by(old, a).won_by(new, b).find(|_| Probe::Found)? else {
            return Ok(None);
        };
        budget.spend(STEPS_PER_FLIP).map(|()| Some(Flip { old: a, new: b, witness, is_whole: [false; 2] }))
    };
    let (mut sides, mut found) = (sides(old, new, budget)?, FxHashMap::default());
    for side in [0, 1].into_iter().filter(|_| depth == Depth::Widest) {
        let (own, opposite) = (sides[side].matcher, sides[1 - side].matcher);
        for id in sides[side].edited() {
            let Some(url) = own_generic_urls(&own.rule(id).glob).next() else { continue };
            let rival = budget.winner(opposite, &url);
            if opposite.access(rival) != own.rule(id).access
                && let Some(flip) = confirm(oriented(side, id, rival))?
            {
                found.entry((flip.old, flip.new)).or_insert(flip).is_whole[side] = true;
                *sides[side].slot(Some(id)) = Some(false);
            }
        }
    }
    let mut found: Vec<Flip> = found.into_values().collect();
    for pair in contending_pairs(&mut sides, budget)? {
        found.extend(confirm(pair)?);
    }
    found.sort_by_key(|flip| (flip.old, flip.new));
    Ok(found)
}

/// Shares one computation among the crawlers that read the same rules on both sides.
pub struct Flips<'a> {
    depth: Depth,
    known: FxHashMap<(ShapeId<'a>, ShapeId<'a>, Escapes), Rc<[Flip]>>,
}

impl<'a> Flips<'a> {
    pub fn new(depth: Depth) -> Self {
        Self { depth, known: FxHashMap::default() }
    }

    pub fn between(&mut self, old: &View<'a>, new: &View<'a>, budget: &Budget) -> Result<Rc<[Flip]>, Undecided> {
        let (before, after) = (old.matcher(), new.matcher());
        let key = (before.shape(), after.shape(), old.escapes());
        if let Some(known) = self.known.get(&key) {
            return Ok(Rc::clone(known));
        }
        // Spelling matters to a proof only where a rule holds an escape.
        let other = (key.0, key.1, if key.2 == Escapes::Kept { Escapes::Decoded } else { Escapes::Kept });
        let spelled_alike = |known: &&Rc<[Flip]>| {
            let has_escape =
                |matcher: &Matcher| matcher.rules().iter().any(|rule| rule.glob.as_bytes().contains(&b'%'));
            !has_escape(before) && !has_escape(after) && known.iter().all(|flip| !flip.witness.example.contains('%'))
        };
        let found = match self.known.get(&other).filter(spelled_alike) {
            Some(known) => Rc::clone(known),
            None => flips(before, after, key.2, self.depth, budget)?.into(),
        };
        self.known.insert(key, Rc::clone(&found));
        Ok(found)
    }
}
