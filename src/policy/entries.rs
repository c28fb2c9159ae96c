//! Reads `expect` and `changes` entries.

use std::path::Path;

use super::yaml::{Fields, Node, invalid};
use super::{Bots, ChangeRule, Entry, Placed, Urls};
use crate::crawler::Selector;
use crate::problem::Result;
use crate::robots::request::{ROBOTS_PATH, split_origin};
use crate::robots::{Access, Escapes};
use crate::source::files::tidy;
use crate::source::list::Location;
use crate::words::quote;

const ACCESSES: [(&str, Access); 2] = [("allowed", Access::Allowed), ("blocked", Access::Blocked)];

pub fn urls(node: &Node) -> Result<Urls> {
    let text = node.text()?;
    let bad = |cause: &dyn std::fmt::Display| invalid(&node.place, format!("{} {cause}", quote(text)));
    if [" /", ",/", ";/", " http://", " https://", ",http"].iter().any(|joint| text.contains(joint)) {
        return Err(bad(&"looks like several URLs")
            .help("write a list, like `[/a, /b]`; inside one URL, write `%20` for a space and `%2C` for a comma"));
    }
    let written = text.strip_suffix('$').unwrap_or(text);
    let rooted = if written.starts_with('*') { format!("/{written}") } else { written.to_owned() };
    let (origin, path) = split_origin(&rooted)
        .map_err(|cause| bad(&cause).help(format!("did you mean `/{}`?", crate::words::clip(text, 60))))?;
    let path = if written.starts_with("*/") { written } else { path };
    Ok(Urls {
        path: if path.is_empty() { "/" } else { path }.to_owned(),
        origin: Some(origin.to_owned()).filter(|origin| !origin.is_empty()),
        reads_as_prefix: (text.ends_with('/') || path.is_empty()) && !text.contains('*'),
        place: node.place.clone(),
    })
}

fn bots(entry: &Node, fields: &Fields<'_>) -> Result<Bots> {
    let selector = |node: &Node| Ok(node.placed(Selector::parse(node.text()?)));
    let bots = Bots { include: fields.each("bots", selector)?, exclude: fields.each("except_bots", selector)? };
    if bots.include.is_empty() {
        return Err(invalid(&entry.place, "this entry names no crawler")
            .help("add `bots:` with a token, a category or `everyone`"));
    }
    Ok(bots)
}

fn list_location(node: &Node, folder: &Path) -> Result<Placed<Location>> {
    let text = node.text()?;
    Ok(node.placed(match text.contains("://") {
        true => Location::parse(text).map_err(|problem| problem.label(&node.place, "here"))?,
        false => Location::Path(tidy(&folder.join(text))),
    }))
}

pub fn expectation(node: &Node, folder: &Path) -> Result<Entry> {
    let fields = node.fields(&[
        "name",
        "bots",
        "allowed",
        "blocked",
        "allowed_from",
        "blocked_from",
        "except",
        "except_bots",
        "yields",
    ])?;
    let mut entry = Entry {
        name: fields.one("name", |name| Ok(name.text()?.to_owned()))?,
        bots: bots(node, &fields)?,
        claims: Vec::new(),
        lists: Vec::new(),
        except: fields.each("except", urls)?,
        yields: fields.one("yields", |yields| yields.choice(&[("true", true), ("false", false)]))? == Some(true),
    };
    for (key, access) in ACCESSES {
        entry.claims.extend(fields.each_given(key, |node| Ok((access, urls(node)?)))?);
        entry
            .lists
            .extend(fields.each_given(&format!("{key}_from"), |node| Ok((access, list_location(node, folder)?)))?);
    }
    if entry.claims.is_empty() && entry.lists.is_empty() {
        return Err(invalid(&node.place, "this entry checks nothing")
            .help("add `allowed`, `blocked`, `allowed_from` or `blocked_from`"));
    }
    let waived = crate::robots::GlobIndex::new(entry.except.iter().map(|except| except.glob(Escapes::Kept)).collect());
    for (access, urls) in &entry.claims {
        if *access == Access::Blocked && urls.path.as_bytes() == ROBOTS_PATH {
            return Err(
                invalid(&urls.place, "`/robots.txt` is always allowed, so it cannot be blocked").help("remove it")
            );
        }
        if let Some(&except) = waived.matching(urls.glob(Escapes::Kept).as_bytes()).first() {
            let problem = invalid(
                &urls.place,
                format!("{} is not checked, because `except` covers all of it", quote(&urls.path)),
            );
            return Err(problem
                .label(&entry.except[except as usize].place, "covers it")
                .help("narrow the exception, or remove both"));
        }
    }
    Ok(entry)
}

fn change_rule(node: &Node, keys: &[&'static str]) -> Result<ChangeRule> {
    let fields = node.fields(keys)?;
    let digest = |base: &Node| match base.text()? {
        text if text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) => Ok(text.to_ascii_lowercase()),
        _ => Err(invalid(&base.place, "`base` is not a digest of 12 hex digits")
            .help("paste it, in quotes, from the failure that it accepts")),
    };
    let newly = fields.one("newly", |newly| newly.choice(&ACCESSES))?;
    Ok(ChangeRule {
        bots: bots(node, &fields)?,
        newly: newly.ok_or_else(|| {
            invalid(&node.place, "this entry names no direction").help("add `newly: allowed` or `newly: blocked`")
        })?,
        urls: fields.each_given("urls", urls)?,
        base: fields.one("base", digest)?,
        place: node.place.clone(),
    })
}

pub fn deny(node: &Node) -> Result<ChangeRule> {
    let rule = change_rule(node, &["bots", "except_bots", "newly", "urls", "reason"])?;
    match rule.urls.iter().find(|urls| urls.reads_as_prefix) {
        Some(Urls { path, place, .. }) => Err(invalid(place, format!("{} is one URL, not all below it", quote(path)))
            .help(format!("write `{path}*` for all below it, or `{path}$` for that URL alone"))),
        None => Ok(rule),
    }
}

pub fn accept(node: &Node) -> Result<ChangeRule> {
    let rule = change_rule(node, &["bots", "except_bots", "newly", "urls", "base", "reason"])?;
    if rule.urls.is_empty() && rule.base.is_none() {
        return Err(invalid(&node.place, "this entry would accept every later change too")
            .help("add `urls` for a standing permission, or the `base` that the failure prints for this one change"));
    }
    Ok(rule)
}
