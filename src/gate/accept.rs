//! The `changes.accept` entry that a denied change offers.

use crate::crawler::Crawler;
use crate::policy::spell::values;
use crate::robots::Access;

/// YAML to paste, which covers this one change from the file with `digest`.
pub fn entry_for(crawlers: Vec<&Crawler>, newly: Access, digest: &str) -> String {
    let (bots, newly) = (selector_for(crawlers), newly.name());
    format!(
        "changes:\n  accept:\n    - {{ bots: {bots}, newly: {newly}, base: \"{digest}\", reason: Why this is meant }}"
    )
}

/// A short `bots:` value that takes in all of `crawlers`.
fn selector_for(mut crawlers: Vec<&Crawler>) -> String {
    crawlers.sort_by_key(|crawler| (crawler.prominence(), crawler.key()));
    crawlers.dedup_by_key(|crawler| crawler.key());
    let are_many = crawlers.len() > 4;
    let mut names: Vec<String> = Vec::new();
    for crawler in &crawlers {
        let is_major_only = |category: &str| {
            crawlers
                .iter()
                .filter_map(|crawler| crawler.entry())
                .all(|entry| entry.major || !entry.category.starts_with(category))
        };
        let name = match crawler.entry() {
            None if are_many || !crawler.is_wildcard() => "everyone".to_owned(),
            Some(entry) if are_many && is_major_only(entry.category) => entry.category.to_owned(),
            Some(entry) if are_many => format!("{}:all", if entry.is_ai() { "ai" } else { entry.category }),
            _ => crawler.token().to_owned(),
        };
        names.extend((!names.contains(&name)).then_some(name));
    }
    if names.iter().any(|name| name == "ai:all") {
        names.retain(|name| !name.starts_with("ai-"));
    }
    values(names.iter().map(String::as_str))
}
