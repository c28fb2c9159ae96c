//! URL lists, spreadsheet exports and sitemaps, streamed in batches.

mod layout;
mod rows;
mod sitemap;

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashSet;
use url::Url;

pub use rows::{Batch, Row};

use self::layout::Layout;
use super::files::{self, Fence, Limit, unreadable};
use super::site::{is_web, shown};
use super::web::Get;
use super::{Site, Web};
use crate::problem::{Problem, Result};
use crate::words::{quote, thousands};

/// The sitemap protocol's own limit is 50 MiB, after decompression.
const SITEMAP_LIMIT: Limit = Limit { mebibytes: 64, of: "sitemap size" };
const MAX_SITEMAPS: usize = 50_000;
const MAX_INDEX_DEPTH: usize = 2;
pub const BATCH_BYTES: usize = 128 * 1024;
const SAMPLE_BYTES: u64 = 256 * 1024;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Path(PathBuf),
    Stdin,
    Url(Url),
}

impl Location {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(match text {
            "-" => Self::Stdin,
            _ if text.contains("://") => Self::Url(Site::parse(text)?.url().clone()),
            _ => Self::Path(text.into()),
        })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => files::name_of(path),
            Self::Stdin => "<stdin>".to_owned(),
            Self::Url(url) => shown(url),
        }
    }
}

/// Where a list may read from.
#[derive(Clone, Copy)]
pub struct Reach<'a> {
    pub web: &'a Web,
    pub fence: Option<&'a Fence>,
    /// Sitemaps on the first site are fetched from the second, a preview of it.
    pub preview: Option<(&'a Site, &'a Site)>,
}

impl<'a> From<&'a Web> for Reach<'a> {
    fn from(web: &'a Web) -> Self {
        Self { web, fence: None, preview: None }
    }
}

struct Queued {
    location: Location,
    named_by: Option<Url>,
    depth: usize,
}

enum Reader {
    Lines(rows::Lines),
    Table(Box<rows::Table>),
    Sitemap(Box<sitemap::Reader>),
}

/// Yields batches of URLs; ends after the first error. A list with no URL is an error.
pub struct List<'a> {
    reach: Reach<'a>,
    batch_bytes: usize,
    name: String,
    queue: VecDeque<Queued>,
    seen: FxHashSet<Location>,
    current: Option<(Queued, Arc<rows::Origin>, Reader)>,
    has_urls: bool,
    ended: bool,
    progress: Option<ProgressBar>,
    /// Rows that were skipped as titles.
    pub warnings: Vec<Problem>,
}

impl<'a> List<'a> {
    pub fn new(location: &Location, reach: Reach<'a>, batch_bytes: usize) -> Self {
        Self {
            reach,
            batch_bytes,
            name: location.name(),
            queue: [Queued { location: location.clone(), named_by: None, depth: 0 }].into(),
            seen: FxHashSet::default(),
            current: None,
            has_urls: false,
            ended: false,
            progress: None,
            warnings: Vec::new(),
        }
    }

    /// Shows progress on standard error, if that is a terminal.
    pub fn with_progress(mut self, wanted: bool) -> Self {
        if wanted && io::IsTerminal::is_terminal(&io::stderr()) {
            let style = ProgressStyle::with_template("{spinner} {bytes} of URLs read{msg}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            self.progress =
                Some(ProgressBar::new_spinner().with_style(style).with_finish(indicatif::ProgressFinish::AndClear));
        }
        self
    }

    fn bytes_of(&self, queued: &Queued) -> Result<Box<dyn Read>> {
        Ok(match &queued.location {
            Location::Stdin => Box::new(io::stdin()),
            Location::Path(path) => {
                self.reach.fence.map(|fence| fence.admit(path)).transpose()?;
                Box::new(files::open(path)?)
            }
            Location::Url(url) => {
                let moved = self
                    .reach
                    .preview
                    .filter(|(site, _)| site.holds(url))
                    .map(|(_, preview)| preview.at(&url[url::Position::BeforePath..]));
                let get = Get {
                    named_by: queued.named_by.as_ref(),
                    patience: 6,
                    ..Get::new(moved.as_ref().unwrap_or(url), SITEMAP_LIMIT)
                };
                Box::new(Cursor::new(self.reach.web.require(&get)?.body))
            }
        })
    }

    fn open(&mut self, queued: &Queued) -> Result<(Arc<rows::Origin>, Reader)> {
        // What a server sent is not quoted back: a policy could aim at a private one.
        let is_remote = matches!(queued.location, Location::Url(_));
        let origin = Arc::new(rows::Origin { name: queued.location.name(), may_quote: !is_remote });
        let failed = |error: io::Error| unreadable(&origin.name, &error);
        let mut raw = BufReader::new(self.bytes_of(queued)?);
        let unpacked: Box<dyn Read> = match raw.fill_buf().map_err(failed)? {
            [0x1F, 0x8B, ..] if is_remote => {
                Box::new(Cursor::new(SITEMAP_LIMIT.read(MultiGzDecoder::new(raw), &origin.name)?))
            }
            [0x1F, 0x8B, ..] => Box::new(MultiGzDecoder::new(raw)),
            _ => Box::new(raw),
        };
        let mut text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(unpacked);
        let mut sample = Vec::new();
        text.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample).map_err(failed)?;
        if queued.depth > 0 && sample.trim_ascii().is_empty() {
            return Err(Problem::error("sitemap", format!("the sitemap {} is empty", quote(&origin.name))));
        }
        let layout = layout::detect(&sample, &origin, &mut self.warnings)?;
        let from = |offset: usize| Box::new(Cursor::new(sample[offset..].to_vec()).chain(text));
        let reader = match layout {
            Layout::Xml => Reader::Sitemap(Box::new(sitemap::Reader::new(from(0), SITEMAP_LIMIT))),
            Layout::Lines { start } => Reader::Lines(rows::Lines::new(from(start.offset), start.line)),
            Layout::Table { start, columns } => {
                Reader::Table(Box::new(rows::Table::new(from(start.offset), start.line, columns)))
            }
        };
        Ok((origin, reader))
    }

