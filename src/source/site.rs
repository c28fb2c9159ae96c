//! An origin: the scope of one robots.txt.

use std::fmt;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::problem::{Problem, Result};
use crate::words::quote;

#[derive(Clone)]
pub struct Site {
    /// As given, less any user name and password.
    url: Url,
    origin: String,
    login: Option<String>,
}

impl Site {
    /// No scheme means https.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let parsed = if text.contains("://") { Url::parse(text) } else { Url::parse(&format!("https://{text}")) };
        let mut url = parsed.ok().filter(|url| is_web(url) && !text.starts_with(['/', '.'])).ok_or_else(|| {
            let without_login = text.rsplit('@').next().unwrap_or_default();
            Problem::error("usage", format!("{} is not an http(s) address", quote(without_login)))
                .help("write it like `https://example.com`")
        })?;
        let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let has_login = !url.username().is_empty() || url.password().is_some();
        let login =
            has_login.then(|| format!("{}:{}", decoded(url.username()), decoded(url.password().unwrap_or_default())));
        drop_login(&mut url);
        Ok(Self { origin: url.origin().ascii_serialization(), url, login })
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    /// `user:password`, if the address held them.
    pub fn login(&self) -> Option<&str> {
        self.login.as_deref()
    }

    /// The URL of a path and query on this origin, even one that starts with `//`.
    pub fn at(&self, path: &str) -> Url {
        Url::parse(&format!("{}/{}", self.origin, path.strip_prefix('/').unwrap_or(path)))
            .unwrap_or_else(|_| self.url.clone())
    }

    pub fn holds(&self, url: &Url) -> bool {
        url.origin() == self.url.origin()
    }

    /// Whether `scheme://authority`, however spelled, is this origin.
    pub fn is(&self, origin: &str) -> bool {
        origin == self.origin || Url::parse(origin).is_ok_and(|url| self.holds(&url))
    }

    /// The path that was given, where it suggests a robots.txt that no crawler will ask for.
    pub fn stray_path(&self) -> Option<&str> {
        Some(self.url.path()).filter(|path| !matches!(*path, "/" | "/robots.txt"))
    }

    pub fn stray_path_warning(&self) -> Option<Problem> {
        let message = format!(
            "crawlers read only the robots.txt at the origin's root, and none below {}",
            quote(self.stray_path()?)
        );
        Some(Problem::warning("site-path", message).help(format!("serve the file at `{}/robots.txt`", self.origin)))
    }
}

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

pub fn drop_login(url: &mut Url) {
    // These fail only for URLs that cannot hold a login.
    let _ = url.set_username("");
    let _ = url.set_password(None);
}

/// A URL fit to print: a query can carry a token.
pub fn shown(url: &Url) -> String {
    format!("{}{}{}", url.origin().ascii_serialization(), url.path(), if url.query().is_some() { "?…" } else { "" })
}

impl PartialEq for Site {
    fn eq(&self, other: &Self) -> bool {
        self.origin == other.origin
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.origin)
    }
}
