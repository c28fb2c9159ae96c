//! Which expectation governs which URL, once exceptions and overrides are taken out.

use std::cell::OnceCell;

use crate::crawler::Crawler;
use crate::policy::{Expectation, Urls};
use crate::problem::{Problem, Result};
use crate::proof::{Budget, Probe, Search, Undecided, Witness, rivals};
use crate::robots::{Access, Escapes, Glob, GlobIndex, Matcher, Robots, RuleId};
use crate::words::{crawler_name, quote};

/// One URL or pattern of an `expect` entry.
pub struct Claim<'a> {
    /// The entry's position among the target's expectations.
    pub entry: usize,
    pub access: Access,
    pub urls: &'a Urls,
}

/// The claims' globs in one spelling.
struct Spelled {
    index: GlobIndex,
    excepts: Vec<GlobIndex>,
}

/// All the claims of a target.
pub struct Claims<'a> {
    pub expectations: &'a [Expectation],
    pub all: Vec<Claim<'a>>,
    /// Where each entry's claims start in `all`, and where the last one's end.
    starts: Vec<u32>,
    has_escapes: bool,
    spelled: [OnceCell<Spelled>; 2],
}

impl<'a> Claims<'a> {
    pub fn new(expectations: &'a [Expectation]) -> Self {
        let (mut all, mut starts) = (Vec::new(), vec![0]);
        for (entry, expectation) in expectations.iter().enumerate() {
            all.extend(expectation.entry.claims.iter().map(|(access, urls)| Claim { entry, access: *access, urls }));
            starts.push(all.len() as u32);
        }
        let excepts = expectations.iter().flat_map(|expectation| &expectation.entry.except);
        let has_escapes = all.iter().map(|claim| claim.urls).chain(excepts).any(|urls| urls.path.contains('%'));
        Self { expectations, all, starts, has_escapes, spelled: Default::default() }
    }

    /// The positions of the entries that select `crawler`.
    pub fn entries_for(&self, crawler: &Crawler, files: &[&Robots]) -> Vec<usize> {
        (0..self.expectations.len())
            .filter(|&entry| self.expectations[entry].entry.bots.selects(crawler, files))
            .collect()
    }

    /// `entries` must be in order.
    pub fn scope(&'a self, entries: Vec<usize>, escapes: Escapes) -> Scope<'a> {
        let spelled =
            self.spelled[usize::from(self.has_escapes && escapes == Escapes::Decoded)].get_or_init(|| Spelled {
                index: GlobIndex::new(self.all.iter().map(|claim| claim.urls.glob(escapes)).collect()),
                excepts: self
                    .expectations
                    .iter()
                    .map(|expectation| expectation.entry.except.iter().map(|urls| urls.glob(escapes)).collect())
                    .collect(),
            });
        Scope { claims: self, spelled, entries, escapes }
    }
}

/// The claims that apply to one crawler.
pub struct Scope<'a> {
    claims: &'a Claims<'a>,
    spelled: &'a Spelled,
    pub entries: Vec<usize>,
    pub escapes: Escapes,
}

/// A URL that a claim governs and a rule decides the other way.
#[derive(Clone)]
pub struct Violation {
    pub claim: u32,
    pub rule: Option<RuleId>,
    pub witness: Witness,
}

impl<'a> Scope<'a> {
    pub fn claim(&self, id: u32) -> &'a Claim<'a> {
        &self.claims.all[id as usize]
    }

