//! How a change weakens the policy that judges it.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::claims::Claims;
use super::crawlers_for;
use crate::crawler::Crawler;
use crate::lint::LINTS;
use crate::policy::{ChangeRule, Target};
use crate::problem::{Place, Result, Severity};
use crate::proof::{Budget, Search};
use crate::robots::{Escapes, Robots};
use crate::source::files::name_of;
use crate::words::{crawlers, list, quote};

pub fn removed_targets(old: &[Target], new: &[Target]) -> Vec<String> {
    let kept: FxHashSet<&str> = new.iter().map(|target| target.name.as_str()).collect();
    let is_renamed = |target: &Target| (old.len() == 1 && new.len() == 1) || target.name == "default";
    old.iter()
        .filter(|target| !kept.contains(target.name.as_str()) && !is_renamed(target))
        .map(|target| format!("the target {} is gone", quote(&target.name)))
        .collect()
}

pub fn compare(old: &Target, new: &Target, robots: &Robots) -> Result<Vec<String>> {
    let everyone = crawlers_for(&old.demands, &[robots]);
    let mut found = dropped_claims(old, new, robots, &everyone)?;
    let (before, after) = (&old.demands, &new.demands);

    let covers = |wide: &ChangeRule, narrow: &ChangeRule| {
        let has_bots = everyone
            .iter()
            .all(|crawler| !narrow.bots.selects(crawler, &[robots]) || wide.bots.selects(crawler, &[robots]));
        let has_urls = narrow
            .globs(Escapes::Kept)
            .iter()
            .all(|glob| wide.globs(Escapes::Kept).iter().any(|outer| outer.contains(glob)));
        wide.newly == narrow.newly && (wide.base.is_none() || wide.base == narrow.base) && has_urls && has_bots
    };
    let describe = |rule: &ChangeRule| {
        let urls = if rule.urls.is_empty() {
            "any URL".to_owned()
        } else {
            list(rule.urls.iter().map(|urls| quote(&urls.path)), 3)
        };
        let scope = if rule.base.is_some() { ", for this one change" } else { "" };
        format!("{} newly {} on {urls}{scope}", quote(rule.bots.to_string()), rule.newly.name())
    };
    found.extend(
        before
            .deny
            .iter()
            .filter(|rule| !after.deny.iter().any(|kept| covers(kept, rule)))
            .map(|rule| format!("it no longer denies {}", describe(rule))),
    );
    found.extend(
        after
            .accept
            .iter()
            .filter(|rule| !before.accept.iter().any(|known| covers(known, rule)))
            .map(|rule| format!("it now accepts {}", describe(rule))),
    );

    for entry in before.expectations.iter().map(|expectation| &expectation.entry) {
        for (access, location) in &entry.lists {
            let mut heirs = after.expectations.iter().map(|expectation| &expectation.entry).filter(|heir| {
                heir.lists.iter().any(|(its, at)| its == access && written(&at.place) == written(&location.place))
            });
            let is_kept = heirs.any(|heir| {
                let has_bots = everyone
                    .iter()
                    .all(|crawler| !entry.bots.selects(crawler, &[robots]) || heir.bots.selects(crawler, &[robots]));
                has_bots && heir.except.iter().all(|except| entry.except.iter().any(|known| known.path == except.path))
            });
            found.extend((!is_kept).then(|| {
                format!("the URLs in {} need no longer all be {}", quote(location.value.name()), access.name())
            }));
        }
    }
    for (demand, page) in before
        .pages
        .iter()
        .filter(|(demand, page)| !after.pages.iter().any(|(its, kept)| its == demand && kept.path == page.path))
    {
        found.push(format!("{} is gone from `pages.{}`", quote(&page.path), demand.key()));
    }
    for lint in LINTS {
        let [was, is] =
            [before, after].map(|demands| demands.lint.get(lint.code).copied().unwrap_or(Some(lint.severity)));
        found.extend(
            (is < was).then(|| format!("the lint `{}` is lowered to {}", lint.code, is.map_or("off", Severity::name))),
        );
    }
    let [was, is] = [old, new].map(|target| {
        (
            target.status.as_ref().map(|status| status.value),
            target.robots.as_ref().map(|path| name_of(&path.value)),
            target.site.as_ref().map(|site| site.value.origin().to_owned()),
        )
    });
    found.extend(was.0.filter(|_| was.0 != is.0).map(|status| format!("the site need no longer answer {status}")));
    found.extend(
        was.1
            .as_ref()
            .filter(|path| was.1 != is.1 && std::path::Path::new(path).exists())
            .map(|path| format!("{} is no longer the file that is judged", quote(path))),
    );
    found.extend(
        was.2
            .as_ref()
            .filter(|_| was.2 != is.2)
            .map(|origin| format!("{} is no longer the site that is judged", quote(origin))),
    );
    found.extend(
        (before.fail_unenforceable == Some(true) && after.fail_unenforceable != Some(true))
            .then(|| "an unenforceable block no longer fails".to_owned()),
    );
    Ok(found)
}

/// A path as the policy spells it, which stays the same when the policy moves.
fn written(place: &Place) -> &[u8] {
    place.span.of(place.file.bytes())
}

/// The old claims that govern some URL of which the new policy demands less.
fn dropped_claims(old: &Target, new: &Target, robots: &Robots, everyone: &[Crawler]) -> Result<Vec<String>> {
    let (before, after, budget) =
        (Claims::new(&old.demands.expectations), Claims::new(&new.demands.expectations), Budget::default());
    let mut alike: BTreeMap<_, Vec<&Crawler>> = BTreeMap::new();
    for crawler in everyone {
        alike
            .entry((before.entries_for(crawler, &[robots]), after.entries_for(crawler, &[robots])))
            .or_default()
            .push(crawler);
    }
    let mut dropped: BTreeMap<u32, (String, Vec<&Crawler>)> = BTreeMap::new();
    for ((old_entries, new_entries), members) in alike {
        let (was, is) = (before.scope(old_entries, Escapes::Kept), after.scope(new_entries, Escapes::Kept));
        for id in was.ids() {
            let (glob, access) = (was.glob(id), was.claim(id).access);
            let mut regions = std::iter::once(glob).chain(is.opposing(glob, access).map(|other| is.glob(other)));
            let search = |region| {
                Search::new(Escapes::Kept, &budget)
                    .within(glob.clone())
                    .within(region)
                    .find(|url| was.governs(id, url).and(|| is.leaves_open(url, access)))
            };
            if let Some(witness) = regions.find_map(|region| search(region.clone()).transpose()).transpose()? {
                dropped.entry(id).or_insert_with(|| (witness.region.to_string(), Vec::new())).1.extend(&members);
            }
        }
    }
    let worded = dropped.into_iter().map(|(id, (region, mut members))| {
        members.sort_by_key(|crawler| crawler.prominence());
        format!(
            "{} need no longer be {} for {}",
            quote(region),
            before.all[id as usize].access.name(),
            crawlers(members.iter().map(|crawler| crawler.token()))
        )
    });
    Ok(worded.collect())
}
