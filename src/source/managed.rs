//! Blocks that a CDN adds to a served robots.txt.

use std::ops::RangeInclusive;

use crate::robots::Robots;
use crate::robots::line::BOM;

const MARKED: [&str; 2] = ["Cloudflare Managed content", "Cloudflare Bot Preference Sync"];

#[derive(Clone, Debug)]
pub struct Block {
    pub name: &'static str,
    pub lines: RangeInclusive<u32>,
}

fn numbered_lines(robots: &Robots) -> impl Iterator<Item = (u32, &[u8])> {
    let lines = robots.text().lines().iter().map(|&span| robots.slice(span));
    (1..).zip(lines.map(|line| line.strip_prefix(BOM).unwrap_or(line).trim_ascii()))
}

fn is_marker(line: &[u8], edge: &str, name: &str) -> bool {
    line.starts_with(b"# ")
        && line.len() == edge.len() + name.len() + 3
        && line.eq_ignore_ascii_case(format!("# {edge} {name}").as_bytes())
}

/// The outermost marked blocks. The first takes in the comments above it, which are the CDN's preamble.
pub fn blocks(robots: &Robots) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut open: Option<(&'static str, u32)> = None;
    for (number, line) in numbered_lines(robots) {
        match open {
            None => open = MARKED.into_iter().find(|name| is_marker(line, "BEGIN", name)).map(|name| (name, number)),
            Some((name, start)) if is_marker(line, "END", name) => {
                let follows_comments =
                    blocks.is_empty() && robots.lines().first().is_none_or(|first| first.number > start);
                blocks.push(Block { name, lines: if follows_comments { 1 } else { start }..=number });
                open = None;
            }
            Some(_) => {}
        }
    }
    blocks
}

/// Each line, left empty where a block holds it.
fn own_lines(robots: &Robots) -> impl Iterator<Item = &[u8]> {
    let blocks = blocks(robots);
    numbered_lines(robots).map(move |(number, line)| {
        let block = blocks.get(blocks.partition_point(|block| *block.lines.end() < number));
        if block.is_some_and(|block| block.lines.contains(&number)) { &[] } else { line }
    })
}

/// The file less its managed blocks, with every other line at its number.
pub fn without_blocks(robots: &Robots) -> Robots {
    Robots::parse(robots.text().name(), own_lines(robots).collect::<Vec<_>>().join(&b'\n'))
}

/// Whether two files have the same lines, apart from managed blocks and white space.
pub fn same_own_lines(a: &Robots, b: &Robots) -> bool {
    let [a, b] = [a, b].map(|robots| own_lines(robots).filter(|line| !line.is_empty()));
    a.eq(b)
}
