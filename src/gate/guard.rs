//! The regression guard: which changes are denied, and not accepted.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::Claims;
use super::lists::Listed;
use super::{accept, crawlers_for};
use crate::compare::{Cohort, Comparison, Summary, changed_records, cohorts, summarise};
use crate::crawler::{Route, View};
use crate::outcome;
use crate::policy::{ChangeRule, Demands};
use crate::problem::{Problem, Result, Severity};
use crate::proof::{Budget, Depth, Flip, Pair, Probe, Search, THE_SITE, Undecided, candidates};
use crate::robots::{Access, Glob, GlobIndex, Robots};
use crate::source::{Document, managed};

/// Why a change is denied.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Reason {
    SearchLosesSite,
    AiGainsSite,
    NamedAiGains,
    /// A position in `changes.deny`.
    Listed(usize),
}

/// All that decides whether a change is denied for a crawler.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Terms {
    reasons: Vec<Reason>,
    accepts: Vec<usize>,
    entries: Vec<usize>,
}

struct Guard<'a> {
    demands: &'a Demands,
    claims: &'a Claims<'a>,
    listed: &'a Listed,
    files: [&'a Robots; 2],
    digest: String,
    budget: &'a Budget,
}

pub fn judge(
    demands: &Demands,
    old: &Arc<Document>,
    new: &Arc<Document>,
    listed: &Listed,
    depth: Depth,
    report: &mut outcome::Target,
) -> Result<()> {
    let (budget, everyone) = (Budget::default(), crawlers_for(demands, &[&old.robots, &new.robots]));
    if let Some(fetched) = &old.fetched {
        report.notices.extend(fetched.describe());
        report.warn_of_wrong_kind(old);
    }

    // A deploy does not remove a CDN's managed block, so it is left out of a live base, and shown only as drift.
    let has_block = |document: &Document| !managed::blocks(&document.robots).is_empty();
    let own = (old.fetched.is_some() && has_block(old) && !has_block(new)).then(|| Document {
        robots: managed::without_blocks(&old.robots),
        exists: true,
        fetched: None,
    });
    let base = own.as_ref().unwrap_or(old);
    let guarded = cohorts(&base.robots, &new.robots, &everyone, &budget)?;
    let mut comparison = Comparison::new(old, new, &guarded, depth, None)?;
    if let Some(own) = &own {
        comparison.records = changed_records(&own.robots, &new.robots);
    }

    let claims = Claims::new(&demands.expectations);
    let guard = Guard {
        demands,
        claims: &claims,
        listed,
        files: [&base.robots, &new.robots],
        digest: base.digest(),
        budget: &budget,
    };
    let mut denied = guard.denials(&guarded)?;
    denied.sort_by_key(|(reason, _)| *reason);

    let pairs: FxHashSet<_> =
        denied.iter().flat_map(|(_, cohort)| cohort.flips.iter().map(|flip| cohort.lines(flip))).collect();
    for change in &mut comparison.changes {
        change.denied = pairs.contains(&(
            change.old_rule.as_ref().map(|rule| rule.line),
            change.new_rule.as_ref().map(|rule| rule.line),
        ));
    }
    // One entry covers every denied change in a direction, so that it is pasted once.
    let entries = [Access::Allowed, Access::Blocked].map(|to| {
        let alike = denied.iter().filter(|(reason, _)| guard.direction(*reason) == to);
        let crawlers = alike.flat_map(|(_, cohort)| &cohort.members).map(|(view, _)| view.crawler);
        accept::entry_for(crawlers.collect(), to, &guard.digest)
    });
    let cited = |failure: &Arc<Problem>| Some(((Arc::as_ptr(failure.file()?), failure.line()?), Arc::clone(failure)));
    let by_expectation: FxHashMap<_, _> =
        report.failures.iter().filter(|failure| failure.code == "expectation").filter_map(cited).collect();
    let (mut problems, mut by_denial) = (Vec::new(), FxHashMap::default());
    for alike in denied.chunk_by(|a, b| a.0 == b.0) {
        let cohorts: Vec<Cohort<'_>> = alike.iter().map(|(_, cohort)| cohort.clone()).collect();
        let (summaries, _) = summarise(&cohorts, &comparison.lines);
        for summary in &summaries {
            // One cause is one message: a failed expectation, or a denial in this direction, may already point at this line.
            let place = &summary.causes[0].place;
            let line = (Arc::as_ptr(&place.file), place.line_number());
            let known = by_expectation.get(&line).cloned().unwrap_or_else(|| {
                Arc::clone(by_denial.entry((line, summary.to)).or_insert_with(|| {
                    let problem = Arc::new(guard.explain(alike[0].0, summary, &entries[summary.to as usize]));
                    report.failures.push(Arc::clone(&problem));
                    problem
                }))
            });
            problems.push(known);
        }
    }
    let mut seen = FxHashSet::default();
    problems.retain(|problem| seen.insert(Arc::as_ptr(problem)));
    report.cases.push(outcome::Case::new("no denied change since the base", problems));
    report.comparison = Some(comparison);
    Ok(())
}

