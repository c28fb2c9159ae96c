//! Who reads the file: the catalogue, selectors, the choice of group, and verdicts.

mod catalogue;
mod selector;
mod view;

use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use catalogue::{CATEGORIES, Entry, Obeys, Wildcard, catalogue};
pub use selector::Selector;
pub use view::{Route, Verdict, View};

use crate::robots::{Dialect, Key, Robots, agent_token};

/// A catalogue entry, a token outside the catalogue, or `*`.
#[derive(Clone, Debug)]
pub struct Crawler {
    identity: Identity,
    pub dialect: Dialect,
}

#[derive(Clone, Debug)]
enum Identity {
    Known(&'static Entry),
    Other { token: Arc<str>, key: Arc<str> },
}

impl From<&'static Entry> for Crawler {
    fn from(entry: &'static Entry) -> Self {
        Self { identity: Identity::Known(entry), dialect: entry.dialect }
    }
}

impl Crawler {
    pub fn named(token: &str) -> Self {
        let key = token.to_ascii_lowercase();
        match catalogue().by_key(&key) {
            Some(entry) => entry.into(),
            None => {
                Self { identity: Identity::Other { token: token.into(), key: key.into() }, dialect: Dialect::Rfc9309 }
            }
        }
    }

    pub fn token(&self) -> &str {
        match &self.identity {
            Identity::Known(entry) => entry.token,
            Identity::Other { token, .. } => token,
        }
    }

    /// The token in lower case, which is how tokens are compared.
    pub fn key(&self) -> &str {
        match &self.identity {
            Identity::Known(entry) => &entry.key,
            Identity::Other { key, .. } => key,
        }
    }

    pub fn entry(&self) -> Option<&'static Entry> {
        match self.identity {
            Identity::Known(entry) => Some(entry),
            Identity::Other { .. } => None,
        }
    }

    /// Whether this stands for any crawler that the file does not name.
    pub fn is_wildcard(&self) -> bool {
        self.key() == "*"
    }

    pub fn is_major(&self) -> bool {
        self.entry().is_some_and(|entry| entry.major)
    }

    /// Sorts the crawlers that readers care about first.
    pub fn prominence(&self) -> usize {
        const LEADING: [&str; 4] = ["googlebot", "bingbot", "gptbot", "claudebot"];
        let rest = match self.entry() {
            Some(entry) if entry.major => CATEGORIES.iter().take_while(|category| **category != entry.category).count(),
            None if self.is_wildcard() => CATEGORIES.len(),
            Some(_) => CATEGORIES.len() + 1,
            None => CATEGORIES.len() + 2,
        };
        LEADING.iter().position(|key| *key == self.key()).unwrap_or(LEADING.len() + rest)
    }
}

/// The tokens that a file's `User-agent` lines name, in order, repeats included.
fn named_in(robots: &Robots) -> impl Iterator<Item = Crawler> + '_ {
    let agents = robots.lines().iter().filter(|line| line.strict == Some(Key::UserAgent));
    let tokens = agents.filter_map(|line| str::from_utf8(agent_token(robots.slice(line.value), Dialect::Rfc9309)).ok());
    tokens.filter(|token| !token.is_empty()).map(Crawler::named)
}

/// Every crawler that can get its own verdict from these files, the prominent ones first.
pub fn universe(files: &[&Robots]) -> Vec<Crawler> {
    let named = files.iter().flat_map(|robots| named_in(robots));
    let others =
        distinct(std::iter::once(Crawler::named("*")).chain(named.filter(|crawler| crawler.entry().is_none())));
    let mut crawlers: Vec<Crawler> = catalogue().entries().iter().map(Crawler::from).chain(others).collect();
    crawlers.sort_by_cached_key(Crawler::prominence);
    crawlers
}

/// Drops repeats and keeps the order.
pub fn distinct(crawlers: impl IntoIterator<Item = Crawler>) -> Vec<Crawler> {
    let mut seen = FxHashSet::default();
    crawlers.into_iter().filter(|crawler| seen.insert(crawler.key().to_owned())).collect()
}
