//! Exact answers about all URLs. `docs/proofs.md` explains why a few generic URLs are enough.

mod diff;
mod example;
mod overlap;
mod search;

use std::cell::Cell;

pub use diff::{Depth, Flip, Flips, Pair, candidates, flips};
pub use search::{Probe, Search, Witness};

use crate::robots::{ANY, Access, Escapes, Glob, Matcher, RuleId};

/// `/` and the generic URLs of `/*` and `/*/*`: a verdict on any of them is one on "the site".
pub const THE_SITE: [&[u8]; 3] = [b"/", &[b'/', ANY], &[b'/', ANY, b'/', ANY]];

pub const MAX_STEPS: usize = 1_000_000_000;

/// A proof ran out of steps. This is never the same as "no such URL".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undecided;

/// The steps left for the proofs of one job. A step is about one byte compared.
pub struct Budget(Cell<usize>);

impl Default for Budget {
    fn default() -> Self {
        Self::new(MAX_STEPS)
    }
}

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    fn charge(&self, steps: usize) {
        self.0.set(self.0.get().saturating_sub(steps));
    }

    pub fn spend(&self, steps: usize) -> Result<(), Undecided> {
        self.charge(steps);
        if self.0.get() == 0 { Err(Undecided) } else { Ok(()) }
    }

    /// [`Matcher::winner_among`], paid for by the rules that it tries.
    pub fn winner_among(&self, matcher: &Matcher, path: &[u8], eligible: impl Fn(RuleId) -> bool) -> Option<RuleId> {
        let mut tried = 1;
        let winner = matcher.winner_among(path, |id| {
            tried += 1;
            eligible(id)
        });
        self.charge(tried * (path.len() + 16));
        winner
    }

    pub fn winner(&self, matcher: &Matcher, path: &[u8]) -> Option<RuleId> {
        self.winner_among(matcher, path, |_| true)
    }

    /// Whether a rule stronger than `rule` matches every path that begins with `start`.
    fn outranked(&self, matcher: &Matcher, rule: Option<RuleId>, start: &[u8]) -> bool {
        self.winner_among(matcher, start, |id| {
            rule.is_none_or(|rule| id < rule) && matcher.rule(id).glob.is_open_ended()
        })
        .is_some()
    }
}

/// A rule's glob; "no rule" is the weakest `Allow: /*`.
pub fn glob_of(matcher: &Matcher, rule: Option<RuleId>) -> Glob {
    rule.map_or_else(Glob::everything, |id| matcher.rule(id).glob.clone())
}

/// The rules that say `access` and may share a URL with `glob`, "no rule" among them.
pub fn rivals(
    matcher: &Matcher,
    glob: &Glob,
    access: Access,
    budget: &Budget,
) -> Result<Vec<Option<RuleId>>, Undecided> {
    let compatible = matcher.index().compatible(glob);
    budget.spend(4 * compatible.len())?;
    Ok(compatible.into_iter().map(Some).chain([None]).filter(|&rule| matcher.access(rule) == access).collect())
}

/// Whether `rule` wins one of its own generic URLs; one that does not wins no URL at all.
pub fn can_win(matcher: &Matcher, rule: Option<RuleId>, budget: &Budget) -> bool {
    own_generic_urls(&glob_of(matcher, rule)).any(|url| budget.winner(matcher, &url) == rule)
}

/// Every URL starts with `/`, so `*R` stands for `/*R`, and for `R` if that starts with `/`.
pub fn own_generic_urls(glob: &Glob) -> impl Iterator<Item = Vec<u8>> {
    let (first, second) = match glob.as_bytes() {
        starred @ [ANY, rest @ ..] => ([b"/", starred].concat(), rest.starts_with(b"/").then(|| rest.to_vec())),
        rooted => (rooted.to_vec(), None),
    };
    std::iter::once(first).chain(second)
}

/// A URL whose verdict changes if the lines for which `gone` holds are deleted along with `rule`.
pub fn depends_on(
    matcher: &Matcher,
    rule: RuleId,
    gone: impl Fn(u32) -> bool,
    escapes: Escapes,
    budget: &Budget,
) -> Result<bool, Undecided> {
    if !can_win(matcher, Some(rule), budget) {
        return Ok(false);
    }
    let own = matcher.rule(rule);
    let runner_up = |url: &[u8]| budget.winner_among(matcher, url, |id| !gone(matcher.rule(id).line));
    // Most rules matter on their own generic URL, which settles it without a search.
    for url in own_generic_urls(&own.glob) {
        if budget.winner(matcher, &url) == Some(rule) && matcher.access(runner_up(&url)) != own.access {
            return Ok(true);
        }
    }
    for heir in rivals(matcher, &own.glob, own.access.opposite(), budget)? {
        if heir.is_some_and(|heir| heir > rule) {
            let search = Search::new(escapes, budget).won_by(matcher, Some(rule)).within(glob_of(matcher, heir));
            if search.find(|url| Probe::from(runner_up(url) == heir))?.is_some() {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
