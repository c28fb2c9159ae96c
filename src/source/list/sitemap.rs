//! Streams the URLs of XML sitemaps, sitemap indexes, RSS and Atom.

use std::io::{BufReader, Read, Take};

use quick_xml::events::{BytesStart, Event};

use super::Batch;
use crate::problem::{Problem, Result};
use crate::source::files::Limit;
use crate::words::quote;

const MAX_DEPTH: usize = 64;

/// An open element, by what it means to us.
#[derive(Clone, Copy, PartialEq)]
enum Element {
    /// `urlset`, `sitemapindex`, `rss`, `channel`, `feed` or `RDF`.
    Container,
    Url,
    Sitemap,
    Item,
    Entry,
    PageAddress,
    SitemapAddress,
    Other,
}

pub struct Reader {
    xml: quick_xml::Reader<BufReader<Take<Box<dyn Read>>>>,
    limit: Limit,
    buffer: Vec<u8>,
    /// Each open element and its namespace prefix.
    open: Vec<(Element, Option<String>)>,
    address: String,
    line: usize,
    has_root: bool,
}

impl Reader {
    pub fn new(input: Box<dyn Read>, limit: Limit) -> Self {
        let xml = quick_xml::Reader::from_reader(BufReader::with_capacity(64 * 1024, input.take(limit.bytes() + 1)));
        Self { xml, limit, buffer: Vec::new(), open: Vec::new(), address: String::new(), line: 1, has_root: false }
    }

    /// Whether more may follow. `child` gets each sitemap that an index lists.
    pub fn fill(&mut self, batch: &mut Batch, bytes: usize, mut child: impl FnMut(&str) -> Result<()>) -> Result<bool> {
        while batch.bytes() < bytes {
            self.line += memchr::memchr_iter(b'\n', &self.buffer).count();
            self.buffer.clear();
            let event = self.xml.read_event_into(&mut self.buffer);
            let name = &batch.origin().name;
            if self.xml.get_ref().get_ref().limit() == 0 {
                return Err(self.limit.exceeded(name));
            }
            let line = self.line;
            let broken = |cause: &dyn std::fmt::Display| {
                Problem::error("sitemap", format!("{} is not a sitemap: {cause}", quote(format!("{name}:{line}"))))
            };
            let in_address = matches!(self.open.last(), Some((Element::PageAddress | Element::SitemapAddress, _)));
            match event.map_err(|error| broken(&quote(error.to_string())))? {
                ref event @ (Event::Start(ref tag) | Event::Empty(ref tag)) => {
                    let prefix = tag.name().prefix().map(|prefix| prefix.as_ref().to_owned());
                    // `image:loc` and `atom:link` have another prefix than their parent.
                    let parent = self.open.last().map(|(parent, outer)| {
                        if *outer == prefix || *parent == Element::Container { *parent } else { Element::Other }
                    });
                    let element = classify(parent, tag.local_name().as_ref())
                        .ok_or_else(|| broken(&format!("its root element is {}", quote(tag.name().as_ref()))))?;
                    self.has_root = true;
                    if self.open.len() >= MAX_DEPTH {
                        return Err(broken(&format!("it is past the nesting limit of {MAX_DEPTH}")));
                    }
                    if matches!(event, Event::Start(_)) {
                        self.open.push((element, prefix));
                    }
                    if parent == Some(Element::Entry) && tag.local_name().as_ref() == "link" {
                        alternate_link(tag).into_iter().for_each(|href| batch.push(href.trim().as_bytes(), line));
                    }
                }
                Event::Text(text) if in_address => self.address.push_str(&text),
                Event::CData(text) if in_address => self.address.push_str(&text),
                Event::GeneralRef(entity) if in_address => {
                    let escaped = format!("&{};", &*entity);
                    self.address.push_str(
                        &quick_xml::escape::unescape(&escaped)
                            .map_err(|_| broken(&format!("{} is an unknown entity", quote(&escaped))))?,
                    );
                }
                Event::End(_) => {
                    match self.open.pop() {
                        Some((Element::PageAddress, _)) => batch.push(self.address.trim().as_bytes(), line),
                        Some((Element::SitemapAddress, _)) => child(self.address.trim())?,
                        _ => continue,
                    }
                    self.address.clear();
                }
                Event::Eof if self.has_root && self.open.is_empty() => return Ok(false),
                Event::Eof => return Err(broken(&"it ends too early")),
                _ => {}
            }
        }
        Ok(true)
    }
}

/// `None` for a root that no sitemap or feed has.
fn classify(parent: Option<Element>, name: &str) -> Option<Element> {
    use Element::*;
    Some(match (parent, name) {
        (None, "urlset" | "sitemapindex" | "rss" | "feed" | "RDF") | (Some(Container), "channel") => Container,
        (None, _) => return None,
        (Some(Container), "url") => Url,
        (Some(Container), "sitemap") => Sitemap,
        (Some(Container), "item") => Item,
        (Some(Container), "entry") => Entry,
        (Some(Url), "loc") | (Some(Item), "link") => PageAddress,
        (Some(Sitemap), "loc") => SitemapAddress,
        _ => Other,
    })
}

fn alternate_link(tag: &BytesStart<'_>) -> Option<String> {
    let value =
        |name: &str| Some(quick_xml::escape::unescape(&tag.try_get_attribute(name).ok()??.value).ok()?.into_owned());
    value("href").filter(|_| value("rel").is_none_or(|rel| rel == "alternate"))
}
