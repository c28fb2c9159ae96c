//! Values as a policy spells them, for YAML that robotgate writes or suggests.

/// Any text as one YAML value, inside brackets too.
pub fn scalar(text: &str) -> String {
    let is_word = |character: char| character.is_ascii_alphanumeric() || "/._-".contains(character);
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/')
        && text.chars().all(is_word)
        && !text.eq_ignore_ascii_case("null");
    if is_plain { text.to_owned() } else { crate::report::to_json(&text) }
}

pub fn values<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    match items.into_iter().map(scalar).collect::<Vec<_>>().as_slice() {
        [one] => one.clone(),
        many => format!("[{}]", many.join(", ")),
    }
}
