//! Every switch of every dialect.

use crate::support::folder;

/// `expected` has a letter for google, rfc9309, bing and yandex: `a` for allowed, `B` for blocked.
#[track_caller]
fn reads(robots: impl AsRef<[u8]>, bot: &str, url: &str, expected: &str) {
    let folder = folder(&[]);
    folder.write("robots.txt", robots);
    let letter = |dialect| {
        ['a', 'B', '!'][folder.run(&format!("test robots.txt {url} --bot '{bot}' --dialect {dialect}")).code as usize]
    };
    assert_eq!(String::from_iter(["google", "rfc9309", "bing", "yandex"].map(letter)), expected, "{bot} {url}");
}

#[test]
fn typos() {
    for line in ["Disalow: /a", "Disallow /a", "Disallowed: /a"] {
        reads(format!("User-agent: *\n{line}"), "x", "/a", "Baaa");
    }
    reads(b"\xEF\xBBUser-agent: *\nDisallow: /a", "x", "/a", "Baaa");
}

#[test]
fn agent_values() {
    reads("User-agent: MJ12bot\nDisallow: /", "MJ12bot", "/", "aBBB");
    reads("User-agent: Kangaroo Bot\nDisallow: /", "Kangaroo Bot", "/", "aBBB");
    reads("User-agent: Kangaroo Bot\nDisallow: /", "Kangaroo", "/", "Baaa");
    reads("User-agent: acme/2.1\nDisallow: /", "ACME", "/", "BBBB");
}

#[test]
fn escapes() {
    reads("User-agent: *\nDisallow: /%7Ea", "x", "/~a", "aBBB");
    reads("User-agent: *\nDisallow: /~a", "x", "/%7ea", "aBBB");
    reads("User-agent: *\nDisallow: /a%2Fb", "x", "/a/b", "aaaa");
    reads("User-agent: *\nDisallow: /a%2A%24", "x", "/a*$", "aBBB");
    reads("User-agent: *\nDisallow: /café", "x", "/caf%c3%a9", "BBBB");
}

#[test]
fn index_pages() {
    reads("User-agent: *\nDisallow: /\nAllow: /a/index.html", "x", "/a/", "aBBB");
}

#[test]
fn records_between_agents() {
    reads("User-agent: x\nCrawl-delay: 5\nUser-agent: y\nDisallow: /", "x", "/", "BBaB");
}

#[test]
fn the_length_of_wildcards() {
    reads("User-agent: *\nAllow: /ab\nDisallow: /a*b", "x", "/ab", "BBBa");
    reads("User-agent: *\nAllow: /ab\nDisallow: /ab$", "x", "/ab", "BBBa");
}

#[test]
fn an_empty_disallow() {
    reads("User-agent: *\nDisallow: /\nDisallow:", "x", "/a", "BBBa");
}

#[test]
fn over_500_kib() {
    let robots = format!("User-agent: *\nDisallow: /early\n{}Disallow: /late\n", "# padding\n".repeat(52_000));
    reads(&robots, "x", "/early", "BBBa");
    reads(&robots, "x", "/late", "aaaa");
}

#[test]
fn long_lines() {
    let path = format!("/{}", "a".repeat(17_000));
    reads(format!("User-agent: *\nDisallow: {path}b"), "x", &path, "Baaa");
}

#[test]
fn what_all_share() {
    reads("\u{FEFF}User-agent: *\rDisallow: /a\r\nAllow: /a/b\n", "x", "/a", "BBBB");
    reads("User-agent: *\nDisallow: /a\nAllow: /a", "x", "/a", "aaaa");
    reads("User-agent: *\nDisallow: /a", "x", "/A", "aaaa");
    reads("User-agent: *\nDisallow: /", "x", "/robots.txt", "aaaa");
    reads("User-agent: *\nDisallow: /a", "x", "/b/../a#c", "BBBB");
}
