//! `robotgate.yml`: from YAML to validated targets that know where each part was written.

mod entries;
mod layer;
mod load;
mod presets;
pub mod spell;
mod yaml;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use load::{POLICY_LIMIT, Reader, load, of_presets};
pub use presets::PRESETS;

use crate::crawler::{Crawler, Selector};
use crate::problem::{Place, Severity};
use crate::robots::request::Request;
use crate::robots::{Access, Escapes, Glob, Robots};
use crate::source::Site;
use crate::source::list::Location;

pub const DEFAULT_FILES: [&str; 2] = ["robotgate.yml", "robotgate.yaml"];

/// A value and where the policy gives it.
#[derive(Clone, Debug)]
pub struct Placed<T> {
    pub value: T,
    pub place: Place,
}

/// One site or environment, with all that it inherits.
#[derive(Clone, Debug, Default)]
pub struct Target {
    pub name: String,
    pub robots: Option<Placed<PathBuf>>,
    pub site: Option<Placed<Site>>,
    pub status: Option<Placed<u16>>,
    pub demands: Demands,
}

/// The parts of a policy that add up across files and targets.
#[derive(Clone, Debug, Default)]
pub struct Demands {
    pub expectations: Vec<Expectation>,
    pub deny: Vec<Arc<ChangeRule>>,
    pub accept: Vec<Arc<ChangeRule>>,
    pub pages: Vec<(PageDemand, Urls)>,
    pub custom_bots: Vec<Crawler>,
    /// `None` turns a lint off.
    pub lint: BTreeMap<&'static str, Option<Severity>>,
    pub fail_unenforceable: Option<bool>,
}

/// An `expect` entry as one target has it.
#[derive(Clone, Debug)]
pub struct Expectation {
    pub entry: Arc<Entry>,
    /// The chain of `extends` that brought it in, by position; empty for the policy's own.
    pub lineage: Vec<usize>,
    /// `--preset` asked for it.
    pub is_asked: bool,
}

impl Expectation {
    /// Whether only the other yields, or else this one's file extends the other's.
    pub fn outranks(&self, other: &Self) -> bool {
        if self.entry.yields != other.entry.yields {
            return other.entry.yields;
        }
        self.lineage.len() < other.lineage.len() && other.lineage.starts_with(&self.lineage)
    }
}

#[derive(Debug)]
pub struct Entry {
    pub name: Option<String>,
    pub bots: Bots,
    pub claims: Vec<(Access, Urls)>,
    pub lists: Vec<(Access, Placed<Location>)>,
    pub except: Vec<Urls>,
    /// It only pins what the file does, until a preset or another entry says otherwise.
    pub yields: bool,
}

impl Entry {
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.bots.to_string())
    }
}

#[derive(Debug)]
pub struct Bots {
    pub include: Vec<Placed<Selector>>,
    pub exclude: Vec<Placed<Selector>>,
}

impl Bots {
    pub fn selects(&self, crawler: &Crawler, files: &[&Robots]) -> bool {
        self.include.iter().any(|selector| selector.value.selects(crawler, files)) && !self.excludes(crawler, files)
    }

    pub fn excludes(&self, crawler: &Crawler, files: &[&Robots]) -> bool {
        self.exclude.iter().any(|selector| selector.value.selects(crawler, files))
    }

    /// The crawlers that are given by their own token.
    pub fn tokens(&self) -> impl Iterator<Item = &Crawler> {
        self.include.iter().filter_map(|selector| match &selector.value {
            Selector::One(crawler) => Some(crawler),
            _ => None,
        })
    }
}

impl std::fmt::Display for Bots {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&crate::words::list(self.include.iter().map(|selector| &selector.value), 5))
    }
}

/// One URL, or a pattern of them.
#[derive(Clone, Debug)]
pub struct Urls {
    /// The path and query as written, less a final `$`.
    pub path: String,
    /// `scheme://authority`, if it was written in full.
    pub origin: Option<String>,
    /// Whether it looks like a robots.txt prefix though it is one URL.
    pub reads_as_prefix: bool,
    pub place: Place,
}

impl Urls {
    pub fn glob(&self, escapes: Escapes) -> Glob {
        if self.path.contains('*') {
            Glob::from_url_pattern(&self.path, escapes)
        } else {
            Glob::new(Request::new(&self.path).path(escapes))
        }
    }
}

/// A `changes.deny` or `changes.accept` entry.
#[derive(Debug)]
pub struct ChangeRule {
    pub bots: Bots,
    pub newly: Access,
    /// Empty for all URLs.
    pub urls: Vec<Urls>,
    pub base: Option<String>,
    pub place: Place,
}

impl ChangeRule {
    pub fn globs(&self, escapes: Escapes) -> Vec<Glob> {
        if self.urls.is_empty() {
            vec![Glob::everything()]
        } else {
            self.urls.iter().map(|urls| urls.glob(escapes)).collect()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageDemand {
    Indexable,
    Noindex,
    Resources,
}

impl PageDemand {
    pub const ALL: [Self; 3] = [Self::Indexable, Self::Noindex, Self::Resources];

    pub fn key(self) -> &'static str {
        ["indexable", "noindex", "resources"][self as usize]
    }
}

impl Demands {
    /// Adds `later`, whose settings win.
    fn absorb(&mut self, later: Self) {
        self.expectations.extend(later.expectations);
        self.deny.extend(later.deny);
        self.accept.extend(later.accept);
        self.pages.extend(later.pages);
        self.custom_bots.extend(later.custom_bots);
        self.lint.extend(later.lint);
        self.fail_unenforceable = later.fail_unenforceable.or(self.fail_unenforceable);
    }
}
