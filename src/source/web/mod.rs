//! Fetching as crawlers do: redirects, retries, limits and credentials.

pub mod address;
mod answer;
mod credentials;
mod robots;
mod slots;

use std::error::Error;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use reqwest::blocking::{Client, ClientBuilder, Response};
use reqwest::header::{HeaderMap, LOCATION, USER_AGENT};
use url::Url;

pub use answer::{Answer, Redirect, describe_redirects, header, retry_after};
pub use credentials::{Credentials, Secrets};
pub use robots::Fetched;

use self::answer::with_redirects;
use super::files::Limit;
use super::site::{drop_login, is_web, shown};
use crate::problem::{Problem, Result};
use crate::words::quote;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_REDIRECTS: usize = 5;
const PAUSES_BEFORE_RETRY: [Duration; 2] = [Duration::from_millis(300), Duration::from_millis(1200)];

pub struct Get<'a> {
    pub url: &'a Url,
    pub limit: Limit,
    /// The document that named `url`, if a server did.
    pub named_by: Option<&'a Url>,
    pub user_agent: Option<&'a str>,
    /// Multiplies the time allowed, for large bodies.
    pub patience: u32,
}

impl<'a> Get<'a> {
    pub fn new(url: &'a Url, limit: Limit) -> Self {
        Self { url, limit, named_by: None, user_agent: None, patience: 1 }
    }
}

struct Failure {
    problem: Box<Problem>,
    may_pass: bool,
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self { problem: problem.into(), may_pass: false }
    }
}

/// Sets nothing up until the first fetch.
pub struct Web {
    credentials: Credentials,
    timeout: Duration,
    addresses: Arc<address::Book>,
    slots: slots::Slots,
    client: OnceLock<Result<Client>>,
}

impl Default for Web {
    fn default() -> Self {
        Self::new(Credentials::default(), DEFAULT_TIMEOUT)
    }
}

/// A client that follows no redirect by itself, since it would carry custom headers along.
pub fn client(configure: impl FnOnce(ClientBuilder) -> ClientBuilder) -> Result<Client> {
    let builder = Client::builder()
        .user_agent(concat!("robotgate/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none());
    configure(builder)
        .build()
        .map_err(|error| Problem::error("fetch", format!("cannot set up HTTP: {}", root_cause(&error))))
}

pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| Error::source(*error))
        .last()
        .map(ToString::to_string)
        .unwrap_or_default()
}

impl Web {
    pub fn new(credentials: Credentials, timeout: Duration) -> Self {
        Self {
            credentials,
            timeout,
            addresses: Arc::default(),
            slots: slots::Slots::default(),
            client: OnceLock::new(),
        }
    }

    pub fn credentials(&self) -> &Credentials {
        &self.credentials
    }

    /// Fetches with retries. Any final status is an answer; only a failure to get one whole is an error.
    pub fn get(&self, get: &Get<'_>) -> Result<Answer> {
        let _slot = self.slots.take(get.url.host_str().unwrap_or_default());
        let allowed = self.timeout.saturating_mul(get.patience);
        let started = Instant::now();
        let left = || allowed.saturating_sub(started.elapsed());
        let mut attempts = 0;
        loop {
            attempts += 1;
            let outcome = self.follow(get, &left, attempts);
            let pause = PAUSES_BEFORE_RETRY.get(attempts - 1).and_then(|&pause| match &outcome {
                Ok(answer) => answer.may_pass().then(|| retry_after(&answer.headers).unwrap_or(pause)),
                Err(failure) => failure.may_pass.then_some(pause),
            });
            match pause.filter(|pause| *pause < left()) {
                Some(pause) => std::thread::sleep(pause),
                None => return outcome.map_err(|failure| *failure.problem),
            }
        }
    }

    /// [`Self::get`] for what must exist, such as a page or a sitemap.
    pub fn require(&self, get: &Get<'_>) -> Result<Answer> {
        let answer = self.get(get)?;
        if answer.is_whole_success() { Ok(answer) } else { Err(answer.refusal(get.url)) }
    }

