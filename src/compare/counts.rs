//! How many of the user's URLs each change hits.

use rustc_hash::FxHashMap;

use super::{Cohort, Positions};
use crate::parallel;
use crate::problem::Result;
use crate::proof::{Flip, Pair};
use crate::robots::RuleId;
use crate::robots::request::Request;
use crate::source::list::{Batch, List};

/// Some cohorts, and where in a list each of their flips went.
pub type Table<'t, 'a> = (&'t [Cohort<'a>], &'t Positions);

#[derive(Default)]
pub struct Counts {
    pub judged: usize,
    pub changed: usize,
    hits: FxHashMap<(usize, usize), usize>,
}

impl Counts {
    pub fn hits(&self, table: usize, position: usize) -> usize {
        self.hits.get(&(table, position)).copied().unwrap_or_default()
    }
}

/// Finds the flip of a pair of winners, or the wider one that stands for it.
#[derive(Default)]
struct Finder {
    exact: FxHashMap<Pair, usize>,
    whole: [FxHashMap<Option<RuleId>, usize>; 2],
}

impl Finder {
    fn new(flips: &[Flip]) -> Self {
        let mut finder = Self::default();
        for (position, flip) in flips.iter().enumerate() {
            finder.exact.insert((flip.old, flip.new), position);
            finder.whole[0].extend(flip.is_whole[0].then_some((flip.old, position)));
            finder.whole[1].extend(flip.is_whole[1].then_some((flip.new, position)));
        }
        finder
    }

    fn find(&self, pair: Pair) -> Option<usize> {
        self.exact.get(&pair).or_else(|| self.whole[1].get(&pair.1)).or_else(|| self.whole[0].get(&pair.0)).copied()
    }
}

/// Counts, for each position in each table, the URLs that flip there for some crawler.
///
/// The second table has the cohorts of the first, or none.
pub fn count_urls(urls: &mut List<'_>, tables: [Table<'_, '_>; 2]) -> Result<Counts> {
    let mut alike: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (number, cohort) in tables[0].0.iter().enumerate() {
        alike
            .entry((cohort.before().matcher().shape(), cohort.after().matcher().shape(), cohort.before().escapes()))
            .or_default()
            .push(number);
    }
    let judges = alike.into_values().map(|numbers| {
        let cohort = &tables[0].0[numbers[0]];
        let finders = tables.map(|(cohorts, positions)| {
            (cohorts.get(numbers[0]).map(|cohort| Finder::new(&cohort.flips)).unwrap_or_default(), positions)
        });
        (cohort.before().matcher(), cohort.after().matcher(), cohort.before().escapes(), finders, numbers)
    });
    let judges: Vec<_> = judges.collect();
    let count = |batch: Result<Batch>| -> Result<Counts> {
        let (mut counts, mut hit) = (Counts::default(), Vec::new());
        for row in batch?.rows() {
            let row = row?;
            let request = Request::new(row.path());
            for (old, new, escapes, finders, numbers) in &judges {
                let pair = (old.winner(request.path(*escapes)), new.winner(request.path(*escapes)));
                for (table, (finder, positions)) in
                    finders.iter().enumerate().filter(|_| old.access(pair.0) != new.access(pair.1))
                {
                    hit.extend(
                        finder
                            .find(pair)
                            .into_iter()
                            .flat_map(|flip| numbers.iter().map(move |&cohort| (table, positions[cohort][flip]))),
                    );
                }
            }
            counts.judged += 1;
            counts.changed += usize::from(!hit.is_empty());
            hit.sort_unstable();
            hit.dedup();
            hit.drain(..).for_each(|key| *counts.hits.entry(key).or_default() += 1);
        }
        Ok(counts)
    };
    let mut total = Counts::default();
    parallel::in_order(urls, 0, count, |counts| {
        counts.map(|counts| {
            total.judged += counts.judged;
            total.changed += counts.changed;
            counts.hits.into_iter().for_each(|(key, hits)| *total.hits.entry(key).or_default() += hits);
        })
    })?;
    Ok(total)
}
