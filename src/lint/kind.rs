//! Files that are something other than a robots.txt.

use memchr::memmem;

use super::file::PLACEHOLDERS;
use super::findings::{Findings, words};
use crate::edit::Edit;
use crate::robots::Line;
use crate::robots::line;
use crate::words::count;

const KEY_PARTS: [&str; 10] =
    ["agent", "llow", "sitemap", "delay", "content-", "license", "host", "index", "clean-", "llm"];
const WRONG_BODY_HELP: &str = "serve the text file at /robots.txt, ahead of any catch-all route, login or error page";

/// Whether the file is something other than a robots.txt.
pub fn check(found: &mut Findings<'_>) -> bool {
    is_not_text(found) || is_markup(found) || has_escaped_newlines(found) || is_other_text(found)
}

/// An error message, a login prompt or JSON: no line even resembles a directive or a placeholder.
fn is_other_text(found: &mut Findings<'_>) -> bool {
    let robots = found.robots;
    let resembles_one = |line: &Line| {
        let name = robots.slice(line.name).to_ascii_lowercase();
        let is_key = name.len() <= 24 && KEY_PARTS.iter().any(|part| memmem::find(&name, part.as_bytes()).is_some());
        line.lenient.is_some()
            || is_key
            || PLACEHOLDERS.iter().any(|(open, _)| robots.slice(line.span).starts_with(open.as_bytes()))
    };
    let has_words = |line: &&Line| robots.slice(line.span).iter().any(u8::is_ascii_alphanumeric);
    let Some(first) = robots.lines().iter().find(has_words).filter(|_| !robots.lines().iter().any(resembles_one))
    else {
        return false;
    };
    let is_html = robots.lines().iter().any(|line| memmem::find(robots.slice(line.span), b"</").is_some());
    found.at(if is_html { "html-body" } else { "no-directives" }, first.span).wrong_kind().say(|| {
        words(
            "this is not a robots.txt: no line is a directive, so everything is allowed",
            "not a directive",
            WRONG_BODY_HELP,
        )
    });
    true
}

fn is_not_text(found: &mut Findings<'_>) -> bool {
    let bytes = found.robots.bytes();
    let by_bom = encoding_rs::Encoding::for_bom(bytes).filter(|(encoding, _)| *encoding != encoding_rs::UTF_8);
    let head = &bytes[..bytes.len().min(64)];
    let what = match bytes {
        [0x1F, 0x8B, ..] => "gzip data",
        _ if by_bom.is_some() || memchr::memchr_iter(0, head).count() * 3 > head.len().max(3) => "UTF-16 or binary",
        _ => return false,
    };
    let decoded = by_bom
        .map(|_| encoding_rs::UTF_8.decode(bytes))
        .filter(|(text, _, is_malformed)| !is_malformed && !text.contains('\0'));
    let mend = decoded.map(|(text, ..)| Edit::replace(0..bytes.len(), text.as_bytes()));
    found.at("encoding", 0..1).wrong_kind().mend(mend).say(|| {
        let help = match by_bom {
            Some(_) => "save it as UTF-8; in Windows PowerShell, use `Set-Content -Encoding ascii` in place of `>`",
            None => "store and serve it as plain UTF-8 text; a compressed body needs `Content-Encoding`",
        };
        words(
            format!("the file is {}, so no crawler finds a rule in it", if by_bom.is_some() { "UTF-16" } else { what }),
            "not UTF-8",
            help,
        )
    });
    true
}

fn is_markup(found: &mut Findings<'_>) -> bool {
    let robots = found.robots;
    let Some(first) = robots.lines().first() else { return false };
    let begins = |line: &Line, openers: &[&str]| {
        let text = robots.slice(line.span);
        openers
            .iter()
            .any(|opener| text.get(..opener.len()).is_some_and(|head| head.eq_ignore_ascii_case(opener.as_bytes())))
    };
    let opens_with_tag = matches!(robots.slice(first.span), [b'<', next, ..] if next.is_ascii_alphabetic() || *next == b'!')
        || begins(first, &["<?xml"]);
    let page = || robots.lines().iter().find(|line| begins(line, &["<!doctype", "<html"]));
    let Some(markup) = opens_with_tag.then_some(first).or_else(page) else { return false };
    let language = if begins(markup, &["<?xml", "<urlset", "<error"]) { "XML" } else { "HTML" };
    let problem = found
        .at("html-body", markup.span)
        .wrong_kind()
        .say(|| words(format!("this is {language}, not a robots.txt"), "markup starts here", WRONG_BODY_HELP));
    let directives = robots.lines().iter().filter(|line| line.lenient.is_some()).count();
    problem.into_iter().for_each(|problem| {
        problem.notes.push(match directives {
            0 => "crawlers find no rule in it, so everything is allowed".to_owned(),
            _ => format!("crawlers still read the {} in it that stand alone", count(directives, "directive")),
        });
    });
    true
}

fn has_escaped_newlines(found: &mut Findings<'_>) -> bool {
    let robots = found.robots;
    let bytes = robots.bytes();
    let starts_directive = |at: &usize| {
        line::split(&bytes[at + 2..bytes.len().min(at + 40)]).next().is_some_and(|line| line.strict.is_some())
    };
    let Some(first) = memmem::find_iter(bytes, br"\n").find(starts_directive) else { return false };
    // In a comment above real lines, it is only text.
    if robots.lines().len() > 1 && robots.lines().iter().all(|line| !(line.span.start..line.span.end).contains(&first))
    {
        return false;
    }
    let mend = str::from_utf8(bytes).ok().map(|text| {
        Edit::replace(0..bytes.len(), text.replace("\r\n", "\n").replace(r"\r\n", "\n").replace(r"\n", "\n"))
    });
    found.at("escaped-newlines", first..first + 2).wrong_kind().mend(mend).say(|| {
        let help = "write real line ends: `printf` in place of `echo`, or a string that is not raw";
        words(
            r"a backslash and `n` stand where line ends belong, so crawlers read one long line",
            "not a line end",
            help,
        )
    });
    true
}
