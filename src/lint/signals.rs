//! The syntax of `Content-Signal`, `Content-Usage` and `License`.

use super::findings::{Findings, words};
use crate::robots::Line;
use crate::words::quote;

/// Whether the line is one of these, well formed or not.
pub fn check(found: &mut Findings<'_>, line: &Line, name: &str) -> bool {
    let value = String::from_utf8_lossy(found.robots.slice(line.value));
    let (fault, form) = match name.to_ascii_lowercase().as_str() {
        "content-signal" | "content-signals" => {
            (bad_preference(&value, is_signal), "Content-Signal: search=yes, ai-input=yes, ai-train=no")
        }
        "content-usage" => (bad_preference(&value, is_usage), "Content-Usage: train-ai=n, search=y"),
        "license" => (url::Url::parse(&value).is_err().then_some(&*value), "License: https://example.com/license.xml"),
        _ => return false,
    };
    if let Some(fault) = fault {
        found.at("invalid-signal", line.value).kind(form).say(|| {
            words(
                format!("{} is not valid in {}, so readers take it as no statement", quote(fault), quote(name)),
                "here",
                format!("the form is `{form}`"),
            )
        });
    }
    true
}

fn bad_preference(value: &str, is_valid: fn(&str, &str) -> bool) -> Option<&str> {
    let preferences =
        if value.starts_with('/') { value.split_once([' ', '\t']).map_or("", |(_, rest)| rest) } else { value };
    preferences
        .split(',')
        .map(str::trim)
        .find(|pair| !pair.split_once('=').is_some_and(|(key, value)| is_valid(key.trim(), value.trim())))
}

fn is_signal(key: &str, value: &str) -> bool {
    matches!(
        (key, value),
        ("search" | "ai-input" | "ai-train", "yes" | "no") | ("use", "immediate" | "reference" | "full")
    )
}

/// The vocabulary is still a draft, so any lower-case key passes but those of `Content-Signal`.
fn is_usage(key: &str, value: &str) -> bool {
    let is_key = !key.is_empty()
        && key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        && !matches!(key, "ai-train" | "ai-input");
    is_key && matches!(value.split(';').next(), Some("y" | "n"))
}
