//! Two revisions of a file: which verdicts changed, for whom, and because of which lines.

mod cause;
mod changes;
mod cohort;
mod counts;
mod drift;
mod lines;
mod records;
mod standing;
mod summary;

use std::sync::Arc;

pub use cause::Cause;
pub use changes::Change;
pub use cohort::{Cohort, cohorts};
pub use lines::{LineDiff, Mark};
pub use records::{changed as changed_records, is_group_record};
pub use standing::{AiCrawler, Standing, ai_crawlers};
pub use summary::{Summary, summarise};

use crate::problem::Result;
use crate::proof::{Budget, Depth};
use crate::source::Document;
use crate::source::list::List;

pub struct Comparison {
    pub old: Arc<Document>,
    pub new: Arc<Document>,
    /// Only at [`Depth::Every`]: one for each pair of deciding rules or, unless `is_complete`, for the widest pairs.
    pub changes: Vec<Change>,
    pub is_complete: bool,
    /// The same changes as people read them.
    pub summaries: Vec<Summary>,
    /// Changes to `Sitemap` and other lines that decide no verdict.
    pub records: Vec<String>,
    /// What only a live side has.
    pub drift: Vec<String>,
    pub lines: LineDiff,
    /// How many of the user's URLs were judged, and how many changed.
    pub urls: Option<(usize, usize)>,
}

impl Comparison {
    /// `cohorts` must be those of files with these line numbers. `urls` are counted against each change.
    pub fn new(
        old: &Arc<Document>,
        new: &Arc<Document>,
        cohorts: &[Cohort<'_>],
        depth: Depth,
        urls: Option<&mut List<'_>>,
    ) -> Result<Self> {
        let lines = LineDiff::new(&old.robots, &new.robots);
        let (listed, is_complete) = if depth == Depth::Every { cohort::to_list(cohorts) } else { (Vec::new(), false) };
        let (mut changes, change_of) = changes::list(&listed);
        let (mut summaries, summary_of) = summarise(cohorts, &lines);
        let counts =
            urls.map(|urls| counts::count_urls(urls, [(cohorts, &summary_of), (&listed, &change_of)])).transpose()?;
        if let Some(counts) = &counts {
            changes.iter_mut().zip(0..).for_each(|(change, position)| change.urls = Some(counts.hits(1, position)));
            summaries.iter_mut().zip(0..).for_each(|(summary, position)| summary.urls = Some(counts.hits(0, position)));
        }
        Ok(Self {
            records: records::changed(&old.robots, &new.robots),
            drift: drift::describe(old, new, &lines)?,
            urls: counts.map(|counts| (counts.judged, counts.changed)),
            old: Arc::clone(old),
            new: Arc::clone(new),
            changes,
            is_complete,
            summaries,
            lines,
        })
    }

    /// For every crawler.
    pub fn for_all(old: &Arc<Document>, new: &Arc<Document>, depth: Depth) -> Result<Self> {
        let everyone = crate::crawler::universe(&[&old.robots, &new.robots]);
        Self::new(old, new, &cohorts(&old.robots, &new.robots, &everyone, &Budget::default())?, depth, None)
    }

    /// The summaries in runs that share their crawlers and direction.
    pub fn sections(&self) -> impl Iterator<Item = &[Summary]> {
        self.summaries.chunk_by(|a, b| a.to == b.to && a.bots == b.bots)
    }
}

/// For each cohort and each of its flips, a position in some list.
type Positions = Vec<Vec<usize>>;
