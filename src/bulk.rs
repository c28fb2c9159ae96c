//! Judges a batch of URLs for `test`. Crawlers that read the same rules share each lookup.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::crawler::View;
use crate::matrix::{Hits, Origins};
use crate::problem::{Place, Problem};
use crate::report::rows::Rows;
use crate::robots::request::Request;
use crate::robots::{Access, Decision, RuleId};
use crate::source::list::Batch;
use crate::words::{agree, count, crawler_name, thousands};

pub struct Bulk<'a> {
    views: &'a [View<'a>],
    formats: &'a [Rows<'a>],
    /// One view for each distinct set of rules, and for each of `views` a position there.
    lookups: Vec<View<'a>>,
    lookup_of: Vec<usize>,
    keeps_examples: bool,
}

#[derive(Default)]
pub struct Tally {
    pub urls: usize,
    pub origins: Origins,
    /// For each lookup, how many URLs it blocks.
    blocked: Vec<usize>,
    examples: BTreeMap<(usize, RuleId), Hits>,
}

pub struct Judged {
    /// The rows in each format, up to any bad one.
    pub texts: Vec<String>,
    pub tally: Tally,
    pub error: Option<Problem>,
}

impl Tally {
    pub fn absorb(&mut self, later: Self) {
        self.urls += later.urls;
        self.origins.absorb(&later.origins);
        self.blocked.resize(later.blocked.len(), 0);
        self.blocked.iter_mut().zip(later.blocked).for_each(|(sum, more)| *sum += more);
        later.examples.into_iter().for_each(|(key, hits)| self.examples.entry(key).or_default().absorb(hits));
    }

    pub fn has_blocked(&self) -> bool {
        self.blocked.iter().any(|&urls| urls > 0)
    }
}

impl<'a> Bulk<'a> {
    /// Examples are for formats that do not stream, and so show only some of the rows.
    pub fn new(views: &'a [View<'a>], formats: &'a [Rows<'a>], keeps_examples: bool) -> Self {
        let (mut lookups, mut positions) = (Vec::new(), FxHashMap::default());
        let position = |view: &View<'a>| {
            *positions.entry((view.matcher().shape(), view.escapes())).or_insert_with(|| {
                lookups.push(*view);
                lookups.len() - 1
            })
        };
        let lookup_of = views.iter().map(position).collect();
        Self { views, formats, lookups, lookup_of, keeps_examples }
    }

    pub fn judge(&self, batch: &Batch) -> Judged {
        let mut tally = Tally { blocked: vec![0; self.lookups.len()], ..Tally::default() };
        let mut texts: Vec<String> = self.formats.iter().map(|_| String::with_capacity(2 * batch.bytes())).collect();
        let lookups: Vec<_> = self.lookups.iter().map(|view| (view.matcher(), view.escapes())).collect();
        let needs_beaten = self.formats.iter().any(Rows::shows_beaten_rules);
        let mut decisions = vec![Decision::default(); lookups.len()];
        for row in batch.rows() {
            let row = match row {
                Ok(row) => row,
                Err(problem) => return Judged { texts, tally, error: Some(problem) },
            };
            let request = Request::new(row.path());
            for (lookup, ((matcher, escapes), decision)) in lookups.iter().zip(&mut decisions).enumerate() {
                let path = request.path(*escapes);
                *decision = if needs_beaten {
                    matcher.decide(path)
                } else {
                    Decision { winner: matcher.winner(path), beaten: None }
                };
                if let Some(rule) = decision.winner.filter(|_| matcher.access(decision.winner) == Access::Blocked) {
                    tally.blocked[lookup] += 1;
                    if self.keeps_examples {
                        tally.examples.entry((lookup, rule)).or_default().add(row.path());
                    }
                }
            }
            for (format, text) in self.formats.iter().zip(&mut texts) {
                format.write(text, &row.url, self.lookup_of.iter().map(|&lookup| decisions[lookup]));
            }
            tally.urls += 1;
            tally.origins.add(row.origin());
        }
        Judged { texts, tally, error: None }
    }

    /// Each crawler, how many URLs it may not crawl and, if examples were kept, a problem for each rule.
    pub fn blocks<'t>(&'t self, tally: &'t Tally) -> impl Iterator<Item = (&'a View<'a>, usize, Vec<Problem>)> + 't {
        self.views.iter().zip(&self.lookup_of).map(|(view, &lookup)| {
            let problems = tally.examples.range((lookup, 0)..(lookup + 1, 0)).map(|((_, rule), hits)| {
                let message = format!(
                    "{} is blocked from {}{}",
                    crawler_name(view.crawler.token()),
                    count(hits.count, "URL"),
                    hits.for_example()
                );
                Problem::error("blocked", message).label(
                    &Place::line(view.robots, view.matcher().rule(*rule).line),
                    agree(hits.count, "blocks it", "blocks them"),
                )
            });
            (view, tally.blocked.get(lookup).copied().unwrap_or_default(), problems.collect())
        })
    }

    pub fn totals(&self, tally: &Tally) -> String {
        let blocked: usize = self.lookup_of.iter().filter_map(|&lookup| tally.blocked.get(lookup)).sum();
        let allowed = tally.urls * self.views.len() - blocked;
        format!(
            "{} × {}: the rules allow {} and block {}",
            count(tally.urls, "URL"),
            count(self.views.len(), "crawler"),
            thousands(allowed),
            thousands(blocked)
        )
    }
}