impl Guard<'_> {
    fn terms(&self, old: &View<'_>, new: &View<'_>) -> Terms {
        let crawler = old.crawler;
        let selecting = |rules: &[Arc<ChangeRule>]| {
            (0..rules.len()).filter(|&rule| rules[rule].bots.selects(crawler, &self.files)).collect::<Vec<_>>()
        };
        let is_search =
            crawler.entry().is_some_and(|entry| entry.major && matches!(entry.category, "search" | "ai-search"));
        let is_ai = crawler.entry().is_some_and(|entry| entry.is_ai() && !entry.is_retired());
        let is_named = old.route == Route::Own || new.route == Route::Own;
        let defaults = [
            (is_search, Reason::SearchLosesSite),
            (is_ai, Reason::AiGainsSite),
            (is_ai && is_named, Reason::NamedAiGains),
        ];
        let listed = selecting(&self.demands.deny).into_iter().map(Reason::Listed);
        let reasons: Vec<Reason> =
            defaults.into_iter().filter_map(|(applies, reason)| applies.then_some(reason)).chain(listed).collect();
        if reasons.is_empty() {
            return Terms { reasons, accepts: Vec::new(), entries: Vec::new() };
        }
        let mut accepts = selecting(&self.demands.accept);
        accepts.retain(|&rule| self.demands.accept[rule].base.as_ref().is_none_or(|base| *base == self.digest));
        Terms { reasons, accepts, entries: self.claims.entries_for(crawler, &self.files) }
    }

    /// The flips that are denied and not accepted, each with a witness that nothing covers.
    fn denials<'c>(&self, cohorts: &[Cohort<'c>]) -> Result<Vec<(Reason, Cohort<'c>)>, Undecided> {
        let mut denied = Vec::new();
        for cohort in cohorts {
            let mut parts: Vec<(Terms, Cohort<'c>)> = Vec::new();
            let mut positions = FxHashMap::default();
            for (old, new) in &cohort.members {
                let terms = self.terms(old, new);
                let position = *positions.entry(terms.clone()).or_insert(parts.len());
                parts.extend(
                    (position == parts.len())
                        .then(|| (terms, Cohort { members: Vec::new(), flips: cohort.flips.clone() })),
                );
                parts[position].1.members.push((*old, *new));
            }
            for (terms, part) in parts {
                let mut taken = FxHashSet::default();
                for &reason in &terms.reasons {
                    let mut pairs = self.pairs(&part, reason)?;
                    pairs.retain(|pair| !taken.contains(pair));
                    let uncovered = self.uncovered(&part, &pairs, reason, &terms)?;
                    taken.extend(uncovered.iter().map(|flip| (flip.old, flip.new)));
                    // Gaining the site says all that there is to say.
                    let ends_it = reason == Reason::AiGainsSite
                        && !uncovered.is_empty()
                        && terms.reasons.last() == Some(&Reason::NamedAiGains);
                    denied.extend(
                        (!uncovered.is_empty())
                            .then(|| (reason, Cohort { members: part.members.clone(), flips: uncovered.into() })),
                    );
                    if ends_it {
                        break;
                    }
                }
            }
        }
        Ok(denied)
    }

    fn direction(&self, reason: Reason) -> Access {
        match reason {
            Reason::SearchLosesSite => Access::Blocked,
            Reason::AiGainsSite | Reason::NamedAiGains => Access::Allowed,
            Reason::Listed(rule) => self.demands.deny[rule].newly,
        }
    }

    /// The pairs of winners that `reason` may deny.
    fn pairs(&self, cohort: &Cohort<'_>, reason: Reason) -> Result<Vec<Pair>, Undecided> {
        let (old, new, newly) = (cohort.before().matcher(), cohort.after().matcher(), self.direction(reason));
        let mut pairs = match reason {
            _ if cohort.flips.iter().all(|flip| cohort.to(flip) != newly) => Vec::new(),
            Reason::SearchLosesSite | Reason::AiGainsSite => {
                THE_SITE.map(|url| (old.winner(url), new.winner(url))).into()
            }
            Reason::NamedAiGains | Reason::Listed(_) => candidates(old, new, self.budget)?,
        };
        pairs.retain(|&(before, after)| old.access(before) != newly && new.access(after) == newly);
        pairs.sort_unstable();
        pairs.dedup();
        Ok(pairs)
    }

    fn uncovered(
        &self,
        cohort: &Cohort<'_>,
        pairs: &[Pair],
        reason: Reason,
        terms: &Terms,
    ) -> Result<Vec<Flip>, Undecided> {
        let (before, after, escapes, newly) =
            (cohort.before().matcher(), cohort.after().matcher(), cohort.before().escapes(), self.direction(reason));
        let within = if let Reason::Listed(rule) = reason {
            self.demands.deny[rule].globs(escapes)
        } else {
            vec![Glob::everything()]
        };
        let accepts = terms.accepts.iter().map(|&rule| &self.demands.accept[rule]).filter(|rule| rule.newly == newly);
        let accepted: GlobIndex = accepts.flat_map(|rule| rule.globs(escapes)).collect();
        let scope = self.claims.scope(terms.entries.clone(), escapes);
        let is_demanded = |url: &[u8]| {
            let claimed = scope
                .matching(url)
                .map(|id| scope.claim(id))
                .filter(|claim| claim.access == newly)
                .map(|claim| claim.entry);
            claimed.chain(self.listed.entries(&scope, url, newly)).any(|entry| scope.excepts(entry).globs().is_empty())
        };
        let is_uncovered = |url: &[u8]| Probe::from(!accepted.any_matches(url) && !is_demanded(url));

        let mut found = Vec::new();
        for &(old, new) in pairs {
            let search = Search::new(escapes, self.budget).won_by(before, old).won_by(after, new);
            let witness = within
                .iter()
                .find_map(|glob| search.clone().within(glob.clone()).find(is_uncovered).transpose())
                .transpose()?;
            found.extend(witness.map(|witness| Flip { old, new, witness, is_whole: [false; 2] }));
        }
        Ok(found)
    }

    fn explain(&self, reason: Reason, summary: &Summary, entry: &str) -> Problem {
        let problem = summary.to_problem(Severity::Error, "regression");
        let problem = match reason {
            Reason::SearchLosesSite => problem.note("the guard denies that a major search crawler loses the site"),
            Reason::AiGainsSite => problem.note("the guard denies that an AI crawler gains the site"),
            Reason::NamedAiGains => {
                problem.note("the guard denies that an AI crawler with a group of its own gains any URL")
            }
            Reason::Listed(rule) => problem.label(&self.demands.deny[rule].place, "denied here"),
        };
        problem.help(format!("if this is meant, accept this one change in the policy:\n{entry}"))
    }
}