    pub fn glob(&self, id: u32) -> &'a Glob {
        self.spelled.index.glob(id)
    }

    pub fn excepts(&self, entry: usize) -> &'a GlobIndex {
        &self.spelled.excepts[entry]
    }

    pub fn ids(&self) -> impl Iterator<Item = u32> + '_ {
        self.entries.iter().flat_map(|&entry| self.claims.starts[entry]..self.claims.starts[entry + 1])
    }

    fn applies(&self, id: u32) -> bool {
        self.entries.binary_search(&self.claim(id).entry).is_ok()
    }

    /// The claims whose glob holds `url`.
    pub fn matching(&self, url: &[u8]) -> impl Iterator<Item = u32> + use<'_, 'a> {
        self.spelled.index.matching(url).into_iter().filter(|&id| self.applies(id))
    }

    /// The claims of the other verdict that may share a URL with `glob`.
    pub fn opposing(&self, glob: &Glob, access: Access) -> impl Iterator<Item = u32> + use<'_, 'a> {
        self.spelled
            .index
            .compatible(glob)
            .into_iter()
            .filter(move |&id| self.applies(id) && self.claim(id).access != access)
    }

    pub fn is_excepted(&self, entry: usize, url: &[u8]) -> bool {
        self.excepts(entry).any_matches(url)
    }

    pub fn outranks(&self, entry: usize, other: usize) -> bool {
        self.claims.expectations[entry].outranks(&self.claims.expectations[other])
    }

    /// A claim of higher rank overrides another; otherwise the one wholly inside the other does.
    fn overrides(&self, id: u32, other: u32) -> bool {
        let (claim, rival) = (self.claim(id), self.claim(other));
        let is_inside = || self.glob(other).contains(self.glob(id)) && !self.glob(id).contains(self.glob(other));
        claim.access != rival.access
            && (self.outranks(claim.entry, rival.entry) || (!self.outranks(rival.entry, claim.entry) && is_inside()))
    }

    /// Whether a claim has the last word on a URL of its glob.
    pub fn governs(&self, id: u32, url: &[u8]) -> Probe<'a> {
        if self.is_excepted(self.claim(id).entry, url) {
            return Probe::Excluded;
        }
        let overrider = self
            .matching(url)
            .find(|&other| self.overrides(other, id) && !self.is_excepted(self.claim(other).entry, url));
        overrider.map_or(Probe::Found, |other| Probe::OnlyWithin(self.excepts(self.claim(other).entry).globs()))
    }

    /// Whether no claim demands `access` of a URL.
    pub fn leaves_open(&self, url: &[u8], access: Access) -> Probe<'a> {
        let demander = self
            .matching(url)
            .find(|&id| self.claim(id).access == access && matches!(self.governs(id, url), Probe::Found));
        demander.map_or(Probe::Found, |id| Probe::OnlyWithin(self.excepts(self.claim(id).entry).globs()))
    }

    /// Every way in which `matcher` breaks a claim, apart from URLs that are `excused`.
    pub fn violations(
        &self,
        matcher: &Matcher,
        excused: impl Fn(&[u8], Access) -> bool,
        budget: &Budget,
    ) -> Result<Vec<Violation>, Undecided> {
        let mut found = Vec::new();
        for id in self.ids() {
            let (glob, access) = (self.glob(id), self.claim(id).access);
            let broken_by = |rule: Option<RuleId>| {
                let search = Search::new(self.escapes, budget).within(glob.clone()).won_by(matcher, rule);
                let witness = search.find(|url| {
                    if !glob.is_exact() && excused(url, access) { Probe::Excluded } else { self.governs(id, url) }
                })?;
                Ok(witness.map(|witness| Violation { claim: id, rule, witness }))
            };
            // Where the pattern as a whole is wrong, that is the one cause to mend first.
            let overall = budget.winner(matcher, glob.as_bytes());
            if matcher.access(overall) != access
                && let Some(violation) = broken_by(overall)?
            {
                found.push(violation);
            } else if !glob.is_exact() {
                for rule in rivals(matcher, glob, access.opposite(), budget)? {
                    found.extend(broken_by(rule)?);
                }
            }
        }
        Ok(found)
    }

    /// Fails if some URL must be both allowed and blocked.
    pub fn check_consistency(&self, crawler: &Crawler, budget: &Budget) -> Result<()> {
        for id in self.ids().filter(|&id| self.claim(id).access == Access::Blocked) {
            for other in self
                .opposing(self.glob(id), Access::Blocked)
                .filter(|&other| !self.overrides(id, other) && !self.overrides(other, id))
            {
                let search =
                    Search::new(self.escapes, budget).within(self.glob(id).clone()).within(self.glob(other).clone());
                if let Some(witness) = search.find(|url| self.governs(id, url).and(|| self.governs(other, url)))? {
                    let message = format!(
                        "two expectations contradict each other on {} for {}",
                        quote(&witness.example),
                        crawler_name(crawler.token())
                    );
                    return Err(Problem::error("policy", message)
                        .label(&self.claim(id).urls.place, "must be blocked")
                        .label(&self.claim(other).urls.place, "must be allowed")
                        .help("neither lies wholly inside the other: add `except` or `except_bots` to one of them"));
                }
            }
        }
        Ok(())
    }
}
