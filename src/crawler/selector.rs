//! Names for sets of crawlers.

use std::fmt;

use super::{CATEGORIES, Crawler, Entry, Route, View, Wildcard, catalogue, distinct, universe};
use crate::robots::Robots;

#[derive(Clone, Debug)]
pub enum Selector {
    /// One token, or `*`.
    One(Crawler),
    /// A category, or `ai` for the three AI categories.
    Category {
        name: &'static str,
        minors: bool,
    },
    Everyone,
}

impl Selector {
    /// Any word that is no other selector is a token.
    pub fn parse(word: &str) -> Self {
        let key = word.trim().to_ascii_lowercase();
        let (stem, all) = key.strip_suffix(":all").map_or((key.as_str(), false), |stem| (stem, true));
        match CATEGORIES.into_iter().chain(["ai"]).find(|name| *name == stem) {
            Some(name) => {
                let has_major = catalogue().entries().iter().any(|entry| entry.major && in_category(entry, name));
                Self::Category { name, minors: all || !has_major }
            }
            None if stem == "everyone" => Self::Everyone,
            None => Self::One(Crawler::named(word.trim())),
        }
    }

    /// The token, if it is one that the catalogue lacks.
    pub fn unknown_token(&self) -> Option<&Crawler> {
        match self {
            Self::One(crawler) if crawler.entry().is_none() && !crawler.is_wildcard() => Some(crawler),
            _ => None,
        }
    }

    /// Whether this selects `crawler`; `files` say whom `everyone` takes in.
    pub fn selects(&self, crawler: &Crawler, files: &[&Robots]) -> bool {
        match self {
            Self::One(one) => one.key() == crawler.key(),
            Self::Category { name, minors } => {
                crawler.entry().is_some_and(|entry| (*minors || entry.major) && in_category(entry, name))
            }
            Self::Everyone => {
                let is_named =
                    |robots: &&Robots| matches!(View::new(robots, crawler).route, Route::Own | Route::Fallback);
                crawler.entry().is_none_or(|entry| entry.wildcard == Wildcard::Follows) || files.iter().any(is_named)
            }
        }
    }

    /// The crawlers that `words` pick, in their order.
    pub fn expand(words: &[impl AsRef<str>], files: &[&Robots]) -> Vec<Crawler> {
        distinct(words.iter().map(|word| Self::parse(word.as_ref())).flat_map(|selector| match selector {
            Self::One(crawler) => vec![crawler],
            _ => universe(files).into_iter().filter(|crawler| selector.selects(crawler, files)).collect(),
        }))
    }
}

fn in_category(entry: &Entry, name: &str) -> bool {
    entry.category == name || (name == "ai" && entry.is_ai())
}

impl fmt::Display for Selector {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(crawler) => formatter.write_str(crawler.token()),
            Self::Category { name, minors } => write!(formatter, "{name}{}", if *minors { ":all" } else { "" }),
            Self::Everyone => formatter.write_str("everyone"),
        }
    }
}
