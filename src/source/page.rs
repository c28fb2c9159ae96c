//! What a page loads, and what it tells crawlers about indexing.

use rustc_hash::FxHashSet;
use scraper::{ElementRef, Html};
use serde::Serialize;
use url::Url;

use super::Web;
use super::files::Limit;
use super::site::{drop_login, is_web, shown};
use super::web::{Get, Redirect, header};
use crate::problem::{Problem, Result};
use crate::words::quote;

/// Googlebot reads no more than 15 MB of any file.
const PAGE_LIMIT: Limit = Limit { mebibytes: 16, of: "page size" };

/// Rules with a value, so that a word before a colon is not always a crawler.
const RULES_WITH_VALUES: [&str; 6] =
    ["max-snippet", "max-image-preview", "max-video-preview", "unavailable_after", "ai-training", "ai-grounding"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Page,
    Style,
    Script,
    Image,
    Icon,
    Font,
    Video,
    Audio,
    Other,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["page", "style", "script", "image", "icon", "font", "video", "audio", "other"][self as usize]
    }
}

/// A `noindex`, for one crawler or for all.
#[derive(Clone, Debug)]
pub struct Noindex {
    pub token: Option<String>,
    /// The header or tag that says it.
    pub source: String,
}

pub struct Page {
    /// After redirects.
    pub url: Url,
    pub redirects: Vec<Redirect>,
    pub resources: Vec<(Kind, Url)>,
    pub noindex: Vec<Noindex>,
}

impl Page {
    pub fn fetch(web: &Web, url: &Url) -> Result<Self> {
        let answer = web.require(&Get::new(url, PAGE_LIMIT))?;
        if answer.status == 204 {
            return Err(Problem::error(
                "status",
                format!("{} answered {}, so there is no page", quote(shown(url)), answer.status),
            ));
        }
        let tags = answer.headers.get_all("x-robots-tag").iter();
        let noindex = tags.flat_map(|value| noindex_in_header(&String::from_utf8_lossy(value.as_bytes()))).collect();
        let mut page = Self { url: answer.url, redirects: answer.redirects, resources: Vec::new(), noindex };
        if header(&answer.headers, "content-type").is_none_or(|kind| kind.to_ascii_lowercase().contains("html")) {
            page.read(&Html::parse_document(&encoding_rs::UTF_8.decode(&answer.body).0));
        }
        Ok(page)
    }

    fn read(&mut self, html: &Html) {
        let elements = || html.root_element().descendent_elements();
        let declared = elements().filter(|element| element.value().name() == "base").find_map(|base| base.attr("href"));
        let base = declared.and_then(|href| self.url.join(href).ok()).unwrap_or_else(|| self.url.clone());
        let mut seen = FxHashSet::default();
        // The parser takes what `noscript` holds for text.
        let fallbacks = elements().filter(|element| element.value().name() == "noscript");
        let fallbacks: Vec<Html> =
            fallbacks.map(|element| Html::parse_fragment(&element.text().collect::<String>())).collect();
        for element in elements().chain(fallbacks.iter().flat_map(|html| html.root_element().descendent_elements())) {
            self.noindex.extend(noindex_in_meta(element));
            for (kind, reference) in references(element) {
                let Some(mut url) = base.join(reference).ok().filter(|url| is_web(url) && !reference.trim().is_empty())
                else {
                    continue;
                };
                url.set_fragment(None);
                drop_login(&mut url);
                if seen.insert(url.clone()) {
                    self.resources.push((kind, url));
                }
            }
        }
    }
}

fn references(element: ElementRef<'_>) -> Vec<(Kind, &str)> {
    let parent = element.parent().and_then(ElementRef::wrap).map(|parent| parent.value().name());
    let (kind, single, set) = match (element.value().name(), parent) {
        ("script", _) => (Kind::Script, "src", ""),
        ("img", _) | ("source", Some("picture")) => (Kind::Image, "src", "srcset"),
        ("audio", _) | ("source", Some("audio")) => (Kind::Audio, "src", ""),
        ("video" | "source", _) => (Kind::Video, "src", ""),
        ("link", _) => match link_kind(element) {
            Some(kind) => (kind, "href", "imagesrcset"),
            None => return Vec::new(),
        },
        _ => return Vec::new(),
    };
    let candidates = element.attr(set).into_iter().flat_map(srcset_candidates);
    let own = element.attr(single).into_iter().chain(candidates).map(|reference| (kind, reference));
    own.chain(element.attr("poster").map(|poster| (Kind::Image, poster))).collect()
}

fn link_kind(link: ElementRef<'_>) -> Option<Kind> {
    link.attr("rel")?.to_ascii_lowercase().split_whitespace().find_map(|relation| match relation {
        "stylesheet" => Some(Kind::Style),
        "modulepreload" => Some(Kind::Script),
        "icon" | "apple-touch-icon" | "apple-touch-icon-precomposed" | "mask-icon" => Some(Kind::Icon),
        "preload" => Some(match link.attr("as").unwrap_or_default().to_ascii_lowercase().as_str() {
            "style" => Kind::Style,
            "script" => Kind::Script,
            "image" => Kind::Image,
            "font" => Kind::Font,
            "video" => Kind::Video,
            "audio" => Kind::Audio,
            _ => Kind::Other,
        }),
        _ => None,
    })
}

/// A candidate's URL runs to white space and may hold commas; its descriptor runs to a comma.
fn srcset_candidates(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = rest.trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        let (url, after) = start.split_at(start.find(|c: char| c.is_ascii_whitespace()).unwrap_or(start.len()));
        rest = if url.ends_with(',') { after } else { after.split_once(',').map_or("", |(_, next)| next) };
        (!url.is_empty()).then(|| url.trim_end_matches(','))
    })
}

fn says_noindex(rule: &str) -> bool {
    let is_none = rule.trim().eq_ignore_ascii_case("none");
    is_none || rule.split([' ', ';', '\t', '\n', '\r']).any(|word| word.trim().eq_ignore_ascii_case("noindex"))
}

fn noindex_in_meta(element: ElementRef<'_>) -> Option<Noindex> {
    let (name, content) =
        (element.attr("name").filter(|_| element.value().name() == "meta")?.trim(), element.attr("content")?);
    let token = Some(name.to_ascii_lowercase()).filter(|token| token != "robots");
    content
        .split(',')
        .any(says_noindex)
        .then(|| Noindex { token, source: format!("<meta name=\"{name}\" content=\"{content}\">") })
}

/// A token applies to the rules after it, up to the next token.
fn noindex_in_header(value: &str) -> Vec<Noindex> {
    let (mut token, mut found) = (None, Vec::new());
    for mut rule in value.split(',') {
        if let Some((word, rest)) = rule.split_once(':') {
            let word = word.trim().to_ascii_lowercase();
            // A date's time has colons too.
            if !RULES_WITH_VALUES.contains(&word.as_str()) && !word.contains(' ') {
                (token, rule) = (Some(word).filter(|word| word != "*" && word != "robots"), rest);
            }
        }
        if says_noindex(rule) {
            found.push(Noindex { token: token.clone(), source: format!("X-Robots-Tag: {value}") });
        }
    }
    found
}
