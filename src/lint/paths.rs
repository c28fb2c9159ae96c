//! The values of `Allow` and `Disallow` lines.

use memchr::memmem;

use super::findings::{Findings, words};
use crate::edit::Edit;
use crate::problem::Severity;
use crate::robots::request::{first_dot_segment, is_never_sent, leading_escape, split_origin};
use crate::robots::{Access, Key, Line};
use crate::source::Site;
use crate::words::{clip, quote};

const REGEX_MARKS: [&str; 11] = [r"\.", r"\d", r"\w", r"\?", r"\/", "[0-9", "[a-z", "[^", ".+", "(.*", "(?"];
const PRIVATE_WORDS: [&str; 11] = [
    "backup",
    "secret",
    "password",
    "passwd",
    "credential",
    "confidential",
    "phpmyadmin",
    "/.git",
    "/.env",
    "/.svn",
    ".sql",
];

pub fn check(found: &mut Findings<'_>, site: Option<&Site>) {
    let robots = found.robots;
    // With no site given, the first sitemap tells which origin is this file's.
    let sitemap = robots
        .lines()
        .iter()
        .find(|line| line.strict == Some(Key::Sitemap))
        .and_then(|line| str::from_utf8(robots.slice(line.value)).ok());
    let home = site.map(Site::origin).or_else(|| Some(split_origin(sitemap?).ok()?.0));
    for line in found.open_lines() {
        let (Some(Key::Rule(access)), Ok(value)) = (line.strict, str::from_utf8(robots.slice(line.value))) else {
            continue;
        };
        let is_faulty = value.is_empty()
            || check_start(found, line, value, home)
            || check_characters(found, line, value)
            || check_regex(found, line, value);
        if !is_faulty && access == Access::Blocked {
            check_reach(found, line, value);
        }
    }
}

fn check_start(found: &mut Findings<'_>, line: &Line, value: &str, home: Option<&str>) -> bool {
    if value.starts_with(['/', '*']) {
        return false;
    }
    let (kind, meant, is_certain) = match split_origin(value) {
        Ok((origin, path)) => {
            ("is a full URL", path.to_owned(), Some(origin) == home && path.len() > 1 && path.starts_with('/'))
        }
        Err(_) if value.starts_with('^') => return check_regex(found, line, value),
        Err(_) if value.starts_with(['?', '&', '.']) && !value.starts_with("./") => {
            ("does not start with `/`", format!("/*{value}"), false)
        }
        Err(_) => {
            let first = value.split('/').next().unwrap_or_default();
            let is_name = value.starts_with(|c: char| c.is_alphanumeric() || c == '_')
                && !value.contains([' ', ':', '='])
                && !(first.contains('.') && value.contains('/'));
            (
                "does not start with `/`",
                format!("/{}", value.trim_start_matches("./")),
                is_name && value.contains(['/', '.']),
            )
        }
    };
    let mend = is_certain.then(|| Edit::replace(line.value, meant.as_str()));
    found.at("invalid-path", line.value).kind(kind).mend(mend).say(|| {
        let help = if meant.len() > 1 {
            format!("write `{}`", clip(&meant, 120))
        } else {
            "give a path on this site, or remove the line".to_owned()
        };
        words(format!("{} {kind}, so it matches nothing", quote(value)), "never matches", help)
    });
    true
}

