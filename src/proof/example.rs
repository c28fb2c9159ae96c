//! Turns a generic URL into one that people can read and crawlers can request.

use crate::robots::request::{Request, first_dot_segment, leading_escape};
use crate::robots::{ANY, Escapes, Glob};

/// Words to try in place of a star. Hex digits are for a rule that ends in half an escape.
const WORDS: [&str; 8] = ["page", "x", "item", "z9", "20", "0", "qj", "zq-jx"];
const LAST_RESORTS: &str =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_~!,;=@:+&'()|[]{}^`\\./?$*%";

/// Past this many stars, an example is not shortened star by star.
const MOST_STARS_TO_TIDY: usize = 32;

pub enum Obstacle {
    NeverRequested,
    /// It holds a dot segment, which survives only after a `?`: these are the ways to get one.
    OnlyInQuery(Vec<Glob>),
}

/// Why no request looks like `region`, whatever fresh text fills its stars.
pub fn obstacle(region: &[u8], escapes: Escapes) -> Option<Obstacle> {
    if let Some(segment) = first_dot_segment(region) {
        let stars = memchr::memchr_iter(ANY, &region[..segment]);
        return Some(Obstacle::OnlyInQuery(
            stars.map(|star| Glob::new([&region[..=star], b"?", &region[star..]].concat())).collect(),
        ));
    }
    let respelled = region.contains(&b'%') && !is_requested_as_is(&fill(region, |_| "x"), escapes);
    respelled.then_some(Obstacle::NeverRequested)
}

fn is_requested_as_is(url: &str, escapes: Escapes) -> bool {
    Request::new(url).path(escapes) == url.as_bytes()
}

fn has_whole_escapes(url: &str) -> bool {
    memchr::memchr_iter(b'%', url.as_bytes()).all(|at| leading_escape(&url.as_bytes()[at..]).is_some())
}

fn fill<'a>(region: &[u8], word_for_star: impl Fn(usize) -> &'a str) -> String {
    let mut url = String::with_capacity(region.len() + 8);
    for (position, literal) in region.split(|&byte| byte == ANY).enumerate() {
        if position > 0 {
            url.push_str(word_for_star(position - 1));
        }
        url.extend(literal.iter().copied().map(char::from));
    }
    url
}

/// The plainest URL of `region` that `passes` confirms.
pub fn natural(region: &[u8], escapes: Escapes, passes: impl Fn(&[u8]) -> bool) -> Option<String> {
    let stars: Vec<usize> = memchr::memchr_iter(ANY, region).collect();
    // `/*/a` and `/*.pdf` read badly as `//a` and `/.pdf`.
    let may_vanish =
        |star: usize| !matches!(region.get(stars[star].wrapping_sub(1)..stars[star] + 2), Some([b'/', _, b'/' | b'.']));
    let attempt = |word: &str, whole_escapes: bool| {
        let holds = |url: &String| {
            is_requested_as_is(url, escapes) && (!whole_escapes || has_whole_escapes(url)) && passes(url.as_bytes())
        };
        let plainest = fill(region, |star| if may_vanish(star) { "" } else { word });
        if holds(&plainest) {
            return Some(plainest);
        }
        let mut best = Some(fill(region, |_| word)).filter(holds)?;
        let mut words = vec![word; stars.len()];
        for star in (0..stars.len().min(MOST_STARS_TO_TIDY)).rev().filter(|&star| may_vanish(star)) {
            words[star] = "";
            match Some(fill(region, |star| words[star])).filter(holds) {
                Some(shorter) => best = shorter,
                None => words[star] = word,
            }
        }
        Some(best)
    };
    let single_characters = (0..LAST_RESORTS.len()).map(|at| &LAST_RESORTS[at..=at]);
    let well_formed = WORDS.iter().find_map(|word| attempt(word, true));
    well_formed
        .or_else(|| WORDS.into_iter().chain(single_characters).chain(["%20", ""]).find_map(|word| attempt(word, false)))
}
