//! Calls to GitHub's API, within its rate limits.

use std::time::{Duration, SystemTime};

use reqwest::blocking::Client;
use reqwest::header::HeaderMap;
use reqwest::{Method, StatusCode};
use serde_json::Value;
use url::Url;

use super::{token, variable};
use crate::problem::{Problem, Result};
use crate::source::files::Limit;
use crate::source::web::{client, header, retry_after, root_cause};
use crate::words::quote;

const ATTEMPTS: u32 = 3;
const TIMEOUT: Duration = Duration::from_secs(30);
const REPLY_LIMIT: Limit = Limit { mebibytes: 64, of: "API reply size" };

/// What GitHub asks for when a limit names no time. A comment is not worth a longer wait.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub struct Api {
    client: Client,
    root: Url,
    token: String,
}

pub struct Reply {
    pub body: Value,
    pub next_page: Option<Url>,
}

pub fn failure(message: impl std::fmt::Display) -> Problem {
    Problem::warning("comment", format!("the pull request comment was not posted: {message}"))
        .note("the outcome of the check stands")
}

impl Api {
    pub fn from_environment() -> Result<Self> {
        let root = variable("GITHUB_API_URL").unwrap_or_else(|| "https://api.github.com".to_owned());
        Ok(Self {
            root: Url::parse(&root).map_err(|_| failure("`GITHUB_API_URL` is not a URL"))?,
            token: token().ok_or_else(|| failure("`GITHUB_TOKEN` is not set"))?,
            client: client(|builder| builder.timeout(TIMEOUT)).map_err(|problem| failure(problem.message))?,
        })
    }

    /// Appends to the root, which has a path of its own on Enterprise Server.
    pub fn url(&self, path: &str) -> Url {
        let mut url = self.root.clone();
        url.set_path(&format!("{}/{path}", self.root.path().trim_end_matches('/')));
        url
    }

    pub fn call(&self, method: &Method, url: &Url, body: Option<&Value>) -> Result<Reply> {
        if url.origin() != self.root.origin() {
            return Err(failure("the API pointed to another origin, where the token is not sent"));
        }
        let mut attempt = 1;
        loop {
            let request = self.client.request(method.clone(), url.clone()).bearer_auth(&self.token);
            let mut request =
                request.header("accept", "application/vnd.github+json").header("x-github-api-version", "2022-11-28");
            if let Some(body) = body {
                request = request.json(body);
            }
            let response = request.send().map_err(|error| failure(root_cause(&error.without_url())))?;
            let (status, headers) = (response.status(), response.headers().clone());
            let bytes = REPLY_LIMIT.read(response, "the API's reply").map_err(|problem| failure(problem.message))?;
            let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
            if status.is_success() {
                return Ok(Reply { body, next_page: next_page(&headers) });
            }
            let message = body["message"].as_str().unwrap_or_default();
            // A POST that failed at the gateway may have been carried out.
            let hiccup = (status.is_server_error() && method != Method::POST).then_some(Duration::from_secs(1));
            let limit = rate_limit(status, &headers, message);
            match limit.or(hiccup).filter(|wait| *wait <= LONGEST_WAIT && attempt < ATTEMPTS) {
                Some(wait) => std::thread::sleep(wait),
                None if limit.is_some() => return Err(failure("GitHub's rate limit is used up")),
                None => return Err(refusal(status, message)),
            }
            attempt += 1;
        }
    }
}

fn rate_limit(status: StatusCode, headers: &HeaderMap, message: &str) -> Option<Duration> {
    let until_reset = || {
        let reset =
            header(headers, "x-ratelimit-reset").filter(|_| header(headers, "x-ratelimit-remaining") == Some("0"))?;
        Some(Duration::from_secs(reset.parse().ok()?).saturating_sub(SystemTime::UNIX_EPOCH.elapsed().ok()?))
    };
    let unstated = (status == 429 || message.contains("rate limit")).then_some(LONGEST_WAIT);
    retry_after(headers).or_else(until_reset).or(unstated).filter(|_| status == 403 || status == 429)
}

fn refusal(status: StatusCode, message: &str) -> Problem {
    let problem = failure(format!("GitHub answered {status}, {}", quote(message)));
    match status.as_u16() {
        403 | 404 => {
            problem.help("a fork's token is read-only, so see the job summary; elsewhere, grant `pull-requests: write`")
        }
        _ => problem,
    }
}

fn next_page(headers: &HeaderMap) -> Option<Url> {
    let link = header(headers, "link")?.split(',').find(|link| link.contains("rel=\"next\""))?;
    Url::parse(link.split(['<', '>']).nth(1)?).ok()
}