    fn enqueue(&mut self, index: &Queued, address: &str) -> Result<()> {
        let problem = |what: String| Problem::error("sitemap", format!("{} {what}", quote(index.location.name())));
        let mut url = Url::parse(address)
            .ok()
            .filter(is_web)
            .ok_or_else(|| problem(format!("lists {}, which is not an absolute URL", quote(address))))?;
        super::site::drop_login(&mut url);
        let (location, named_by) = match &index.location {
            Location::Path(path) => (built_copy(path, &url).map_or(Location::Url(url), Location::Path), None),
            Location::Url(parent) => {
                let fetched_from = self
                    .reach
                    .preview
                    .filter(|(site, _)| site.holds(parent))
                    .map_or(parent, |(_, preview)| preview.url());
                (Location::Url(url), Some(fetched_from.clone()))
            }
            Location::Stdin => (Location::Url(url), None),
        };
        if !self.seen.insert(location.clone()) {
            return Ok(());
        }
        if index.depth >= MAX_INDEX_DEPTH {
            return Err(problem(format!("is past the limit of {MAX_INDEX_DEPTH} levels of sitemap index")));
        }
        if self.seen.len() > MAX_SITEMAPS {
            return Err(problem(format!("lists more than the limit of {} sitemaps", thousands(MAX_SITEMAPS))));
        }
        self.queue.push_back(Queued { location, named_by, depth: index.depth + 1 });
        Ok(())
    }

    fn advance(&mut self) -> Result<Option<Batch>> {
        loop {
            let (queued, origin, mut reader) = match self.current.take() {
                Some(current) => current,
                None => {
                    let Some(queued) = self.queue.pop_front() else { break };
                    let (origin, reader) = self.open(&queued)?;
                    (queued, origin, reader)
                }
            };
            let mut batch = Batch::new(&origin);
            let has_more = match &mut reader {
                Reader::Lines(lines) => lines.fill(&mut batch, self.batch_bytes)?,
                Reader::Table(table) => table.fill(&mut batch, self.batch_bytes)?,
                Reader::Sitemap(sitemap) => {
                    sitemap.fill(&mut batch, self.batch_bytes, |child| self.enqueue(&queued, child))?
                }
            };
            self.current = has_more.then_some((queued, origin, reader));
            if let Some(progress) = self.progress.as_ref().filter(|_| self.has_urls) {
                progress.inc(batch.bytes() as u64);
                if !self.seen.is_empty() {
                    progress.set_message(format!(
                        ", sitemap {} of {}",
                        self.seen.len() - self.queue.len(),
                        self.seen.len()
                    ));
                }
            }
            if batch.rows().next().is_some() {
                self.has_urls = true;
                return Ok(Some(batch));
            }
        }
        if self.has_urls {
            Ok(None)
        } else {
            Err(Problem::error("url-list", format!("{} holds no URL, so there is nothing to judge", quote(&self.name))))
        }
    }
}

/// The file that a local index means by `url`: before a deploy, the served one is stale.
fn built_copy(index: &Path, url: &Url) -> Option<PathBuf> {
    let segments: Vec<&str> = url.path_segments()?.filter(|segment| !segment.is_empty()).collect();
    let folder = files::folder_of(index).canonicalize().ok()?;
    // `/maps/a.xml` is `a.xml` only beside an index that is itself in `maps`.
    let skips = (0..segments.len()).filter(|&skipped| folder.ends_with(segments[..skipped].join("/")));
    let mut tails = skips.map(|skipped| files::tidy(&files::folder_of(index).join(segments[skipped..].join("/"))));
    tails.find(|path| url.query().is_none() && path.is_file() && *path != files::tidy(index))
}

impl Iterator for List<'_> {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let next = self.advance().transpose();
        self.ended = !matches!(next, Some(Ok(_)));
        next
    }
}
