//! Judges `allowed_from` and `blocked_from`, streaming on all cores.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Gate;
use super::claims::Scope;
use super::cohort::Cohort;
use super::explain::Causes;
use crate::matrix::{Hits, Origins};
use crate::policy::{Demands, Placed, Target};
use crate::problem::{Problem, Result};
use crate::robots::request::{ROBOTS_PATH, Request};
use crate::robots::{Access, Dialect, Escapes, Glob, GlobIndex, Matcher, RuleId};
use crate::source::list::{BATCH_BYTES, Batch, List, Location, Reach};
use crate::source::{Document, Site};
use crate::words::{agree, count, quote};
use crate::{outcome, parallel};

/// The URLs that a rule singles out, and the lists that hold them.
///
/// Only for these can one listed URL override an opposite pattern, or approve a whole change.
pub struct Listed(FxHashMap<Vec<u8>, Vec<(usize, Access)>>);

impl Listed {
    pub fn watching<'d>(demands: &Demands, documents: impl IntoIterator<Item = &'d Arc<Document>>) -> Self {
        let has_lists = demands.expectations.iter().any(|expectation| !expectation.entry.lists.is_empty());
        let files = documents.into_iter().filter(|_| has_lists).map(|document| &document.robots);
        let readings =
            files.flat_map(|robots| [Dialect::Google, Dialect::Rfc9309].map(|dialect| robots.reading(dialect)));
        let rules = readings.flat_map(|reading| reading.groups().iter().flat_map(|group| reading.rules_of(group)));
        Self(
            rules.filter(|rule| rule.glob.is_exact()).map(|rule| (rule.glob.as_bytes().to_vec(), Vec::new())).collect(),
        )
    }

    /// The entries of `scope` with a list that demands `access` of `url`.
    pub fn entries(&self, scope: &Scope<'_>, url: &[u8], access: Access) -> impl Iterator<Item = usize> {
        let lists = self.0.get(url).into_iter().flatten();
        lists
            .filter(move |(entry, its)| {
                *its == access && scope.entries.contains(entry) && !scope.is_excepted(*entry, url)
            })
            .map(|(entry, _)| *entry)
    }
}

pub struct Job<'a, 'c> {
    pub gate: &'a Gate<'a>,
    pub target: &'a Target,
    pub document: &'a Document,
    pub cohorts: &'a [Cohort<'c>],
    pub entry: usize,
    pub list: &'a (Access, Placed<Location>),
    pub case: usize,
    pub show_progress: bool,
}

/// A cohort, reduced to what other threads need.
struct Reader<'c> {
    cohort: usize,
    escapes: Escapes,
    excepts: &'c GlobIndex,
    /// The claims that override the list, each with its own exceptions.
    overriders: Vec<(&'c Glob, &'c GlobIndex)>,
}

impl Reader<'_> {
    fn is_waived(&self, path: &[u8]) -> bool {
        self.excepts.any_matches(path)
            || self.overriders.iter().any(|(glob, unless)| glob.matches(path) && !unless.any_matches(path))
    }
}

#[derive(Default)]
struct Tally {
    broken: BTreeMap<(usize, Option<RuleId>), Hits>,
    singled_out: FxHashSet<Vec<u8>>,
    origins: Origins,
    foreign: Hits,
}

