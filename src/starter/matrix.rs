//! Policy entries for the tester's matrix.

use crate::crawler::Selector;
use crate::matrix::Matrix;
use crate::policy::spell::values;
use crate::robots::Access;
use crate::robots::request::{ROBOTS_PATH, split_origin};

/// A policy that demands the verdicts of `matrix`. Crawlers with the same verdicts share an entry.
pub fn from_matrix(matrix: &Matrix) -> String {
    let mut alike: Vec<(Vec<Access>, Vec<&str>)> = Vec::new();
    for (column, bot) in matrix.bots.iter().enumerate() {
        let verdicts: Vec<Access> =
            matrix.rows.iter().map(|(_, cells)| matrix.traces[cells[column] as usize].ruling.by_rules).collect();
        match alike.iter_mut().find(|(known, _)| *known == verdicts) {
            Some((_, bots)) => bots.push(bot),
            None => alike.push((verdicts, vec![bot])),
        }
    }
    let custom: Vec<&str> =
        matrix.bots.iter().map(String::as_str).filter(|bot| Selector::parse(bot).unknown_token().is_some()).collect();
    let mut yaml =
        if custom.is_empty() { "expect:\n".to_owned() } else { format!("custom_bots: {}\nexpect:\n", values(custom)) };
    for (verdicts, bots) in alike {
        yaml += &format!("  - bots: {}\n", values(bots));
        for access in [Access::Allowed, Access::Blocked] {
            let urls = matrix
                .rows
                .iter()
                .zip(&verdicts)
                .filter(|(_, verdict)| **verdict == access)
                .filter_map(|((url, _), _)| one_url(url, access));
            let urls: Vec<String> = urls.collect();
            yaml.extend(
                (!urls.is_empty())
                    .then(|| format!("    {}: {}\n", access.name(), values(urls.iter().map(String::as_str)))),
            );
        }
    }
    yaml
}

/// A URL as a policy entry that means it alone.
fn one_url(url: &str, access: Access) -> Option<String> {
    let (_, path) = split_origin(url).ok()?;
    let path =
        format!("{}{}", if path.starts_with('/') { "" } else { "/" }, path.replace('*', "%2A").replace(' ', "%20"));
    let needs_anchor = path.ends_with('$') || (access == Access::Blocked && path.ends_with('/'));
    (path.as_bytes() != ROBOTS_PATH || access == Access::Allowed).then(|| if needs_anchor { path + "$" } else { path })
}
