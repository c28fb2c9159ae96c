//! Generated input: URL lists, and files and policies of a given size.

use std::fmt::Write;

const WORDS: [&str; 16] = [
    "news",
    "products",
    "how-to",
    "2026",
    "winter-boots",
    "reviews",
    "about",
    "de",
    "best-laptops-for-students",
    "category",
    "p",
    "tech",
    "video",
    "a1b2c3",
    "help",
    "images",
];

/// The same numbers on every run.
struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides
    }

    fn word(&mut self) -> &'static str {
        WORDS[self.roll(WORDS.len())]
    }
}

/// Absolute URLs: 30% made from the rules of `robots`, the rest ordinary paths.
pub fn urls(robots: &str, count: usize) -> String {
    let values = robots
        .lines()
        .filter_map(|line| line.split('#').next()?.split_once("llow:"))
        .map(|(_, value)| value.trim().trim_end_matches('$'));
    let values: Vec<&str> = values.filter(|value| value.starts_with(['/', '*'])).collect();
    let (mut dice, mut list) = (Dice(1), String::new());
    for _ in 0..count {
        let path = match dice.roll(10) {
            0..3 if !values.is_empty() => {
                values[dice.roll(values.len())].replace('*', dice.word()) + ["", dice.word()][dice.roll(2)]
            }
            _ => {
                let folders: String = (0..=dice.roll(4)).map(|_| format!("/{}", dice.word())).collect();
                format!("{folders}-{}{}", dice.roll(1_000_000), ["", "/", ".html", "?page=2&sort=price"][dice.roll(4)])
            }
        };
        writeln!(list, "https://www.example.com/{}", path.trim_start_matches('/')).unwrap();
    }
    list
}

pub fn rules(count: usize, step: usize) -> String {
    let rule = |n: usize| match n % 4 {
        0 => format!("Allow: /s{}/open/\n", n + 1),
        1 => format!("Disallow: /s{n}/\n"),
        2 => format!("Disallow: /s{n}/*.pdf$\n"),
        _ if n < 40 => format!("Disallow: /*?k{n}=\n"),
        _ => format!("Disallow: /s{n}/*?k=\n"),
    };
    "User-agent: *\n".to_owned() + &(0..count).step_by(step).map(rule).collect::<String>()
}

pub fn groups(count: usize, step: usize) -> String {
    (0..count).step_by(step).map(|n| format!("User-agent: b{n}\nDisallow: /{n}/\n")).collect()
}

pub fn targets(count: usize) -> String {
    "robots: new.txt\nextends: [production, block-ai]\ntargets:\n".to_owned()
        + &(0..count).map(|n| format!("  t{n}: {{}}\n")).collect::<String>()
}
