//! Headers for protected sites: where they may go, and keeping them out of the output.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use url::Url;

use crate::problem::{Problem, Result};
use crate::source::Site;

/// Shorter values, such as `1` or `true`, are too common to hide.
const SHORTEST_SECRET: usize = 6;

/// A quotation cut short still shows the start of a secret, so that much is enough to hide it.
const TELLING_PREFIX: usize = 12;

#[derive(Default)]
pub struct Credentials {
    /// Only origins from the command line: a policy may be a stranger's.
    by_site: Vec<(Site, HeaderMap)>,
    is_set: bool,
    secrets: Secrets,
}

/// Values to hide, should a server repeat them.
#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

fn sensitive(value: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::from_str(value).ok()?;
    value.set_sensitive(true);
    Some(value)
}

impl Credentials {
    /// Each of `headers` holds `Name: value` lines.
    pub fn new<'a>(headers: &[String], login: Option<&str>, sites: impl IntoIterator<Item = &'a Site>) -> Result<Self> {
        let mut secrets = Secrets::default();
        let mut shared = HeaderMap::new();
        let lines = headers.iter().flat_map(|text| text.lines()).map(str::trim).filter(|line| !line.is_empty());
        for (line, position) in lines.zip(1..) {
            let parsed = line.split_once(':').and_then(|(name, value)| {
                Some((HeaderName::try_from(name.trim()).ok()?, sensitive(value.trim())?, value.trim()))
            });
            let (name, value, text) = parsed.ok_or_else(|| {
                Problem::error("usage", format!("header {position} is not of the form `Name: value`"))
            })?;
            if !matches!(name.as_str(), "user-agent" | "accept" | "host") {
                secrets.add(text);
                text.split([' ', ';', '='])
                    .filter(|part| part.len() > "Bearer".len())
                    .for_each(|part| secrets.add(part));
            }
            shared.append(name, value);
        }
        let login = login.filter(|login| !login.is_empty());
        let is_set = !shared.is_empty() || login.is_some();
        let mut by_site = Vec::new();
        for site in sites {
            let mut headers = shared.clone();
            if let Some(login) = site.login().or(login) {
                let encoded = BASE64_STANDARD.encode(login);
                headers.extend(sensitive(&format!("Basic {encoded}")).map(|value| (AUTHORIZATION, value)));
                secrets.add(&encoded);
                secrets.add(login.split_once(':').map_or(login, |(_, password)| password));
            }
            by_site.push((site.clone(), headers));
        }
        Ok(Self { by_site, is_set, secrets })
    }

    pub(super) fn headers_for(&self, url: &Url) -> HeaderMap {
        self.by_site.iter().find(|(site, _)| site.holds(url)).map(|(_, headers)| headers.clone()).unwrap_or_default()
    }

    /// Whether headers were given that `site` will not get.
    pub fn are_withheld_from(&self, site: &Site) -> bool {
        self.is_set && self.by_site.iter().all(|(trusted, _)| trusted != site)
    }

    /// Whether headers were given that no site will get.
    pub fn are_unused(&self) -> bool {
        self.is_set && self.by_site.is_empty()
    }

    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }
}

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        if secret.len() >= SHORTEST_SECRET {
            self.0.push(secret.to_owned());
        }
    }

    pub fn mask<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        self.0.iter().fold(Cow::Borrowed(text), |text, secret| {
            let telling = secret.char_indices().nth(TELLING_PREFIX).map_or(secret.len(), |(end, _)| end);
            let (mut masked, mut rest) = (Vec::new(), &text[..]);
            while let Some(start) = memchr::memmem::find(rest, &secret.as_bytes()[..telling]) {
                let shared = rest[start..].iter().zip(secret.as_bytes()).take_while(|(a, b)| a == b).count();
                let whole_chars = (0..=shared).rfind(|&end| secret.is_char_boundary(end)).unwrap_or(shared);
                masked.extend_from_slice(&rest[..start]);
                masked.extend_from_slice(b"***");
                rest = &rest[start + whole_chars..];
            }
            if masked.is_empty() { text } else { Cow::Owned([&masked, rest].concat()) }
        })
    }
}
