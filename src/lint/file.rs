//! The size and the characters of the file, and what the build left in it.

use memchr::memmem;

use super::findings::{Findings, words};
use crate::edit::Edit;
use crate::problem::Severity;
use crate::robots::line::{self, BOM};
use crate::robots::{Key, Line, READ_LIMIT};
use crate::words::{count, quote, thousands};

pub const PLACEHOLDERS: [(&str, &str); 6] =
    [("{{", "}}"), ("{%", "%}"), ("<%", "%>"), ("<?", "?>"), ("${", "}"), ("%%", "%%")];

pub fn check(found: &mut Findings<'_>) {
    let robots = found.robots;
    let bytes = robots.bytes();
    if bytes.strip_prefix(BOM).unwrap_or(bytes).trim_ascii().is_empty() {
        let help = "if the build should have written rules, check it; to allow all on purpose, write `User-agent: *` and `Disallow:`";
        found.at("empty-file", 0..0).say(|| words("the file is empty, so everything is allowed", "", help));
        return;
    }
    check_size(found);
    for line in robots.lines() {
        if !check_conflict(found, line) && !check_placeholder(found, line) && !robots.slice(line.span).is_ascii() {
            check_characters(found, line);
        }
    }
    if bytes.starts_with(BOM) {
        let first_is_explained = found.is_explained(1);
        found.at("bom", 0..BOM.len()).mend(Edit::replace(0..BOM.len(), "")).say(|| {
            let message = "the file starts with a byte order mark; major crawlers skip it, but simple parsers lose the first line";
            words(message, "invisible", "save it as UTF-8 without a BOM")
        });
        if !first_is_explained {
            found.reopen(1);
        }
    }
}

fn check_size(found: &mut Findings<'_>) {
    let robots = found.robots;
    if !robots.is_oversize() {
        return;
    }
    let mut lost = line::split(robots.bytes())
        .filter(|line| line.span.end > READ_LIMIT && matches!(line.lenient, Some(Key::Rule(_))));
    let (span, severity, label) = match lost.next() {
        Some(first) => (
            first.span,
            Severity::Error,
            format!("the first of {} that are cut or lost", count(lost.count() + 1, "rule")),
        ),
        None => ((READ_LIMIT..READ_LIMIT + 1).into(), Severity::Warning, "reading stops here".to_owned()),
    };
    found.at("too-large", span).severity(severity).say(|| {
        let size = thousands(robots.bytes().len());
        let message = format!(
            "the file has {size} bytes: most crawlers read only the first 500 KiB, and Yandex then allows everything"
        );
        words(message, label, "replace lists of single URLs by prefixes and wildcards")
    });
    robots.lines().last().into_iter().for_each(|cut| found.explain(cut.number));
}

/// Crawlers skip the markers, and read the rules of both sides.
fn check_conflict(found: &mut Findings<'_>, line: &Line) -> bool {
    let is_marker = ["<<<<<<< ", "||||||| ", ">>>>>>> "]
        .iter()
        .any(|marker| found.robots.slice(line.span).starts_with(marker.as_bytes()));
    let is_marker = is_marker || (found.robots.slice(line.span) == b"=======" && found.has("merge-conflict"));
    if is_marker {
        found.at("merge-conflict", line.span).say(|| {
            words(
                "a merge conflict is left in the file, so crawlers read the rules of both sides",
                "a conflict marker",
                "keep one side, and remove the markers",
            )
        });
    }
    is_marker
}

fn check_placeholder(found: &mut Findings<'_>, line: &Line) -> bool {
    let text = found.robots.slice(line.span);
    if !text.iter().any(|byte| b"{<%".contains(byte)) {
        return false;
    }
    let Some(range) = PLACEHOLDERS.iter().find_map(|(open, close)| {
        let start = memmem::find(text, open.as_bytes())?;
        let inner = start + open.len();
        match memmem::find(&text[inner..], close.as_bytes()) {
            Some(length) => Some(start..inner + length + close.len()),
            None => (start == 0).then_some(0..text.len()),
        }
    }) else {
        return false;
    };
    // Sites block `/*{{name}}` on purpose, because crawlers pick such links out of scripts.
    let may_be_meant = matches!(line.strict, Some(Key::Rule(_)))
        && matches!(found.robots.slice(line.value), [b'/' | b'*', ..])
        && !text[range.clone()].contains(&b' ');
    let severity = if may_be_meant { Severity::Warning } else { Severity::Error };
    found
        .at("template-placeholder", line.span.start + range.start..line.span.start + range.end)
        .severity(severity)
        .say(|| {
            let message = format!("the template was not rendered: crawlers read {} as plain text", quote(&text[range]));
            words(
                message,
                "a placeholder",
                "check the built file, not its template; if this is the built file, mend the build",
            )
        });
    true
}

fn look_alike(character: char) -> Option<&'static str> {
    Some(match character {
        '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{3000}' => "looks like a space",
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "looks like a hyphen",
        '\u{FF1A}' => "looks like a colon",
        '\u{FF0A}' | '\u{2217}' => "looks like a star",
        '\u{FF0F}' | '\u{2215}' => "looks like a slash",
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}' => {
            "is invisible"
        }
        _ => return None,
    })
}

fn check_characters(found: &mut Findings<'_>, line: &Line) {
    let bytes = found.robots.slice(line.span);
    let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let at = |offset: usize, length: usize| line.span.start + offset..line.span.start + offset + length;
    if let Some(offset) = text.find('\u{FFFD}').or((text.len() < bytes.len()).then_some(text.len())) {
        let severity = if matches!(line.lenient, Some(Key::Rule(_))) || line.number == 1 {
            Severity::Error
        } else {
            Severity::Warning
        };
        found.at("encoding", at(offset, 1)).severity(severity).say(|| {
            let message =
                "this line was saved in another encoding than UTF-8, so it does not match the text that it shows";
            words(message, "a lost character", "retype it, and save the file as UTF-8")
        });
    } else if let Some((offset, character, what)) =
        text.char_indices().find_map(|(offset, character)| Some((offset, character, look_alike(character)?)))
    {
        // A path may really hold a dash, and a stray mark on an empty line harms nothing.
        let is_in_path = matches!(line.strict, Some(Key::Rule(_)))
            && line.span.start + offset > line.value.start
            && what == "looks like a hyphen";
        let is_alone = text.chars().all(|character| character.is_whitespace() || look_alike(character).is_some());
        let severity = if is_in_path || is_alone { Severity::Warning } else { Severity::Error };
        found.at("invisible-character", at(offset, character.len_utf8())).severity(severity).kind(what).say(|| {
            let message = format!("U+{:04X} {what}, and crawlers read it as part of the text", u32::from(character));
            words(message, "here", "retype the line in plain ASCII")
        });
    }
}
