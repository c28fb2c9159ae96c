//! What a server answered, and whether that is the thing that was asked for.

use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::{CONTENT_ENCODING, HeaderMap, RETRY_AFTER};
use serde::Serialize;
use url::Url;

use crate::problem::Problem;
use crate::source::site::shown;
use crate::words::quote;

/// One answer that pointed elsewhere.
#[derive(Clone, Debug, Serialize)]
pub struct Redirect {
    pub status: u16,
    pub to: String,
    #[serde(skip)]
    pub url: Url,
}

/// The last answer of a fetch, read to its end.
pub struct Answer {
    pub url: Url,
    pub redirects: Vec<Redirect>,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    pub(super) attempts: usize,
    pub(super) had_credentials: bool,
}

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok().map(str::trim)
}

pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = header(headers, RETRY_AFTER.as_str())?;
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
    value.parse().map(Duration::from_secs).ok().or_else(|| httpdate::parse_http_date(value).ok().map(until))
}

pub fn describe_redirects(redirects: &[Redirect]) -> Option<String> {
    let hops: Vec<String> =
        redirects.iter().map(|redirect| format!("{} to {}", redirect.status, quote(&redirect.to))).collect();
    (!hops.is_empty()).then(|| format!("redirected by {}", hops.join(", then ")))
}

pub(super) fn with_redirects(mut problem: Problem, redirects: &[Redirect]) -> Problem {
    problem.notes.extend(describe_redirects(redirects));
    problem
}

impl Answer {
    pub(super) fn may_pass(&self) -> bool {
        (self.status.is_server_error() || self.status == StatusCode::TOO_MANY_REQUESTS) && !self.is_challenge()
    }

    /// Whether a firewall answered in place of the site.
    pub(super) fn is_challenge(&self) -> bool {
        ["cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated"].iter().any(|name| self.headers.contains_key(*name))
    }

    /// The client removes this header from a body that it has decoded.
    fn undecoded(&self) -> Option<&str> {
        header(&self.headers, CONTENT_ENCODING.as_str()).filter(|coding| {
            ["gzip", "zstd", "compress", "br", "deflate"]
                .iter()
                .any(|known| coding.to_ascii_lowercase().contains(known))
        })
    }

    pub(super) fn is_whole_success(&self) -> bool {
        self.status.is_success()
            && self.status != StatusCode::PARTIAL_CONTENT
            && !self.is_challenge()
            && self.undecoded().is_none()
    }

    pub(super) fn refusal(&self, asked: &Url) -> Problem {
        let detail = match self.undecoded() {
            _ if self.is_challenge() => " with a firewall's challenge".to_owned(),
            _ if self.attempts > 1 => format!(" ({} attempts)", self.attempts),
            Some(coding) => format!(" in the encoding {}, which was not asked for", quote(coding)),
            None => String::new(),
        };
        let problem = Problem::error("status", format!("{} answered {}{detail}", quote(shown(asked)), self.status));
        let problem = with_redirects(problem, &self.redirects);
        match retry_after(&self.headers) {
            _ if self.is_challenge() || matches!(self.status.as_u16(), 401 | 403) => {
                problem.help(match (self.had_credentials, self.url.origin() == asked.origin()) {
                    (true, _) => "it refused what `--header` or `--basic-auth` sent: check the values",
                    (false, true) => {
                        "give the address on the command line with `--header 'Name: value'` or `--basic-auth`"
                    }
                    (false, false) => {
                        "`--header` and `--basic-auth` stop at a redirect to another origin: give that origin itself"
                    }
                })
            }
            Some(wait) => problem.note(format!(
                "it asks for a retry after {} s; `--timeout` sets how long to keep trying",
                wait.as_secs()
            )),
            None => problem,
        }
    }
}
