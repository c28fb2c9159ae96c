//! Lines whose key is mistyped, unknown, or read by few crawlers.

use super::findings::{Findings, words};
use super::signals;
use crate::edit::Edit;
use crate::problem::Severity;
use crate::robots::{Key, Line};
use crate::words::{closest, quote};

/// Keys outside the standard, and who reads them.
const EXTENSIONS: [(&str, &str); 13] = [
    ("Crawl-delay", "Bing, Anthropic, Ahrefs and some others read it; Google, Yandex, Apple and Amazon do not"),
    ("Host", "only Yandex read it, until 2018"),
    ("Clean-param", "only Yandex reads it, to spot duplicate URLs; it blocks nothing"),
    ("Request-rate", "Seznam reads it; major crawlers do not"),
    ("Visit-time", "no major crawler reads it"),
    ("Robot-version", "no major crawler reads it"),
    ("Comment", "no major crawler reads it"),
    ("Indexpage", "only 360 Search reads it"),
    ("Schemamap", "it points to schema.org feeds, and blocks nothing"),
    ("Agentmap", "no crawler is known to read it"),
    ("LLMs", "no crawler is known to read it"),
    ("LLM-Policy", "no major crawler is known to read it"),
    ("ACAP-", "no major crawler reads it"),
];

pub fn check(found: &mut Findings<'_>) {
    for line in found.open_lines().into_iter().filter(|line| line.strict.is_none()) {
        let name = String::from_utf8_lossy(found.robots.slice(line.name));
        if !(line.has_colon && check_known(found, line, &name)
            || check_colon(found, line)
            || line.has_colon && check_spelling(found, line, &name))
        {
            let what = if line.has_colon { format!("the key {}", quote(&*name)) } else { "this line".to_owned() };
            found.at("unknown-directive", if line.has_colon { line.name } else { line.span }).say(|| {
                words(
                    format!("no crawler is known to read {what}"),
                    "ignored",
                    "remove it, or start it with `#` to make it a comment",
                )
            });
        }
    }
}

fn check_known(found: &mut Findings<'_>, line: &Line, name: &str) -> bool {
    let is = |key: &str| {
        name.get(..if key.ends_with('-') { key.len() } else { name.len() })
            .is_some_and(|name| name.eq_ignore_ascii_case(key))
    };
    if is("Noindex") || is("Nofollow") {
        found.at("noindex-directive", line.name).say(|| {
            let help = "send `X-Robots-Tag: noindex` or a robots meta tag from the page, and leave the page crawlable";
            words(
                format!("{} in robots.txt does nothing: Google stopped reading it in 2019", quote(name)),
                "ignored",
                help,
            )
        });
    } else if let Some((key, readers)) = EXTENSIONS.iter().find(|(key, _)| is(key)) {
        found.at("nonstandard-directive", line.name).kind(*key).say(|| {
            words(
                format!("{} is outside the standard: {readers}", quote(name)),
                "here",
                "keep it only for those that read it",
            )
        });
    } else {
        return signals::check(found, line, name);
    }
    true
}

fn readers(line: &Line) -> &'static str {
    if line.lenient.is_some() {
        "Google still obeys it, but other crawlers ignore the line"
    } else {
        "crawlers ignore the line"
    }
}

fn check_colon(found: &mut Findings<'_>, line: &Line) -> bool {
    let text = found.robots.slice(line.span);
    let Some((key, rest)) = Key::all().find_map(|key| {
        let (head, rest) = text.split_at_checked(key.name().len())?;
        let is_parted = matches!(rest.first(), None | Some(b' ' | b'\t' | b';' | b'=' | b'/' | b'*'));
        (head.eq_ignore_ascii_case(key.name().as_bytes()) && is_parted).then_some((key, rest))
    }) else {
        return false;
    };
    let value = &rest[rest.iter().take_while(|byte| b" \t;=".contains(byte)).count()..];
    let is_value = !value.contains(&b' ') && (!matches!(key, Key::Rule(_)) || matches!(value, [] | [b'/' | b'*', ..]));
    if !is_value && line.lenient.is_none() {
        return false;
    }
    let gap = line.span.start + key.name().len()..line.span.end - value.len();
    let mend = (is_value && !value.is_empty()).then(|| Edit::replace(gap, ": "));
    found.at("missing-colon", line.span).mend(mend).say(|| {
        words(
            format!("`{}` has no colon: {}", key.name(), readers(line)),
            "no colon after the key",
            format!("write `{}: {}`", key.name(), crate::words::clip(&String::from_utf8_lossy(value), 80)),
        )
    });
    true
}

fn check_spelling(found: &mut Findings<'_>, line: &Line, name: &str) -> bool {
    let candidates = Key::all().map(Key::name).chain(["Crawl-delay"]);
    let near = closest(name, candidates)
        .filter(|near| !near.ends_with("llow") || near.as_bytes()[0].eq_ignore_ascii_case(&name.as_bytes()[0]));
    let Some(meant) = near.or(line.lenient.map(Key::name)) else { return false };
    let severity = if meant == "Crawl-delay" { Severity::Warning } else { Severity::Error };
    let mend = near.map(|near| Edit::replace(line.name, near));
    found.at("misspelled-directive", line.name).kind(meant).severity(severity).mend(mend).say(|| {
        let message = match near {
            Some(_) => format!("{} is misspelled: {}", quote(name), readers(line)),
            None => format!("Google reads {} as `{meant}`, and other crawlers ignore it", quote(name)),
        };
        words(
            message,
            format!("not `{meant}`"),
            format!("write `{meant}`{}", if near.is_some() { "" } else { ", or remove the line" }),
        )
    });
    true
}
