//! Every pair of rules between which a verdict changes.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Budget, Probe, Search, Undecided, Witness, can_win, rivals};
use crate::crawler::View;
use crate::robots::{Access, Escapes, Glob, Matcher, Rule, RuleId, ShapeId};

/// The URLs that one rule wins in the old file and a rule of the other kind in the new.
#[derive(Clone, Debug)]
pub struct Flip {
    pub old: Option<RuleId>,
    pub new: Option<RuleId>,
    pub witness: Witness,
}

fn identity(rule: &Rule) -> (Access, u32, &Glob) {
    (rule.access, rule.octets, &rule.glob)
}

/// The rules of `matcher` that `other` lacks.
fn only_in(matcher: &Matcher, other: &Matcher) -> Vec<RuleId> {
    let others: FxHashSet<_> = other.rules().iter().map(identity).collect();
    (0..).zip(matcher.rules()).filter(|(_, rule)| !others.contains(&identity(rule))).map(|(id, _)| id).collect()
}

/// Remembers which rules of a matcher can win at all.
struct Contenders<'a> {
    matcher: &'a Matcher,
    known: FxHashMap<Option<RuleId>, bool>,
}

impl Contenders<'_> {
    fn includes(&mut self, rule: Option<RuleId>, budget: &Budget) -> bool {
        *self.known.entry(rule).or_insert_with(|| can_win(self.matcher, rule, budget))
    }
}

/// Rules that stand in both files cannot swap places, so each flip has a removed or an added rule.
pub fn flips(old: &Matcher, new: &Matcher, escapes: Escapes, budget: &Budget) -> Result<Vec<Flip>, Undecided> {
    budget.spend(16 * (old.rules().len() + new.rules().len()))?;
    let (removed, added) = (only_in(old, new), only_in(new, old));
    let mut sides = [old, new].map(|matcher| Contenders { matcher, known: FxHashMap::default() });
    let mut pairs = BTreeSet::new();
    for (side, edited, edited_opposite) in [(0, &removed, &added), (1, &added, &removed)] {
        let (own, opposite) = (sides[side].matcher, sides[1 - side].matcher);
        for &id in edited {
            if !sides[side].includes(Some(id), budget) {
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
                        && edited_opposite.binary_search(&rival).is_err()
                });
                if !hidden && !stronger_here && sides[1 - side].includes(rival, budget) {
                    budget.spend(256)?;
                    pairs.insert(if side == 0 { (Some(id), rival) } else { (rival, Some(id)) });
                }
            }
        }
    }
    let mut found = Vec::new();
    for (a, b) in pairs {
        let search = Search::new(escapes, budget).won_by(old, a).won_by(new, b);
        found.extend(search.find(|_| Probe::Found)?.map(|witness| Flip { old: a, new: b, witness }));
    }
    Ok(found)
}

/// Shares one computation among the crawlers that read the same rules on both sides.
#[derive(Default)]
pub struct Flips<'a> {
    known: FxHashMap<(ShapeId<'a>, ShapeId<'a>, Escapes), Rc<[Flip]>>,
}

impl<'a> Flips<'a> {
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
            None => flips(before, after, key.2, budget)?.into(),
        };
        self.known.insert(key, Rc::clone(&found));
        Ok(found)
    }
}