    fn follow(&self, get: &Get<'_>, left: &impl Fn() -> Duration, attempts: usize) -> Result<Answer, Failure> {
        let resolver = Arc::new(address::Resolver(Arc::clone(&self.addresses)));
        let client =
            self.client.get_or_init(|| client(|builder| builder.dns_resolver(resolver).timeout(None))).clone()?;
        let (mut url, mut named_by) = (get.url.clone(), get.named_by.cloned());
        let mut redirects = Vec::new();
        let mut left_origin = false;
        loop {
            let with_chain = |problem: Problem| with_redirects(problem, &redirects);
            drop_login(&mut url);
            if let Some(named_by) = &named_by {
                self.addresses.admit(named_by, &url).map_err(with_chain)?;
            }
            left_origin |= url.origin() != get.url.origin();
            let mut sent = if left_origin { HeaderMap::new() } else { self.credentials.headers_for(&url) };
            let had_credentials = !sent.is_empty();
            if let Some(user_agent) = get.user_agent {
                let value = user_agent.parse().map_err(|_| {
                    Problem::error("usage", format!("{} cannot be sent as a User-Agent", quote(user_agent)))
                })?;
                sent.insert(USER_AGENT, value);
            }
            let request = client.get(url.clone()).timeout(left()).headers(sent);
            let broken = |error: &(dyn Error + 'static), what: &str| {
                let failure = self.broken(&url, error, what, left().is_zero());
                Failure { problem: with_chain(*failure.problem).into(), ..failure }
            };
            let response = request.send().map_err(|error| broken(&error.without_url(), "cannot fetch"))?;
            let status = response.status();
            let Some(next) = redirect_target(&response, &url).map_err(with_chain)? else {
                let headers = response.headers().clone();
                let body = match get.limit.take(response) {
                    Ok(Some(body)) => body,
                    _ if !status.is_success() => Vec::new(),
                    Ok(None) => return Err(with_chain(get.limit.exceeded(&shown(&url))).into()),
                    Err(error) => return Err(broken(&error, "got only part of")),
                };
                return Ok(Answer { url, redirects, status, headers, body, attempts, had_credentials });
            };
            redirects.push(Redirect { status: status.as_u16(), to: shown(&next), url: next.clone() });
            if redirects.len() > MAX_REDIRECTS {
                let message = format!(
                    "{} redirects more than {MAX_REDIRECTS} times, which is where crawlers give up",
                    quote(shown(get.url))
                );
                return Err(with_redirects(Problem::error("redirects", message), &redirects).into());
            }
            named_by = Some(std::mem::replace(&mut url, next));
        }
    }

    fn broken(&self, url: &Url, error: &(dyn Error + 'static), what: &str, timed_out: bool) -> Failure {
        let unresolved = self.addresses.has_failed(url);
        let cause = root_cause(error);
        let cause = if timed_out || cause.contains("timed out") { "timed out".to_owned() } else { cause };
        let mut problem = Problem::error("fetch", format!("{what} {}: {cause}", quote(shown(url))));
        if let Some(bare) = url.host_str().and_then(|host| host.strip_prefix("www.")).filter(|_| unresolved) {
            problem = problem
                .help(format!("if the site is at `{bare}`, give that address: each host has its own robots.txt"));
        }
        Failure { problem: problem.into(), may_pass: !unresolved && !cause.contains("certificate") }
    }

    /// Lets a host that did not resolve be looked up again.
    pub fn forget_failures(&self) {
        self.addresses.forget_failures();
    }
}

fn redirect_target(response: &Response, from: &Url) -> Result<Option<Url>> {
    if !matches!(response.status().as_u16(), 301 | 302 | 303 | 307 | 308) {
        return Ok(None);
    }
    let location = response.headers().get(LOCATION).map(|value| String::from_utf8_lossy(value.as_bytes()));
    let target = location.and_then(|location| from.join(&location).ok()).filter(is_web);
    target
        .map(Some)
        .ok_or_else(|| Problem::error("redirects", format!("{} redirects to no http(s) address", quote(shown(from)))))
}
