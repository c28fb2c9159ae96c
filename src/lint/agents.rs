//! The values of `User-agent` lines.

use rustc_hash::FxHashMap;

use super::findings::{Findings, words};
use crate::crawler::{Crawler, Entry, Obeys, View, catalogue};
use crate::edit::Edit;
use crate::problem::Severity;
use crate::proof::THE_SITE;
use crate::robots::{Access, Dialect, Key, Line, agent_token};
use crate::words::quote;

pub fn check(found: &mut Findings<'_>) {
    let robots = found.robots;
    let majors: FxHashMap<String, &Entry> =
        catalogue().entries().iter().filter(|entry| entry.major).map(|entry| (letters(entry.token), entry)).collect();
    for line in found.open_lines().into_iter().filter(|line| line.strict == Some(Key::UserAgent)) {
        let value = String::from_utf8_lossy(robots.slice(line.value));
        let token = String::from_utf8_lossy(agent_token(value.as_bytes(), Dialect::Rfc9309));
        if token == "*" || check_form(found, line, &value) {
            continue;
        }
        match catalogue().get(&token) {
            Some(entry) => check_known(found, line, entry),
            None => check_near_miss(found, line, &token, &majors),
        }
    }
}

fn is_named(found: &Findings<'_>, entry: &Entry) -> bool {
    found.robots.reading(entry.dialect).section(&entry.key).is_some()
}

fn is_shut_out(found: &Findings<'_>, entry: &'static Entry) -> bool {
    View::new(found.robots, &entry.into()).access(THE_SITE[1]) == Access::Blocked
}

/// The major crawler that `google*` or `*mj12bot*` is after.
fn starred_name(lower: &str) -> Option<&'static Entry> {
    let stem = Some(lower.trim_matches('*')).filter(|stem| stem.len() >= 4 && stem.len() < lower.len())?;
    catalogue().entries().iter().find(|entry| entry.major && entry.key.starts_with(stem))
}

fn letters(token: &str) -> String {
    token.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

fn check_form(found: &mut Findings<'_>, line: &Line, value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let parts: Vec<&str> = value.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()).collect();
    let names_known = |text: &str| {
        text.split([' ', ';', '(', ')', '/', ',']).filter_map(|word| catalogue().get(word)).find(|entry| entry.major)
    };
    let mut mend = None;
    let (severity, what, help) = if value.is_empty() {
        (Severity::Error, "names no crawler", "write `*` or a crawler's token".to_owned())
    } else if lower.contains("allow:") {
        (
            Severity::Error,
            "holds a rule, which crawlers read as part of the name",
            "start a new line for each directive".to_owned(),
        )
    } else if lower.starts_with("mozilla/") || value.contains("(compatible") {
        // Old block lists are full of these, and lose nothing unless a real crawler was meant.
        let meant = names_known(value).filter(|entry| !is_named(found, entry));
        let help =
            meant.map_or("write the crawler's token alone".to_owned(), |entry| format!("write `{}`", entry.token));
        (
            if meant.is_some() { Severity::Error } else { Severity::Note },
            "is a request header, but crawlers look for their token alone",
            help,
        )
    } else if parts.len() > 1
        && !value.contains('(')
        && (names_known(value).is_some() || parts.iter().all(|part| !part.contains(' ')))
    {
        mend = parts
            .iter()
            .all(|part| !part.contains(' '))
            .then(|| Edit::replace(line.value, parts.join("\nUser-agent: ")));
        (
            Severity::Error,
            "is a list: Google reads only its first name, and other crawlers none",
            "give each crawler a `User-agent` line of its own".to_owned(),
        )
    } else if value.starts_with("* ") {
        (
            Severity::Error,
            "is `*` to Google, and no crawler's name to others",
            "write `*` alone, and put the rest behind `#`".to_owned(),
        )
    } else if let Some(entry) = starred_name(&lower).filter(|entry| !is_named(found, entry)) {
        (Severity::Warning, "has a wildcard, but crawlers compare whole names", format!("write `{}`", entry.token))
    } else {
        return false;
    };
    found.at("invalid-agent", line.span).kind(what).severity(severity).mend(mend).say(|| {
        let subject = if value.is_empty() { "this line".to_owned() } else { quote(value) };
        words(format!("{subject} {what}"), "here", help)
    });
    true
}

fn check_near_miss(found: &mut Findings<'_>, line: &Line, token: &str, majors: &FxHashMap<String, &'static Entry>) {
    let written = letters(token);
    // Short names, such as `GPTBot` and `GTBot`, are often different crawlers.
    let is_near = |known: &str| {
        let is_swap = || known.len() == written.len() && strsim::hamming(known, &written) == Ok(2);
        known.len().abs_diff(written.len()) <= 1
            && (known.len() >= 8 || is_swap())
            && strsim::osa_distance(known, &written) == 1
    };
    let near =
        || majors.iter().filter(|(known, _)| is_near(known)).map(|(_, entry)| entry).min_by_key(|entry| entry.token);
    if let Some(entry) = majors.get(&written).or_else(near).filter(|entry| !is_named(found, entry)) {
        found.at("unknown-agent", line.value).kind(entry.token).say(|| {
            let message =
                format!("no known crawler answers to {}, and {} does not read this group", quote(token), entry.token);
            words(message, "unknown", format!("did you mean `{}`?", entry.token))
        });
    }
}

fn check_known(found: &mut Findings<'_>, line: &Line, entry: &'static Entry) {
    if entry.is_retired() {
        let successor = entry.successor.and_then(|token| catalogue().get(token));
        let missed = successor.filter(|next| {
            next.category == "ai-training"
                && next.major
                && !is_named(found, next)
                && is_shut_out(found, entry)
                && !is_shut_out(found, next)
        });
        let severity = if missed.is_some() { Severity::Warning } else { Severity::Note };
        found.at("retired-agent", line.value).severity(severity).kind(missed.map_or("", |next| next.token)).say(|| {
            match missed {
                Some(next) => words(
                    format!("{} is retired, and no group names its successor, {}", entry.token, next.token),
                    "retired",
                    format!("add `User-agent: {}`", next.token),
                ),
                None => words(format!("{} is retired", entry.token), "retired", "the line does no harm, and can go"),
            }
        });
        return;
    }
    let crawler = Crawler::from(entry);
    let view = View::new(found.robots, &crawler);
    if matches!(entry.obeys, Obeys::No | Obeys::Maybe | Obeys::Disputed) && is_shut_out(found, entry) {
        let why = view.verdict(Access::Blocked).1.unwrap_or_default();
        found.at("unenforceable-block", line.value).say(|| {
            words(
                format!("{} is blocked, but {why}", entry.token),
                "may not obey",
                "to keep it out for certain, refuse it at the server or firewall",
            )
        });
    }
}
