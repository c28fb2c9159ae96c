//! Headers for protected sites: where they may go, and keeping them out of the output.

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
            if text.is_empty() {
                return Err(Problem::error("usage", format!("header {position} has no value"))
                    .help("put quotes around the whole header, and check that its secret is set"));
            }
            if !matches!(name.as_str(), "user-agent" | "accept" | "host") {
                secrets.add(text);
                // A cookie's name is a plain word, which a report may use too.
                let values = text.split([' ', ';']).filter_map(|part| part.trim_end_matches('=').splitn(2, '=').last());
                values.filter(|value| value.len() > "Bearer".len()).for_each(|value| secrets.add(value));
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
    /// Also takes the spellings that it has in a URL, in JSON and in XML.
    pub fn add(&mut self, secret: &str) {
        if secret.len() < SHORTEST_SECRET {
            return;
        }
        let in_url = percent_encoding::utf8_percent_encode(secret, percent_encoding::NON_ALPHANUMERIC).to_string();
        let in_json = secret.replace('\\', "\\\\").replace('"', "\\\"");
        for spelling in [secret.to_owned(), in_url, in_json, quick_xml::escape::escape(secret).into_owned()] {
            self.0.extend((!self.0.contains(&spelling)).then_some(spelling));
        }
    }

    pub fn mask(&self, text: String) -> String {
        self.0.iter().fold(text, |text, secret| {
            let telling = &secret[..secret.char_indices().nth(TELLING_PREFIX).map_or(secret.len(), |(end, _)| end)];
            let (mut masked, mut rest) = (String::new(), text.as_str());
            while let Some(start) = rest.find(telling) {
                let shared: usize = rest[start..]
                    .chars()
                    .zip(secret.chars())
                    .take_while(|(a, b)| a == b)
                    .map(|(a, _)| a.len_utf8())
                    .sum();
                masked.extend([&rest[..start], "***"]);
                rest = &rest[start + shared..];
            }
            if masked.is_empty() { text } else { masked + rest }
        })
    }
}
