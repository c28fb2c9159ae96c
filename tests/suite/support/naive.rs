//! The slowest matcher that could be right, for one group in RFC 9309 and text without escapes.

/// Whether it allows, and its value.
pub type Rule = (bool, String);

/// The file in which `rules[n]` is on line `n + 2`.
pub fn file(rules: &[Rule]) -> String {
    rules.iter().fold("User-agent: *\n".to_owned(), |file, (allows, value)| {
        format!("{file}{}: {value}\n", if *allows { "Allow" } else { "Disallow" })
    })
}

/// `*` is any text, and the whole of `url` must match.
pub fn glob_matches(glob: &str, url: &str) -> bool {
    let mut reached: Vec<bool> = (0..=url.len()).map(|end| end == 0).collect();
    for symbol in glob.bytes() {
        let follows = |end: usize| {
            if symbol == b'*' {
                reached[..=end].contains(&true)
            } else {
                end > 0 && reached[end - 1] && url.as_bytes()[end - 1] == symbol
            }
        };
        reached = (0..=url.len()).map(follows).collect();
    }
    reached[url.len()]
}

/// Whether `url` is allowed, and the line that decides.
pub fn judge(rules: &[Rule], url: &str) -> (bool, Option<u32>) {
    let matches = |value: &str| {
        value.starts_with(['/', '*'])
            && glob_matches(&value.strip_suffix('$').map_or(format!("{value}*"), str::to_owned), url)
    };
    let matching = rules.iter().zip(2..).filter(|((_, value), _)| matches(value));
    let winner = matching.max_by_key(|((allows, value), line)| (value.len(), *allows, std::cmp::Reverse(*line)));
    winner.map_or((true, None), |((allows, _), line)| (*allows, Some(line)))
}
