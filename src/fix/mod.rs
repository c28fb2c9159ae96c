//! The smallest edit that mends unambiguous findings and meets a policy, verified before it is offered.

mod place;
mod rewrite;

use rustc_hash::{FxHashMap, FxHashSet};

pub use place::Step;

use self::rewrite::{Goal, Rewrite};
use crate::crawler::{Crawler, Route, View};
use crate::edit;
use crate::gate::claims::Claims;
use crate::gate::{cohort, crawlers_for};
use crate::lint::{self, site_blocker};
use crate::policy::Demands;
use crate::problem::{Problem, Result};
use crate::proof::{Budget, THE_SITE};
use crate::robots::{Access, Robots};
use crate::source::Site;
use crate::words::{agree, list};

/// One mend can uncover another, and one crawler's new group can move those that fall back on it.
const MAX_ROUNDS: usize = 8;

/// A failure's suggestion is a courtesy, so it gets a small share of the usual steps.
const ADVICE_STEPS: usize = crate::proof::MAX_STEPS / 20;

pub struct Repair {
    pub robots: Robots,
    /// What was done, a sentence each.
    pub done: Vec<String>,
}

pub fn repair(robots: &Robots, site: Option<&Site>, demands: &Demands) -> Result<Repair> {
    let mut repair = Repair { robots: edit::apply(robots, Vec::new()), done: Vec::new() };
    for _ in 0..MAX_ROUNDS {
        let mut findings = lint::run(&repair.robots, site, &demands.lint);
        findings.retain(|finding| !finding.mends.is_empty());
        if !findings.is_empty() {
            let describe = |finding: &lint::Finding| {
                format!(
                    "mend {} on {} {}",
                    finding.problem.code,
                    agree(finding.mended_lines.len(), "line", "lines"),
                    list(&finding.mended_lines, 6)
                )
            };
            repair.done.extend(findings.iter().map(describe));
            repair.robots =
                edit::apply(&repair.robots, findings.into_iter().flat_map(|finding| finding.mends).collect());
            continue;
        }
        // Rules added to HTML would only hide the real fault.
        if lint::wrong_kind(&repair.robots).is_some() {
            break;
        }
        let Some((robots, steps)) =
            meet(&repair.robots, demands, &Budget::default())?.filter(|(_, steps)| !steps.is_empty())
        else {
            break;
        };
        repair.robots = robots;
        repair.done.extend(steps.iter().map(Step::summary));
    }
    Ok(repair)
}

/// What [`repair`] would do for the expectations alone.
pub fn advise(robots: &Robots, demands: &Demands) -> Option<Vec<Step>> {
    meet(robots, demands, &Budget::new(ADVICE_STEPS)).ok()?.map(|(_, steps)| steps)
}

/// Edits until every crawler that can meets its expectations. `None` if other verdicts would have to move.
fn meet(original: &Robots, demands: &Demands, budget: &Budget) -> Result<Option<(Robots, Vec<Step>)>, Problem> {
    let (claims, everyone) = (Claims::new(&demands.expectations), crawlers_for(demands, &[original]));
    cohort::cohorts(&claims, original, &everyone, budget)?;
    let (mut current, mut steps) = (edit::apply(original, Vec::new()), Vec::new());
    for _ in 0..MAX_ROUNDS {
        let Some(mut wanted) = rewrites(original, &current, &claims, &everyone, budget)? else {
            return Ok(None);
        };
        if wanted.is_empty() {
            return Ok(Some((current, steps)));
        }
        // Those who read another's group wait a round: its edit may be all that they need.
        let leaders: FxHashSet<String> = wanted.iter().map(|(view, _)| view.crawler.key().to_owned()).collect();
        wanted.retain(|(view, _)| match view.route {
            Route::Own | Route::IgnoresWildcard => true,
            _ if view.crawler.is_wildcard() => true,
            Route::Wildcard | Route::NoGroup if leaders.contains("*") => false,
            _ => !view
                .crawler
                .entry()
                .and_then(|entry| entry.fallback)
                .is_some_and(|token| leaders.contains(&token.to_ascii_lowercase())),
        });
        let (edits, done) = place::edits(&current, wanted);
        steps.extend(done);
        current = edit::apply(&current, edits);
    }
    Ok(None)
}

/// The line that shuts out a search engine of which the policy demands `/` and says nothing of the rest.
///
/// Opening `/` alone would meet the letter of that policy, and hide the leak.
fn leak(robots: &Robots, engine: &Crawler, claims: &Claims<'_>) -> Option<u32> {
    let view = View::new(robots, engine);
    let line = site_blocker(&view)?;
    let scope = claims.scope(claims.entries_for(engine, &[robots]), view.escapes());
    let must_reach_home = scope.matching(THE_SITE[0]).any(|id| scope.claim(id).access == Access::Allowed);
    (must_reach_home && scope.matching(THE_SITE[1]).next().is_none()).then_some(line)
}

/// The crawlers whose rules in `current` must change, and how. `None` if one has moved and cannot be put back.
fn rewrites<'a>(
    original: &Robots,
    current: &'a Robots,
    claims: &Claims<'_>,
    everyone: &'a [Crawler],
    budget: &Budget,
) -> Result<Option<Vec<(View<'a>, Rewrite)>>> {
    let shared_entries = claims.entries_for(&Crawler::named("*"), &[original]);
    let leaks: Vec<u32> =
        ["Googlebot", "bingbot"].iter().filter_map(|token| leak(original, &Crawler::named(token), claims)).collect();
    let mut known = FxHashMap::default();
    let mut wanted = Vec::new();
    for crawler in everyone {
        let (before, now) = (View::new(original, crawler), View::new(current, crawler));
        let is_leak = !leaks.is_empty() && site_blocker(&before).is_some_and(|line| leaks.contains(&line));
        let mut entries = claims.entries_for(crawler, &[original]);
        // What is asked of `*` is meant for all who read that group.
        let mut permitted = entries.clone();
        if matches!(before.route, Route::Wildcard | Route::NoGroup) {
            permitted.extend(
                shared_entries
                    .iter()
                    .filter(|&&entry| !claims.expectations[entry].entry.bots.excludes(crawler, &[original])),
            );
            permitted.sort_unstable();
            permitted.dedup();
        }
        if is_leak {
            entries.clear();
        }
        let key = (
            std::ptr::from_ref(before.matcher()),
            std::ptr::from_ref(now.matcher()),
            crawler.dialect,
            entries.clone(),
            permitted.clone(),
        );
        if !known.contains_key(&key) {
            let escapes = now.escapes();
            let goal = Goal {
                original: before.matcher(),
                demanded: claims.scope(entries, escapes),
                permitted: claims.scope(permitted, escapes),
                budget,
            };
            // Where the expectations cannot be met, the crawler must at least stay as it was.
            let stay = || {
                Goal {
                    demanded: claims.scope(Vec::new(), escapes),
                    permitted: claims.scope(goal.permitted.entries.clone(), escapes),
                    ..goal
                }
                .rewrite(&now)
            };
            known.insert(key.clone(), goal.rewrite(&now).transpose().or_else(|| stay().transpose()).transpose()?);
        }
        match &known[&key] {
            None => return Ok(None),
            Some(rewrite) if rewrite.is_empty() => {}
            Some(rewrite) => wanted.push((now, rewrite.clone())),
        }
    }
    Ok(Some(wanted))
}
