//! Finds the rules that one crawler needs, by answering one counterexample after another.

use std::collections::BTreeSet;

use crate::crawler::{Crawler, View};
use crate::gate::claims::Scope;
use crate::proof::{self, Budget, Search, Undecided};
use crate::robots::{Access, Glob, Key, Matcher, Robots, Rule};

const MAX_ATTEMPTS: usize = 12;

/// Trying each added rule for need costs a proof apiece.
const MOST_RULES_TO_PRUNE: usize = 40;

/// A change to the rule lines that one crawler reads.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rewrite {
    pub dropped: BTreeSet<u32>,
    pub added: Vec<String>,
}

impl Rewrite {
    pub fn is_empty(&self) -> bool {
        self.dropped.is_empty() && self.added.is_empty()
    }
}

pub struct Goal<'a> {
    /// The verdicts to keep.
    pub original: &'a Matcher,
    pub demanded: Scope<'a>,
    /// The claims under which a verdict may move.
    pub permitted: Scope<'a>,
    pub budget: &'a Budget,
}

/// URLs that have the wrong verdict.
struct Fault {
    wanted: Access,
    culprit: Option<Rule>,
    /// Whether the culprit has no business there at all.
    may_drop: bool,
    /// Globs for a rule that would mend it, the widest first.
    remedies: Vec<Glob>,
}

impl Goal<'_> {
    fn faults(&self, matcher: &Matcher) -> Result<Vec<Fault>, Undecided> {
        let (scope, budget) = (&self.demanded, self.budget);
        let mut faults = Vec::new();
        for violation in scope.violations(matcher, |_, _| false, budget)? {
            let (claim, glob, culprit) = (
                scope.claim(violation.claim),
                scope.glob(violation.claim),
                violation.rule.map(|id| matcher.rule(id).clone()),
            );
            let may_drop =
                culprit.as_ref().is_some_and(|rule| proof::own_generic_urls(&rule.glob).all(|url| glob.matches(&url)));
            faults.push(Fault {
                wanted: claim.access,
                culprit,
                may_drop,
                remedies: vec![glob.clone(), violation.witness.region],
            });
        }
        for (old, new) in proof::candidates(self.original, matcher, budget)? {
            let search = Search::new(scope.escapes, budget).won_by(self.original, old).won_by(matcher, new);
            if let Some(stray) = search.find(|url| self.permitted.leaves_open(url, matcher.access(new)))? {
                let culprit = new.map(|id| matcher.rule(id).clone());
                let may_drop = culprit.as_ref().is_some_and(|rule| {
                    !self.original.rules().iter().any(|known| known.access == rule.access && known.glob == rule.glob)
                });
                faults.push(Fault {
                    wanted: self.original.access(old),
                    culprit,
                    may_drop,
                    remedies: vec![stray.region],
                });
            }
        }
        Ok(faults)
    }

    /// `None` if no rules were found that meet the goal.
    pub fn rewrite(&self, view: &View<'_>) -> Result<Option<Rewrite>, Undecided> {
        let mut rewrite = Rewrite::default();
        let lines: Vec<u32> = view.groups().flat_map(|group| group.rule_lines.iter().copied()).collect();
        let mut faults = self.faults(view.matcher())?;
        let mut trial_lines: Option<Vec<u32>> = None;
        for _ in 0..MAX_ATTEMPTS {
            if faults.is_empty() {
                return self.prune(view, &lines, rewrite).map(Some);
            }
            let tried: BTreeSet<String> = rewrite.added.iter().cloned().collect();
            let mut fresh = BTreeSet::new();
            for fault in faults {
                // A trial's first line is its `User-agent`; its added rules follow the kept ones.
                let line = fault.culprit.as_ref().and_then(|rule| {
                    trial_lines.as_ref().map_or(Some(rule.line), |kept| kept.get(rule.line as usize - 2).copied())
                });
                match line.filter(|_| fault.may_drop) {
                    Some(line) => drop(rewrite.dropped.insert(line)),
                    None => {
                        let Some(rule) = remedies(&fault).find(|rule| !tried.contains(rule)) else { return Ok(None) };
                        rewrite.added.extend(fresh.insert(rule.clone()).then_some(rule));
                    }
                }
            }
            trial_lines = Some(lines.iter().copied().filter(|line| !rewrite.dropped.contains(line)).collect());
            faults = self.try_out(view, &lines, &rewrite)?;
        }
        Ok(None)
    }

    fn try_out(&self, view: &View<'_>, lines: &[u32], rewrite: &Rewrite) -> Result<Vec<Fault>, Undecided> {
        let mut text = b"User-agent: *\n".to_vec();
        let kept =
            lines.iter().filter(|line| !rewrite.dropped.contains(line)).filter_map(|&line| view.robots.line(line));
        for rule in kept.map(|line| view.robots.slice(line.span)).chain(rewrite.added.iter().map(String::as_bytes)) {
            text.extend_from_slice(rule);
            text.push(b'\n');
        }
        self.budget.spend(8 * text.len())?;
        let (trial, mut anyone) = (Robots::parse("", text), Crawler::named("*"));
        anyone.dialect = view.crawler.dialect;
        self.faults(View::new(&trial, &anyone).matcher())
    }

    /// Takes out the added rules that later ones made needless.
    fn prune(&self, view: &View<'_>, lines: &[u32], mut rewrite: Rewrite) -> Result<Rewrite, Undecided> {
        let blocks = rewrite.added.iter().any(|rule| rule.starts_with("Disallow"));
        // To Yandex an empty `Disallow:` allows everything.
        rewrite.dropped.extend(
            lines.iter().filter(|&&line| blocks && view.robots.line(line).is_some_and(|line| line.value.is_empty())),
        );
        if rewrite.added.len() + rewrite.dropped.len() > 1 && rewrite.added.len() <= MOST_RULES_TO_PRUNE {
            for position in (0..rewrite.added.len()).rev() {
                let mut without = rewrite.clone();
                without.added.remove(position);
                if self.try_out(view, lines, &without)?.is_empty() {
                    rewrite = without;
                }
            }
        }
        Ok(rewrite)
    }
}

/// Rule lines to try in turn. Final stars change nothing but a rule's length.
fn remedies(fault: &Fault) -> impl Iterator<Item = String> + '_ {
    let to_beat =
        fault.culprit.as_ref().map_or(0, |rule| rule.octets as usize + usize::from(fault.wanted == Access::Blocked));
    let values = fault.remedies.iter().map(Glob::to_rule_value).filter(move |value| value.len() >= to_beat);
    let narrowest = fault.remedies.last().filter(|glob| glob.is_open_ended());
    let padded = narrowest.map(|glob| format!("{:*<to_beat$}", glob.to_rule_value(), to_beat = to_beat.min(1024)));
    values.chain(padded).map(|value| format!("{}: {value}", Key::Rule(fault.wanted).name()))
}
