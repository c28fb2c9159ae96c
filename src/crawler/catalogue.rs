//! The embedded list of known crawlers.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::robots::Dialect;
use crate::words::closest;

pub const CATEGORIES: [&str; 15] = [
    "search",
    "ai-training",
    "ai-search",
    "ai-user",
    "social",
    "image",
    "video",
    "news",
    "ads",
    "seo",
    "feed",
    "archive",
    "monitoring",
    "scraper",
    "other",
];

/// Whether a crawler reads the `*` group when no group names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Wildcard {
    Follows,
    Ignores,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Obeys {
    Yes,
    /// Its operator says that it may not.
    Maybe,
    No,
    /// Others report that it does not.
    Disputed,
    Unknown,
}

#[derive(Debug, Serialize)]
pub struct Entry {
    pub token: &'static str,
    #[serde(skip)]
    pub key: String,
    pub operator: &'static str,
    pub category: &'static str,
    pub major: bool,
    pub dialect: Dialect,
    /// The token whose group it reads when it has none.
    pub fallback: Option<&'static str>,
    pub wildcard: Wildcard,
    pub obeys: Obeys,
    pub crawl_delay: &'static str,
    pub tags: Vec<&'static str>,
    pub successor: Option<&'static str>,
    pub source: &'static str,
}

impl Entry {
    fn parse(row: &'static str) -> Self {
        let mut cells = row.split('\t');
        let mut cell = || cells.next().unwrap_or_default();
        let filled = |cell: &'static str| Some(cell).filter(|cell| !cell.is_empty());
        let token = cell();
        Self {
            token,
            key: token.to_ascii_lowercase(),
            operator: cell(),
            category: cell(),
            major: cell() == "yes",
            dialect: {
                let name = cell();
                Dialect::ALL.into_iter().find(|dialect| dialect.name() == name).unwrap_or(Dialect::Rfc9309)
            },
            fallback: filled(cell()),
            wildcard: match cell() {
                "follows" => Wildcard::Follows,
                "ignores" => Wildcard::Ignores,
                _ => Wildcard::Unknown,
            },
            obeys: match cell() {
                "yes" => Obeys::Yes,
                "maybe" => Obeys::Maybe,
                "no" => Obeys::No,
                "disputed" => Obeys::Disputed,
                _ => Obeys::Unknown,
            },
            crawl_delay: cell(),
            tags: cell().split(',').filter_map(filled).collect(),
            successor: filled(cell()),
            source: cell(),
        }
    }

    pub fn is_ai(&self) -> bool {
        self.category.starts_with("ai-")
    }

    pub fn is_retired(&self) -> bool {
        self.tags.contains(&"retired")
    }

    /// A token that fetches nothing, and governs what is done with pages already fetched.
    pub fn is_control_token(&self) -> bool {
        self.tags.contains(&"control-token")
    }
}

pub struct Catalogue {
    pub date: &'static str,
    entries: Vec<Entry>,
    positions: FxHashMap<String, usize>,
}

pub fn catalogue() -> &'static Catalogue {
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
        let mut rows = include_str!("catalogue.tsv").lines();
        let date = rows.next().and_then(|title| title.split([' ', ';']).nth(3)).unwrap_or_default();
        let entries: Vec<Entry> = rows.skip(1).map(Entry::parse).collect();
        let positions = entries.iter().map(|entry| entry.key.clone()).zip(0..).collect();
        Catalogue { date, entries, positions }
    });
    &CATALOGUE
}

impl Catalogue {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn by_key(&self, key: &str) -> Option<&Entry> {
        self.positions.get(key).map(|&position| &self.entries[position])
    }

    pub fn get(&self, token: &str) -> Option<&Entry> {
        self.by_key(&token.to_ascii_lowercase())
    }

    /// The token or selector that `word` was probably meant to be.
    pub fn suggest(&self, word: &str) -> Option<&'static str> {
        closest(word, self.entries.iter().map(|entry| entry.token).chain(CATEGORIES).chain(["ai", "everyone"]))
    }
}
