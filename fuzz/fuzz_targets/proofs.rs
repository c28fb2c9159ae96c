//! Two lists of rules and some URLs: the naive matcher must confirm each example, and find no change that was missed.
#![no_main]

#[path = "../../tests/suite/support/naive.rs"]
mod naive;

use robotgate::crawler::{Crawler, View};
use robotgate::proof::{Budget, Depth, flips};
use robotgate::robots::{Escapes, Robots};

type Rules = Vec<(bool, Vec<u8>)>;

fn spell(bytes: &[u8], alphabet: &[u8]) -> String {
    bytes.iter().take(24).map(|&byte| char::from(alphabet[usize::from(byte) % alphabet.len()])).collect()
}

libfuzzer_sys::fuzz_target!(|input: (Rules, Rules, Rules, Vec<Vec<u8>>)| {
    let (shared, removed, added, urls) = input;
    let rules = [removed, added].map(|own| {
        own.iter().chain(&shared).map(|(allows, value)| (*allows, spell(value, b"/*ab?$"))).collect::<Vec<_>>()
    });
    let (files, anyone) = (rules.each_ref().map(|rules| Robots::parse("", naive::file(rules))), Crawler::named("*"));
    let [old, new] = files.each_ref().map(|robots| View::new(robots, &anyone).matcher());
    let [every, widest] =
        [Depth::Every, Depth::Widest].map(|depth| flips(old, new, Escapes::Decoded, depth, &Budget::new(20_000_000)));
    let (Ok(every), Ok(widest)) = (every, widest) else { return };
    assert_eq!(every.is_empty(), widest.is_empty());

    let judge = |url: &str| rules.each_ref().map(|rules| naive::judge(rules, url));
    let lines =
        |flip: &robotgate::proof::Flip| (flip.old.map(|id| old.rule(id).line), flip.new.map(|id| new.rule(id).line));
    for flip in every.iter().chain(&widest) {
        let [before, after] = judge(&flip.witness.example);
        assert!(before.0 != after.0 && (before.1, after.1) == lines(flip));
    }
    for url in urls {
        let [before, after] = judge(&format!("/{}", spell(&url, b"/zab?$")));
        assert!(before.0 == after.0 || every.iter().any(|flip| lines(flip) == (before.1, after.1)));
    }
});
