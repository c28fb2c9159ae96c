//! What the tester's page asks, answered by the library. Files travel as Base64, since crawlers read bytes.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::compare::{Comparison, ai_crawlers};
use crate::crawler::{CATEGORIES, Selector, View, catalogue};
use crate::lint::{self, Levels};
use crate::matrix::{DEFAULT_BOTS, Matrix, Origins};
use crate::outcome::Target;
use crate::page::judge_page;
use crate::policy::{self, PRESETS};
use crate::problem::{Problem, Result, Severity};
use crate::proof::Depth;
use crate::report::html::model;
use crate::robots::READ_LIMIT;
use crate::robots::request::{Request, split_origin};
use crate::source::{Document, Site, Web};
use crate::starter;
use crate::text::Text;
use crate::words::quote;

const MOST_BAD_URLS: usize = 3;

fn document(name: &str, base64: &str) -> Result<Document> {
    let bytes = BASE64_STANDARD.decode(base64).map_err(|_| Problem::error("usage", "the file is not Base64"))?;
    Document::new(Text::new(name, bytes))
}

fn loaded(document: &Document) -> Value {
    let notices: Vec<String> = document.fetched.iter().flat_map(|fetched| fetched.describe()).collect();
    json!({ "name": document.name(), "file": BASE64_STANDARD.encode(document.robots.bytes()), "notices": notices })
}

/// What the page starts with.
pub fn start(first: Option<&Document>) -> Value {
    json!({
        "loaded": first.map(loaded),
        "catalogue": catalogue().entries(),
        "categories": CATEGORIES.map(|name| (name, Selector::expand(&[name], &[]).iter().map(|crawler| crawler.token().to_owned()).collect::<Vec<_>>())),
        "bots": DEFAULT_BOTS,
        "presets": PRESETS.map(|(name, _)| name),
        "limit": READ_LIMIT,
    })
}

#[derive(Deserialize)]
pub struct Judge {
    file: String,
    original: String,
    urls: String,
    bots: Vec<String>,
}

pub fn judge(ask: Judge) -> Result<Value> {
    let mut target = Target::named("tester");
    let (old, new) =
        (Arc::new(document("as loaded", &ask.original)?), target.judge(document("robots.txt", &ask.file)?));
    target
        .lint(lint::run(&new.robots, None, &Levels::new()).into_iter().map(|finding| finding.problem), Severity::Error);
    match Comparison::for_all(&old, &new, Depth::Widest) {
        Ok(comparison) => target.comparison = Some(comparison),
        Err(problem) => target.error("diff", problem),
    }
    target.ai = ai_crawlers(Some(&old.robots), &new.robots);

    let crawlers = Selector::expand(&ask.bots, &[&new.robots]);
    let views: Vec<View<'_>> = crawlers.iter().map(|crawler| View::new(&new.robots, crawler)).collect();
    let (mut matrix, mut origins, mut refused) = (Matrix::new(&views), Origins::default(), Vec::new());
    for url in ask.urls.lines().map(str::trim).filter(|url| !url.is_empty()) {
        match split_origin(url) {
            Ok((origin, path)) => {
                origins.add(origin);
                matrix.add(&views, url, &Request::new(path), Matrix::CELLS_FOR_PEOPLE);
            }
            Err(cause) => refused.push(format!("{} {cause}", quote(url))),
        }
    }
    let mut url_notices = vec![crate::words::list(refused, MOST_BAD_URLS)];
    url_notices.extend(origins.warning(None).map(|warning| warning.message));
    url_notices.retain(|notice| !notice.is_empty());
    let policy = starter::from_matrix(&matrix);
    target.matrix = Some(matrix);
    Ok(json!({ "target": model::target(&target, Severity::Note, false), "url_notices": url_notices, "policy": policy }))
}

#[derive(Deserialize)]
pub struct Fetch {
    site: String,
}

pub fn fetch(ask: Fetch) -> Result<Value> {
    Ok(loaded(&Web::default().robots(&Site::parse(&ask.site)?, None)?))
}

#[derive(Deserialize)]
pub struct Page {
    file: String,
    url: String,
    bot: String,
}

pub fn page(ask: Page) -> Result<Value> {
    let mut target = Target::named("page");
    let crawlers = Selector::expand(&[ask.bot], &[]);
    let totals = judge_page(
        &Web::default(),
        &Site::parse(&ask.url)?,
        Some(document("robots.txt", &ask.file)?),
        &crawlers,
        &mut target,
    )?;
    Ok(json!({ "target": model::target(&target, Severity::Warning, false), "totals": totals }))
}

#[derive(Deserialize)]
pub struct Fix {
    file: String,
    presets: Vec<String>,
}

pub fn fix(ask: Fix) -> Result<Value> {
    let (target, old) = (policy::of_presets(&ask.presets)?, document("robots.txt", &ask.file)?);
    let repair = crate::fix::repair(&old.robots, None, &target.demands)?;
    let new = Arc::new(Document { robots: repair.robots, ..old });
    let fence = crate::source::files::Fence::around(std::path::Path::new("."))?;
    let rest = crate::gate::Gate::new(&fence, &Web::default()).try_out(&target, &new);
    let unmended: Vec<&str> =
        rest.errors.iter().chain(&rest.failures).map(|problem| problem.message.as_str()).collect();
    Ok(json!({ "file": BASE64_STANDARD.encode(new.robots.bytes()), "edits": repair.done.len(), "unmended": unmended }))
}
