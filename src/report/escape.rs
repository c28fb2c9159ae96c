//! Keeps input from acting on a terminal or a CI runner, which reads commands out of any log.

use std::borrow::Cow;

/// GitHub and Azure honour these anywhere in a line.
const COMMAND_OPENERS: [&str; 2] = ["##[", "##vso["];

/// Controls, and the marks that hide or reorder text.
pub fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

/// One character for each, so that columns stay in place.
pub fn visible(character: char) -> char {
    match character {
        '\t' => ' ',
        '\0'..='\x1F' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if is_unsafe(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// Writes `bracket` for the `[` that would open a command.
pub fn without_commands<'a>(text: Cow<'a, str>, bracket: &str) -> Cow<'a, str> {
    COMMAND_OPENERS.iter().fold(text, |text, opener| {
        if text.contains(opener) { text.replace(opener, &opener.replace('[', bracket)).into() } else { text }
    })
}

/// Text for the inside of a line.
pub fn inline(text: &str) -> Cow<'_, str> {
    let text =
        if text.contains(is_unsafe) { Cow::Owned(text.chars().map(visible).collect()) } else { Cow::Borrowed(text) };
    without_commands(text, "［")
}

/// Text that only white space may precede: a runner trims a line before it looks for `::`.
pub fn line(text: &str) -> Cow<'_, str> {
    match inline(text) {
        text if text.trim_start().starts_with("::") => text.replacen("::", ": :", 1).into(),
        text => text,
    }
}
