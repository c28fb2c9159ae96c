//! Small helpers for the sentences in messages.

use std::borrow::Cow;
use std::fmt::Display;

/// `1 rule`, `1,200 rules`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `a, b and c`, or `a, b and 5 others` when there are more than `most`.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    let hidden = items.count();
    if hidden > 0 {
        shown.pop();
        shown.push(count(hidden + 1, "other"));
    }
    match shown.split_last() {
        Some((last, leading)) if !leading.is_empty() => format!("{} and {last}", leading.join(", ")),
        _ => shown.concat(),
    }
}

/// How a sentence names a crawler token.
pub fn crawler_name(token: &str) -> Cow<'_, str> {
    match token {
        "*" => "any unnamed crawler".into(),
        // GitHub links `GH-26` to an issue.
        _ if token.len() <= 40
            && !token.to_ascii_lowercase().contains("gh-")
            && token.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') =>
        {
            token.into()
        }
        _ => quote(token).into(),
    }
}

/// `Googlebot, bingbot and 214 others`.
pub fn crawlers<'a>(tokens: impl IntoIterator<Item = &'a str>) -> String {
    list(tokens.into_iter().map(crawler_name), 4)
}

/// Picks the verb form that agrees with `number`.
pub fn agree<'a>(number: usize, singular: &'a str, plural: &'a str) -> &'a str {
    if number == 1 { singular } else { plural }
}

pub fn clip(text: &str, most_chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Input quoted in a message, cut short if it is long.
pub fn quote(text: impl AsRef<[u8]>) -> String {
    quote_whole(&clip(&String::from_utf8_lossy(text.as_ref()), 160))
}

/// Input as a Markdown code span, which also reads well in a terminal.
pub fn quote_whole(text: &str) -> String {
    let text = if text.is_empty() { "\"\"" } else { text };
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", text.replace(['\n', '\r'], " "))
}

/// The candidate that `word` is a likely typo of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_ascii_lowercase();
    let most = (word.len() / 3).clamp(1, 3);
    let near = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(word.len()) <= most);
    let scored = near.map(|candidate| (strsim::osa_distance(&word, &candidate.to_ascii_lowercase()), candidate));
    scored
        .filter(|(distance, _)| *distance <= most)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
