//! How far a file lets each major AI crawler in.

use serde::Serialize;

use crate::crawler::{Crawler, Verdict, View, catalogue};
use crate::proof::{Budget, can_win};
use crate::robots::{Access, Robots};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Open,
    PartlyBlocked,
    Blocked,
}

impl Standing {
    pub fn of(view: &View<'_>) -> Self {
        let (matcher, budget) = (view.matcher(), Budget::default());
        let rules = || std::iter::once(None).chain((0..matcher.rules().len() as u32).rev().map(Some));
        match [Access::Allowed, Access::Blocked]
            .map(|access| rules().any(|rule| matcher.access(rule) == access && can_win(matcher, rule, &budget)))
        {
            [_, false] => Self::Open,
            [true, true] => Self::PartlyBlocked,
            [false, true] => Self::Blocked,
        }
    }

    pub fn name(self) -> &'static str {
        ["open", "partly blocked", "blocked"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct AiCrawler {
    pub token: &'static str,
    pub operator: &'static str,
    pub category: &'static str,
    pub before: Option<Standing>,
    pub standing: Standing,
    /// Why a block may mean less than it seems.
    pub caveat: Option<&'static str>,
    /// The first `User-agent` line of the group that it reads.
    pub line: Option<u32>,
}

pub fn ai_crawlers(old: Option<&Robots>, new: &Robots) -> Vec<AiCrawler> {
    let mut entries: Vec<_> = catalogue().entries().iter().filter(|entry| entry.major && entry.is_ai()).collect();
    entries.sort_by_key(|entry| {
        (["ai-training", "ai-search"].iter().position(|category| *category == entry.category).unwrap_or(2), &entry.key)
    });
    let rows = entries.into_iter().map(|entry| {
        let crawler = Crawler::from(entry);
        let view = View::new(new, &crawler);
        let caveat = match view.verdict(Access::Blocked) {
            _ if entry.is_control_token() => Some("control token"),
            (Verdict::Blocked, None) => None,
            _ => Some("may not obey"),
        };
        let before = old.map(|old| Standing::of(&View::new(old, &crawler)));
        AiCrawler {
            token: entry.token,
            operator: entry.operator,
            category: entry.category,
            before,
            standing: Standing::of(&view),
            caveat,
            line: view.agent_line,
        }
    });
    rows.collect()
}
