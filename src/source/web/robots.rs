//! What each HTTP outcome means for a robots.txt.

use serde::Serialize;

use super::{Answer, Get, Redirect, Web, describe_redirects, header};
use crate::problem::Result;
use crate::robots::{Key, line};
use crate::source::site::shown;
use crate::source::{Document, ROBOTS_LIMIT, Site};
use crate::text::Text;
use crate::words::quote;

const UNREACHABLE: &str =
    "crawlers take this as \"block all\" for now, but the rules are unknown, so nothing was verified";
const LOCKED: &str =
    "crawlers take this as \"no file\", but they may not be refused as this client was, so nothing was verified";

/// How a robots.txt was served.
#[derive(Clone, Debug, Serialize)]
pub struct Fetched {
    #[serde(skip)]
    pub site: Site,
    pub url: String,
    pub final_url: String,
    pub status: u16,
    pub content_type: Option<String>,
    /// Seconds that a cache has held it.
    pub age: Option<u64>,
    pub redirects: Vec<Redirect>,
    #[serde(skip)]
    pub left_robots_path: bool,
    /// The body holds rules, but the status makes crawlers drop it.
    #[serde(skip)]
    pub dropped_rules: bool,
}

impl Fetched {
    fn new(site: &Site, answer: &Answer) -> Self {
        Self {
            site: site.clone(),
            url: shown(&site.at("/robots.txt")),
            final_url: shown(&answer.url),
            status: answer.status.as_u16(),
            content_type: header(&answer.headers, "content-type").map(str::to_owned),
            age: header(&answer.headers, "age").and_then(|age| age.parse().ok()),
            redirects: answer.redirects.clone(),
            left_robots_path: answer.url.path() != "/robots.txt",
            dropped_rules: matches!(answer.status.as_u16(), 404 | 410)
                && line::split(&answer.body).any(|line| matches!(line.strict, Some(Key::Rule(_)))),
        }
    }

    /// Sentences on how it was served.
    pub fn describe(&self) -> Vec<String> {
        let mut facts = vec![format!("status {}", self.status)];
        facts.extend(self.content_type.as_ref().map(quote));
        facts.extend(self.age.map(|age| format!("from a cache, age {age} s")));
        let mut lines = vec![format!("fetched {}: {}", quote(&self.url), facts.join(", "))];
        let consequence = match self.left_robots_path {
            true => "that left /robots.txt".to_owned(),
            false => format!("these rules apply to {}", quote(self.site.origin())),
        };
        lines.extend(describe_redirects(&self.redirects).map(|chain| format!("{chain}; {consequence}")));
        match (self.status, self.dropped_rules) {
            (_, true) => lines.push(format!(
                "the body holds rules, but status {} makes crawlers drop it: everything is allowed",
                self.status
            )),
            (404 | 410, _) => lines.push("there is no robots.txt, so everything is allowed".to_owned()),
            _ => {}
        }
        lines
    }
}

impl Web {
    fn robots_answer(&self, site: &Site, user_agent: Option<&str>) -> Result<Answer> {
        let url = site.at("/robots.txt");
        self.get(&Get { user_agent, ..Get::new(&url, ROBOTS_LIMIT) })
            .map_err(|problem| if problem.code == "fetch" { problem.note(UNREACHABLE) } else { problem })
    }

    /// 2xx is read, 404 and 410 mean no file, and anything else is unverified.
    pub fn robots(&self, site: &Site, user_agent: Option<&str>) -> Result<Document> {
        interpret(site, self.robots_answer(site, user_agent)?)
    }

    /// For a target that declares its status. A refusal that was declared comes back as no file.
    pub fn robots_with_status(&self, site: &Site, declared: u16) -> Result<Document> {
        let answer = self.robots_answer(site, None)?;
        if answer.status == declared && !answer.status.is_success() {
            Ok(absent(site, &answer))
        } else {
            interpret(site, answer)
        }
    }
}

fn absent(site: &Site, answer: &Answer) -> Document {
    let fetched = Fetched::new(site, answer);
    Document { fetched: Some(fetched.clone()), ..Document::absent(fetched.url) }
}

fn interpret(site: &Site, answer: Answer) -> Result<Document> {
    if matches!(answer.status.as_u16(), 404 | 410) && !answer.is_challenge() {
        return Ok(absent(site, &answer));
    }
    if !answer.is_whole_success() {
        let refusal = answer.refusal(&site.at("/robots.txt"));
        return Err(match answer.status.as_u16() {
            _ if answer.may_pass() => refusal.note(UNREACHABLE),
            status @ (401 | 403) => refusal
                .note(LOCKED)
                .note(format!("a target that is meant to be locked says `status: {status}` in the policy")),
            _ => refusal,
        });
    }
    let fetched = Fetched::new(site, &answer);
    Ok(Document { fetched: Some(fetched.clone()), ..Document::new(Text::new(fetched.url, answer.body))? })
}
