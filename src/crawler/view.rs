//! What one crawler sees of one file, and what to expect of it.

use serde::Serialize;

use super::{Crawler, Obeys, Wildcard, catalogue};
use crate::robots::request::Request;
use crate::robots::{Access, Decision, Escapes, Group, Matcher, Reading, Robots, Section};

/// Why a crawler reads the group that it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    Own,
    Fallback,
    Wildcard,
    /// No group names it, and it does not read `*`.
    IgnoresWildcard,
    NoGroup,
}

/// What to expect of a crawler, which may be less than the rules ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Allowed,
    Blocked,
    Inconclusive,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Blocked => "blocked",
            Self::Inconclusive => "inconclusive",
        }
    }
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub robots: &'a Robots,
    pub crawler: &'a Crawler,
    pub route: Route,
    /// The first `User-agent` line of the chosen groups.
    pub agent_line: Option<u32>,
    pub section: Option<&'a Section>,
    reading: &'a Reading,
}

impl<'a> View<'a> {
    /// Chooses the groups: the crawler's own token, its fallback, then `*`.
    pub fn new(robots: &'a Robots, crawler: &'a Crawler) -> Self {
        let reading = robots.reading(crawler.dialect);
        let entry = crawler.entry();
        let by = |route: Route, key: &str| Some((route, Some(reading.section(key)?)));
        let (route, found) = by(if crawler.is_wildcard() { Route::Wildcard } else { Route::Own }, crawler.key())
            .or_else(|| by(Route::Fallback, &catalogue().get(entry?.fallback?)?.key))
            .or_else(|| {
                entry.filter(|entry| entry.wildcard == Wildcard::Ignores).map(|_| (Route::IgnoresWildcard, None))
            })
            .or_else(|| by(Route::Wildcard, "*"))
            .unwrap_or((Route::NoGroup, None));
        let (section, agent_line) = found.unzip();
        Self { robots, crawler, route, agent_line, section, reading }
    }

    pub fn matcher(&self) -> &'a Matcher {
        self.section.map_or(Matcher::empty(), |section| self.reading.matcher(section))
    }

    pub fn escapes(&self) -> Escapes {
        self.crawler.dialect.escapes()
    }

    pub fn groups(&self) -> impl Iterator<Item = &'a Group> + use<'a> {
        let groups = self.reading.groups();
        self.section.into_iter().flat_map(|section| &section.groups).map(|&group| &groups[group])
    }

    /// The token of the chosen groups.
    pub fn group_token(&self) -> Option<&'a str> {
        match self.route {
            Route::Own => Some(self.crawler.token()),
            Route::Fallback => self.crawler.entry()?.fallback,
            Route::Wildcard => Some("*"),
            Route::IgnoresWildcard | Route::NoGroup => None,
        }
    }

    /// Which group was chosen and why, in words.
    pub fn explain_route(&self) -> String {
        let (token, line) = (self.group_token().unwrap_or_default(), self.agent_line.unwrap_or_default());
        match self.route {
            Route::Own => format!("its own group (line {line})"),
            Route::Fallback => format!("the {token} group (line {line}), its fallback"),
            Route::Wildcard if self.crawler.is_wildcard() => format!("the * group (line {line})"),
            Route::Wildcard => format!("the * group (line {line}), as no group names it"),
            Route::IgnoresWildcard => "no group: none names it, and it does not read *".to_owned(),
            Route::NoGroup => "no group: none names it or *".to_owned(),
        }
    }

    pub fn decide(&self, request: &Request<'_>) -> Decision {
        self.matcher().decide(request.path(self.escapes()))
    }

    /// What the rules say of a path that is already in this dialect's spelling.
    pub fn access(&self, path: &[u8]) -> Access {
        let matcher = self.matcher();
        matcher.access(matcher.winner(path))
    }

    /// What to expect when the rules say `by_rules`, and why that may differ.
    pub fn verdict(&self, by_rules: Access) -> (Verdict, Option<&'static str>) {
        let entry = match (by_rules, self.crawler.entry()) {
            (Access::Allowed, _) => return (Verdict::Allowed, None),
            (Access::Blocked, None) => return (Verdict::Blocked, None),
            (Access::Blocked, Some(entry)) => entry,
        };
        match entry.obeys {
            Obeys::No => (Verdict::Allowed, Some("it ignores robots.txt")),
            Obeys::Maybe => (Verdict::Inconclusive, Some("its operator says that it may not obey robots.txt")),
            _ if self.route == Route::Wildcard && entry.wildcard == Wildcard::Unknown => {
                (Verdict::Inconclusive, Some("it is not known to read the * group"))
            }
            Obeys::Disputed => (Verdict::Blocked, Some("it has been reported to ignore robots.txt")),
            Obeys::Yes | Obeys::Unknown => (Verdict::Blocked, None),
        }
    }
}