fn check_characters(found: &mut Findings<'_>, line: &Line, value: &str) -> bool {
    let bytes = value.as_bytes();
    // A star may complete half an escape.
    let is_bad_escape = |at: usize| {
        let rest = &bytes[at + 1..];
        leading_escape(&bytes[at..]).is_none()
            && !matches!(&rest[usize::from(rest.first().is_some_and(u8::is_ascii_hexdigit))..], [] | [b'*', ..])
    };
    let mut mend = None;
    let (severity, what, help) = match bytes.iter().find(|byte| byte.is_ascii() && is_never_sent(**byte)) {
        Some(b' ' | b'\t') => {
            let is_one_name = value.split(' ').skip(1).all(|word| word.starts_with(char::is_alphanumeric))
                && !value.contains([':', '\t']);
            let ends_as_path =
                value.ends_with('/') || value.rsplit(' ').next().is_some_and(|last| last.contains(['.', '/']));
            mend = (is_one_name && ends_as_path).then(|| Edit::replace(line.value, value.replace(' ', "%20")));
            (
                Severity::Error,
                "holds a space, which a request sends as `%20`, so it matches nothing",
                "write `%20` for a space, and give each path a line of its own",
            )
        }
        Some(_) => (
            Severity::Error,
            "holds a character that a request sends only percent-encoded, so it matches nothing",
            "remove or percent-encode it",
        ),
        None if found.robots.bytes().get(line.value.end) == Some(&b'#') => (
            Severity::Warning,
            "is all that crawlers read here, since `#` starts a comment",
            "crawlers never send a fragment: remove the rule, or put a space before the comment",
        ),
        None if memchr::memchr_iter(b'%', bytes).any(is_bad_escape) => {
            (Severity::Warning, "holds a `%` that starts no escape", "write `%25` for a percent sign")
        }
        None if !value.contains('*') && first_dot_segment(&[bytes, b"x"].concat()).is_some() => (
            Severity::Warning,
            "holds a `.` or `..` segment, which crawlers resolve before they match",
            "write the resolved path",
        ),
        None => return false,
    };
    found
        .at("invalid-path", line.value)
        .kind(what)
        .severity(severity)
        .mend(mend)
        .say(|| words(format!("{} {what}", quote(value)), "here", help));
    true
}

fn check_regex(found: &mut Findings<'_>, line: &Line, value: &str) -> bool {
    let is_regex = value.starts_with('^')
        || (value.contains(['\\', '[', '+', '('])
            && (REGEX_MARKS.iter().any(|mark| value.contains(mark)) || value.contains('|')));
    // `/$file/` and `/$id$/` are real paths.
    let has_inner_dollar = value.split_once('$').is_some_and(|(_, rest)| rest.starts_with(['*', '/', '$', '?']));
    let (what, help) = match (is_regex, has_inner_dollar) {
        (true, _) => (
            "looks like a regular expression, but crawlers read all but `*` and a final `$` as plain text",
            "use `*` for any text, and one rule for each alternative",
        ),
        (_, true) => (
            "has a `$` inside it, which matches a dollar sign: only a final `$` means the end",
            "move the `$` to the end, or remove it",
        ),
        _ => return false,
    };
    found.at("regex-syntax", line.value).kind(what).say(|| words(format!("{} {what}", quote(value)), "here", help));
    true
}

fn check_reach(found: &mut Findings<'_>, line: &Line, value: &str) {
    let is_short_name = (2..=6).contains(&value.len())
        && value.starts_with('/')
        && value.bytes().skip(1).all(|byte| byte.is_ascii_alphanumeric());
    if is_short_name {
        found.at("broad-prefix", line.value).say(|| {
            words(
                format!("{} also blocks longer names, such as `{value}-guide`", quote(value)),
                "a prefix",
                format!("for the folder and its page alone, write `{value}/` and `{value}$`"),
            )
        });
    }
    if let Some(stem) = value
        .strip_suffix('$')
        .filter(|stem| !stem.contains('?') && stem.rsplit('/').next().is_some_and(|name| name.contains('.')))
    {
        found.at("query-escapes-anchor", line.value).say(|| {
            words(
                format!("{} does not match once a query string is added", quote(value)),
                "ends the URL",
                format!("add a rule for {} if that matters", quote(format!("{stem}?"))),
            )
        });
    }
    let lower = value.to_ascii_lowercase();
    let is_form = ["forgot", "reset", "lost", "change", "recover", "user", "account", "secretar"]
        .iter()
        .any(|word| lower.contains(word));
    if !is_form && PRIVATE_WORDS.iter().any(|word| memmem::find(lower.as_bytes(), word.as_bytes()).is_some()) {
        found.at("private-path", line.value).say(|| {
            words(
                format!("{} tells anyone who reads this file where to look", quote(value)),
                "public",
                "robots.txt is no access control: protect or remove what is there",
            )
        });
    }
}
