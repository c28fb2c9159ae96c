//! The groups of a file, as one dialect reads them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::line::is_blank;
use super::matcher::Shapes;
use super::{Dialect, Key, Matcher, Robots, Rule};
use crate::text::Span;

/// A run of `User-agent` lines and the rules that follow it.
#[derive(Debug, Default)]
pub struct Group {
    pub agent_lines: Vec<u32>,
    /// Every `Allow` and `Disallow` line, also those that match nothing.
    pub rule_lines: Vec<u32>,
    rules: Range<usize>,
}

/// The groups that name one token, merged. Tokens with the same groups share a section.
pub struct Section {
    pub groups: Vec<usize>,
    matcher: OnceLock<Matcher>,
}

pub struct Reading {
    groups: Vec<Group>,
    rules: Vec<Rule>,
    sections: Vec<Section>,
    /// By lower-case token: its section, and the first line that names it.
    tokens: FxHashMap<Vec<u8>, (usize, u32)>,
    shapes: Arc<Shapes>,
}

/// The token that a `User-agent` value names in a dialect.
pub fn agent_token(value: &[u8], dialect: Dialect) -> &[u8] {
    if !dialect.switches().cuts_agent {
        return value.split(|&byte| byte == b'/').next().unwrap_or_default().trim_ascii_end();
    }
    match value {
        [b'*'] => b"*",
        [b'*', next, ..] if is_blank(*next) => b"*",
        _ => &value[..value.iter().take_while(|byte| byte.is_ascii_alphabetic() || b"_-".contains(byte)).count()],
    }
}

impl Reading {
    pub(super) fn new(robots: &Robots, dialect: Dialect) -> Self {
        let switches = dialect.switches();
        let lines = if switches.oversize_allows_all && robots.is_oversize() { &[] } else { robots.lines() };
        let mut groups: Vec<Group> = Vec::new();
        let mut rules = Vec::new();
        let mut named: FxHashMap<Vec<u8>, (Vec<usize>, u32)> = FxHashMap::default();
        let mut taking_agents = false;
        for line in lines {
            let read = Span::from(line.value.start..line.value.end.min(line.start + switches.line_limit));
            let value = robots.slice(read);
            match line.key(dialect) {
                Some(Key::UserAgent) => {
                    if !std::mem::replace(&mut taking_agents, true) {
                        groups.push(Group { rules: rules.len()..rules.len(), ..Group::default() });
                    }
                    let position = groups.len() - 1;
                    groups[position].agent_lines.push(line.number);
                    let token = agent_token(value, dialect).to_ascii_lowercase();
                    let (own, _) = named.entry(token).or_insert_with(|| (Vec::new(), line.number));
                    if own.last() != Some(&position) {
                        own.push(position);
                    }
                }
                Some(Key::Rule(access)) => {
                    taking_agents = false;
                    if let Some(group) = groups.last_mut() {
                        Rule::compile_into(&mut rules, line.number, access, value, dialect);
                        group.rule_lines.push(line.number);
                        group.rules.end = rules.len();
                    }
                }
                _ => taking_agents &= !switches.records_split_groups,
            }
        }
        named.remove(b"".as_slice());

        let mut sections = Vec::new();
        let mut section_of: FxHashMap<Vec<usize>, usize> = FxHashMap::default();
        let mut tokens = FxHashMap::with_capacity_and_hasher(named.len(), Default::default());
        for (token, (own, line)) in named {
            let section = *section_of.entry(own).or_insert_with_key(|own| {
                sections.push(Section { groups: own.clone(), matcher: OnceLock::new() });
                sections.len() - 1
            });
            tokens.insert(token, (section, line));
        }
        Self { groups, rules, sections, tokens, shapes: Arc::clone(&robots.shapes) }
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub fn rules_of(&self, group: &Group) -> &[Rule] {
        &self.rules[group.rules.clone()]
    }

    /// The group that a `User-agent` or rule line belongs to.
    pub fn group_at(&self, line: u32) -> Option<&Group> {
        self.groups[..self.groups.partition_point(|group| group.agent_lines[0] <= line)].last()
    }

    /// The section for a lower-case token, and the first line that names it.
    pub fn section(&self, token: &str) -> Option<(&Section, u32)> {
        self.tokens.get(token.as_bytes()).map(|&(section, line)| (&self.sections[section], line))
    }

    pub fn matcher<'a>(&'a self, section: &'a Section) -> &'a Matcher {
        section.matcher.get_or_init(|| {
            let rules = section.groups.iter().flat_map(|&group| self.rules_of(&self.groups[group]));
            Matcher::new(rules.cloned().collect(), &self.shapes)
        })
    }

    /// The rules of all sections together, which merging can make far more than the file has.
    pub fn merged_rule_count(&self) -> usize {
        self.sections.iter().flat_map(|section| &section.groups).map(|&group| self.groups[group].rules.len()).sum()
    }
}
