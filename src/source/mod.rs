//! All input: files, git, HTTP, URL lists, sitemaps and pages.

pub mod files;
pub mod git;
pub mod list;
pub mod managed;
pub mod page;
pub mod site;
pub mod web;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

pub use site::Site;
pub use web::{Fetched, Web};

use crate::problem::{Problem, Result};
use crate::robots::{Dialect, Robots};
use crate::text::Text;
use crate::words::{quote, thousands};

pub const ROBOTS_LIMIT: files::Limit = files::Limit { mebibytes: 16, of: "robots.txt size" };

/// One token in many groups shares their rules with others; this bounds what that can multiply to.
const MAX_MERGED_RULES: usize = 2_000_000;

/// Where a robots.txt comes from.
#[derive(Clone, Debug)]
pub enum Source {
    Path(PathBuf),
    Stdin,
    /// `REV:PATH`.
    Git(String),
    Site(Site),
}

impl Source {
    pub fn parse(text: &str) -> Result<Self> {
        let is_drive = cfg!(windows) && text.find(':') == Some(1);
        Ok(match text {
            "-" => Self::Stdin,
            _ if text.contains("://") => Self::Site(Site::parse(text)?),
            _ if text.contains(':') && !is_drive && !Path::new(text).exists() => Self::Git(text.to_owned()),
            _ => Self::Path(text.into()),
        })
    }

    pub fn site(&self) -> Option<&Site> {
        match self {
            Self::Site(site) => Some(site),
            _ => None,
        }
    }

    /// Without any login or query.
    pub fn name(&self) -> String {
        match self {
            Self::Path(path) => files::name_of(path),
            Self::Stdin => "<stdin>".to_owned(),
            Self::Git(object) => object.clone(),
            Self::Site(site) => site.origin().to_owned(),
        }
    }

    pub fn load(&self, web: &Web) -> Result<Document> {
        match self {
            Self::Path(path) => Document::new(files::read(path, ROBOTS_LIMIT)?),
            Self::Stdin => Document::new(Text::new("<stdin>", ROBOTS_LIMIT.read(io::stdin().lock(), "<stdin>")?)),
            Self::Git(object) => Document::new(git::Git::in_folder(Path::new(".")).require(object, ROBOTS_LIMIT)?),
            Self::Site(site) => web.robots(site, None),
        }
    }
}

/// A robots.txt, or the fact that there is none.
pub struct Document {
    pub robots: Robots,
    pub exists: bool,
    pub fetched: Option<Fetched>,
}

impl Document {
    pub fn new(text: Arc<Text>) -> Result<Self> {
        let robots = Robots::from_text(text);
        let could_exceed = robots.lines().len().pow(2) / 2 > MAX_MERGED_RULES;
        if could_exceed
            && [Dialect::Rfc9309, Dialect::Google]
                .iter()
                .any(|&dialect| robots.reading(dialect).merged_rule_count() > MAX_MERGED_RULES)
        {
            let (name, limit) = (quote(robots.text().name()), thousands(MAX_MERGED_RULES));
            return Err(Problem::error(
                "limit",
                format!("the groups of {name} merge to more than the limit of {limit} rules"),
            )
            .help("name each crawler in one group"));
        }
        Ok(Self { robots, exists: true, fetched: None })
    }

    /// No file: everything is allowed.
    pub fn absent(name: impl Into<String>) -> Self {
        Self { robots: Robots::parse(name, []), exists: false, fetched: None }
    }

    pub fn name(&self) -> &str {
        self.robots.text().name()
    }

    pub fn site(&self) -> Option<&Site> {
        self.fetched.as_ref().map(|fetched| &fetched.site)
    }

    /// What `changes.accept` calls `base`. Line ends do not count, since git may convert them.
    pub fn digest(&self) -> String {
        let mut hasher = Sha256::new();
        for line in self.robots.text().lines() {
            hasher.update(line.of(self.robots.bytes()));
            hasher.update(b"\n");
        }
        hasher.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
