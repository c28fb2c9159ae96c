//! Reads the keys that a policy file's top level and each of its targets share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::yaml::{Fields, Node, invalid};
use super::{Demands, Expectation, PageDemand, Placed, entries};
use crate::crawler::Crawler;
use crate::lint::LINTS;
use crate::problem::{Result, Severity};
use crate::source::Site;
use crate::source::files::tidy;
use crate::words::{closest, quote};

pub const KEYS: [&str; 10] =
    ["robots", "site", "status", "extends", "custom_bots", "expect", "changes", "pages", "lint", "unenforceable"];

const LEVELS: [(&str, Option<Severity>); 5] = [
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("warn", Some(Severity::Warning)),
    ("note", Some(Severity::Note)),
    ("off", None),
];

#[derive(Clone, Default)]
pub struct Layer {
    pub robots: Option<Placed<PathBuf>>,
    pub site: Option<Placed<Site>>,
    pub status: Option<Placed<u16>>,
    pub extends: Option<Vec<Placed<String>>>,
    pub demands: Demands,
}

pub fn read(fields: &Fields<'_>, folder: &Path) -> Result<Layer> {
    let mut demands = Demands {
        expectations: fields.each("expect", |node| {
            Ok(Expectation {
                entry: Arc::new(entries::expectation(node, folder)?),
                lineage: Vec::new(),
                is_asked: false,
            })
        })?,
        custom_bots: fields.each("custom_bots", |node| Ok(Crawler::named(node.text()?)))?,
        fail_unenforceable: fields.one("unenforceable", |node| node.choice(&[("skip", false), ("fail", true)]))?,
        ..Demands::default()
    };
    if let Some(changes) = fields.one("changes", |node| node.fields(&["deny", "accept"]))? {
        demands.deny = changes.each("deny", |node| entries::deny(node).map(Arc::new))?;
        demands.accept = changes.each("accept", |node| entries::accept(node).map(Arc::new))?;
    }
    if let Some(pages) = fields.one("pages", |node| node.fields(&PageDemand::ALL.map(PageDemand::key)))? {
        for demand in PageDemand::ALL {
            demands.pages.extend(pages.each_given(demand.key(), |node| match entries::urls(node)? {
                urls if urls.path.contains('*') => {
                    Err(invalid(&node.place, "a page is fetched, so it cannot be a pattern"))
                }
                urls => Ok((demand, urls)),
            })?);
        }
    }
    for (code, level) in fields.one("lint", Node::pairs)?.unwrap_or_default() {
        let lint = LINTS.iter().find(|lint| lint.code.eq_ignore_ascii_case(&code.value.replace('_', "-"))).ok_or_else(
            || {
                let meant = closest(&code.value, LINTS.iter().map(|lint| lint.code));
                invalid(&code.place, format!("unknown lint {}", quote(&code.value)))
                    .suggest(meant, "`robotgate lint --list` shows the codes")
            },
        )?;
        demands.lint.insert(lint.code, level.choice(&LEVELS)?);
    }
    Ok(Layer {
        robots: fields.one("robots", |node| robots(node, folder))?,
        site: fields.one("site", site)?,
        status: fields.one("status", status)?,
        extends: fields.one("extends", |_| fields.each("extends", |node| Ok(node.placed(node.text()?.to_owned()))))?,
        demands,
    })
}

fn robots(node: &Node, folder: &Path) -> Result<Placed<PathBuf>> {
    match node.text()? {
        text if text.contains("://") => {
            Err(invalid(&node.place, "`robots` is a path, not an address").help("give an address as `site`"))
        }
        text => Ok(node.placed(tidy(&folder.join(text)))),
    }
}

fn site(node: &Node) -> Result<Placed<Site>> {
    let site = Site::parse(node.text()?).map_err(|problem| problem.label(&node.place, "here"))?;
    if site.login().is_some() {
        // No label: it would print the password.
        let at = quote(format!("{}:{}", node.place.file.name(), node.place.line_number()));
        return Err(crate::problem::Problem::error("policy", format!("{at}: `site` holds a password"))
            .help("remove it, and use `--site` with `--basic-auth`"));
    }
    Ok(node.placed(site))
}

fn status(node: &Node) -> Result<Placed<u16>> {
    let status = node.text()?.parse().ok().filter(|status| matches!(status, 200..=299 | 400..=599));
    status
        .map(|status| node.placed(status))
        .ok_or_else(|| invalid(&node.place, "`status` is not a final HTTP status, such as 401"))
}
