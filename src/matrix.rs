//! Verdicts for given URLs and crawlers, each with its trace.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::crawler::{Route, Verdict, View};
use crate::problem::Problem;
use crate::robots::request::Request;
use crate::robots::{Access, Decision, Dialect, RuleId};
use crate::source::Site;
use crate::words::{clip, count, list, quote, quote_whole};

/// Who `test` asks when no crawler is given.
pub const DEFAULT_BOTS: [&str; 5] = ["Googlebot", "bingbot", "GPTBot", "ClaudeBot", "*"];

/// A rule as reports cite it.
#[derive(Clone, Debug, Serialize)]
pub struct CitedRule {
    pub line: u32,
    pub text: String,
    pub octets: u32,
}

impl CitedRule {
    pub fn new(view: &View<'_>, rule: Option<RuleId>) -> Option<Self> {
        let rule = view.matcher().rule(rule?);
        Some(Self {
            line: rule.line,
            text: clip(&view.robots.line_text(rule.line), 2048).into_owned(),
            octets: rule.octets,
        })
    }

    pub fn describe(rule: Option<&Self>) -> String {
        rule.map_or("no rule matches".to_owned(), |rule| {
            format!("line {}: {} ({})", rule.line, quote(&rule.text), count(rule.octets as usize, "octet"))
        })
    }
}

/// The part of a trace that depends only on the crawler and on what the rules say.
#[derive(Clone, Debug, Serialize)]
pub struct Ruling {
    pub bot: String,
    pub verdict: Verdict,
    pub by_rules: Access,
    pub note: Option<&'static str>,
    pub dialect: Dialect,
    pub group: Option<String>,
    pub group_line: Option<u32>,
    pub group_choice: Route,
    /// The choice of group in words.
    pub reads: String,
}

impl Ruling {
    pub fn new(view: &View<'_>, by_rules: Access) -> Self {
        let (verdict, note) = view.verdict(by_rules);
        Self {
            bot: view.crawler.token().to_owned(),
            verdict,
            by_rules,
            note,
            dialect: view.crawler.dialect,
            group: view.group_token().map(str::to_owned),
            group_line: view.agent_line,
            group_choice: view.route,
            reads: view.explain_route(),
        }
    }

    /// How a trace in words ends, after the rules.
    pub fn ending(&self) -> String {
        format!("; reads {}{}", self.reads, self.note.map(|note| format!("; {note}")).unwrap_or_default())
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Trace {
    #[serde(flatten)]
    pub ruling: Ruling,
    pub rule: Option<CitedRule>,
    pub beat: Option<CitedRule>,
}

impl Trace {
    pub fn new(view: &View<'_>, decision: Decision) -> Self {
        let ruling = Ruling::new(view, view.matcher().access(decision.winner));
        Self { ruling, rule: CitedRule::new(view, decision.winner), beat: CitedRule::new(view, decision.beaten) }
    }
}

/// A whole matrix in memory, for the formats that cannot stream. Equal traces are stored once.
#[derive(Debug, Default, Serialize)]
pub struct Matrix {
    pub bots: Vec<String>,
    pub traces: Vec<Trace>,
    /// Each URL, and for each bot a position in `traces`.
    pub rows: Vec<(String, Vec<u32>)>,
    /// URLs past the room that was given.
    pub omitted: usize,
    #[serde(skip)]
    known: FxHashMap<(usize, Option<RuleId>, Option<RuleId>), u32>,
}

impl Matrix {
    /// What a page in a browser can hold.
    pub const CELLS_FOR_PEOPLE: usize = 250_000;

    pub fn new(views: &[View<'_>]) -> Self {
        Self { bots: views.iter().map(|view| view.crawler.token().to_owned()).collect(), ..Self::default() }
    }

    /// `views` must be those that it was made with.
    pub fn add(&mut self, views: &[View<'_>], url: &str, request: &Request<'_>, most_cells: usize) {
        if self.rows.len() * views.len() >= most_cells {
            self.omitted += 1;
            return;
        }
        let cells = views.iter().enumerate().map(|(bot, view)| {
            let decision = view.decide(request);
            *self.known.entry((bot, decision.winner, decision.beaten)).or_insert_with(|| {
                self.traces.push(Trace::new(view, decision));
                self.traces.len() as u32 - 1
            })
        });
        let row = (url.to_owned(), cells.collect());
        self.rows.push(row);
    }
}

/// How many URLs, and the first few.
#[derive(Clone, Default)]
pub struct Hits {
    pub count: usize,
    pub examples: Vec<String>,
}

impl Hits {
    const MOST_EXAMPLES: usize = 3;

    /// What follows their count in a sentence.
    pub fn for_example(&self) -> String {
        let lead = if self.count > self.examples.len() { ", such as" } else { ":" };
        format!("{lead} {}", list(self.examples.iter().map(|example| quote_whole(example)), Self::MOST_EXAMPLES))
    }

    #[inline]
    pub fn add(&mut self, url: &str) {
        self.count += 1;
        if self.examples.len() < Self::MOST_EXAMPLES {
            self.examples.push(if url.is_empty() { "/" } else { url }.to_owned());
        }
    }

    pub fn absorb(&mut self, later: Self) {
        self.count += later.count;
        self.examples.extend(later.examples.into_iter().take(Self::MOST_EXAMPLES - self.examples.len()));
    }
}

/// The first few origins of a run's absolute URLs.
#[derive(Default)]
pub struct Origins(Vec<String>);

impl Origins {
    const MOST: usize = 16;

    #[inline]
    pub fn add(&mut self, origin: &str) {
        if !origin.is_empty() && self.0.len() < Self::MOST && !self.0.iter().any(|known| known == origin) {
            self.0.push(origin.to_owned());
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        other.0.iter().for_each(|origin| self.add(origin));
    }

    /// A robots.txt speaks for one origin only.
    pub fn warning(&self, fetched_from: Option<&Site>) -> Option<Problem> {
        let mut origins: Vec<String> = self
            .0
            .iter()
            .map(|origin| Site::parse(origin).map_or_else(|_| origin.clone(), |site| site.origin().to_owned()))
            .collect();
        origins.sort();
        origins.dedup();
        let message = match fetched_from {
            Some(site) => {
                origins.retain(|origin| origin != site.origin());
                origins.first()?;
                format!(
                    "URLs on {} were judged by the file of another origin, {}",
                    list(origins.iter().map(quote), 4),
                    quote(site.origin())
                )
            }
            None => {
                origins.get(1)?;
                format!("URLs from mixed origins were judged by one file: {}", list(origins.iter().map(quote), 4))
            }
        };
        Some(Problem::warning("mixed-origins", message).help("each scheme, host and port has its own robots.txt"))
    }
}