impl<'c> Job<'_, 'c> {
    /// Cohorts whose matchers agree share each lookup.
    fn readers(&self) -> Vec<(&'c Matcher, Vec<Reader<'c>>)> {
        let mut readers: Vec<(&Matcher, Vec<Reader<'c>>)> = Vec::new();
        let mut positions = FxHashMap::default();
        for (number, Cohort { scope, members }) in
            self.cohorts.iter().enumerate().filter(|(_, cohort)| cohort.scope.entries.contains(&self.entry))
        {
            let overriding = scope.ids().filter(|&id| {
                scope.claim(id).access != self.list.0 && scope.outranks(scope.claim(id).entry, self.entry)
            });
            let overriders = overriding.map(|id| (scope.glob(id), scope.excepts(scope.claim(id).entry))).collect();
            let matcher = members[0].matcher();
            let position = *positions.entry(matcher.shape()).or_insert(readers.len());
            readers.extend((position == readers.len()).then_some((matcher, Vec::new())));
            readers[position].1.push(Reader {
                cohort: number,
                escapes: scope.escapes,
                excepts: scope.excepts(self.entry),
                overriders,
            });
        }
        readers
    }

    pub fn run(&self, causes: &mut Causes<'c>, listed: &mut Listed, report: &mut outcome::Target) -> Result<()> {
        let (access, location) = (self.list.0, &self.list.1);
        let named = self.target.site.as_ref().map(|site| &site.value);
        let sites: Vec<&Site> = named.into_iter().chain(self.document.site()).collect();
        let readers = self.readers();
        let judge = |batch: Result<Batch>| tally(&batch?, &readers, access, &sites, listed);

        let reach = Reach { web: self.gate.web, fence: Some(self.gate.fence), preview: named.zip(self.gate.site) };
        let mut list = List::new(&location.value, reach, BATCH_BYTES).with_progress(self.show_progress);
        let mut total = Tally::default();
        parallel::in_order(&mut list, 0, judge, |tally| {
            tally.map(|tally| {
                tally.broken.into_iter().for_each(|(key, hits)| total.broken.entry(key).or_default().absorb(hits));
                total.singled_out.extend(tally.singled_out);
                total.origins.absorb(&tally.origins);
                total.foreign.absorb(tally.foreign);
            })
        })?;
        report.warnings.append(&mut list.warnings);
        report.warnings.extend(total.origins.warning(None).filter(|_| sites.is_empty()));
        if let (Some(example), Some(site)) = (total.foreign.examples.first(), sites.first()) {
            let (urls, name) = (count(total.foreign.count, "URL"), quote(location.value.name()));
            let message = format!(
                "{urls} in {name} {} not on {}, such as {}",
                agree(total.foreign.count, "is", "are"),
                quote(site.origin()),
                quote(example)
            );
            let problem = Problem::error("foreign-urls", message)
                .label(&location.place, "listed here")
                .note("the other URLs were judged");
            report.error(
                format!("the URLs in {} are on the site", location.value.name()),
                problem.help("each origin has its own robots.txt: remove them, or mend `site`"),
            );
        }
        total.singled_out.into_iter().for_each(|url| listed.0.entry(url).or_default().push((self.entry, access)));
        for ((cohort, rule), hits) in total.broken {
            causes.add_listed(&self.cohorts[cohort], rule, self.entry, self.list, self.case, hits);
        }
        Ok(())
    }
}

fn tally(
    batch: &Batch,
    readers: &[(&Matcher, Vec<Reader<'_>>)],
    access: Access,
    sites: &[&Site],
    watched: &Listed,
) -> Result<Tally> {
    let mut tally = Tally::default();
    let mut broken: FxHashMap<_, Hits> = FxHashMap::default();
    let mut last_home = String::new();
    for row in batch.rows() {
        let row = row?;
        if !row.origin().is_empty() && row.origin() != last_home {
            if !sites.is_empty() && !sites.iter().any(|site| site.is(row.origin())) {
                tally.foreign.add(&row.url);
                continue;
            }
            tally.origins.add(row.origin());
            row.origin().clone_into(&mut last_home);
        }
        let request = Request::new(row.path());
        let spellings = [request.path(Escapes::Kept), request.path(Escapes::Decoded)];
        if !watched.0.is_empty() {
            let distinct = &spellings[usize::from(request.has_one_spelling())..];
            tally
                .singled_out
                .extend(distinct.iter().filter(|path| watched.0.contains_key(**path)).map(|path| path.to_vec()));
        }
        for (matcher, alike) in readers {
            let shared = request.has_one_spelling().then(|| matcher.winner(request.path(Escapes::Kept)));
            if shared == Some(None) && access == Access::Allowed {
                continue;
            }
            for reader in alike {
                let path = request.path(reader.escapes);
                let winner = shared.unwrap_or_else(|| matcher.winner(path));

                if matcher.access(winner) != access && !reader.is_waived(path) && path != ROBOTS_PATH {
                    broken.entry((reader.cohort, winner)).or_default().add(row.path());
                }
            }
        }
    }
    tally.broken.extend(broken);
    Ok(tally)
}
