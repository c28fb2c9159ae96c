//! Findings on one file. Each family has a file; `registry.rs` lists the codes.

mod agents;
mod effect;
mod file;
mod findings;
mod groups;
mod keys;
mod kind;
mod paths;
mod registry;
mod signals;
mod sitemap;

use std::collections::BTreeMap;

pub use effect::site_blocker;
pub use findings::Finding;
pub use registry::{LINTS, Lint, manual};

use crate::crawler::{View, universe};
use crate::problem::Severity;
use crate::proof::Budget;
use crate::robots::Robots;
use crate::source::Site;

/// Levels by code; `None` turns a lint off.
pub type Levels = BTreeMap<&'static str, Option<Severity>>;

/// Every finding, the gravest first. `site` is where the file is served, if that is known.
pub fn run(robots: &Robots, site: Option<&Site>, levels: &Levels) -> Vec<Finding> {
    let mut found = findings::Findings::new(robots, levels);
    // Nothing said about single lines helps when the file as a whole is something else.
    if !kind::check(&mut found) {
        let crawlers = universe(&[robots]);
        let views: Vec<View<'_>> = crawlers.iter().map(|crawler| View::new(robots, crawler)).collect();
        let budget = Budget::default();
        file::check(&mut found);
        keys::check(&mut found);
        agents::check(&mut found);
        paths::check(&mut found, site);
        groups::check_structure(&mut found);
        effect::check_site(&mut found, &views);
        sitemap::check(&mut found, site);
        if groups::check_dropped_rules(&mut found, &views, &budget)
            .and_then(|()| effect::check(&mut found, &views, &budget))
            .is_err()
        {
            found.undecided();
        }
    }
    found.finish()
}

/// A lint that `levels` makes an error, and whose proofs did not finish.
pub fn unproven(findings: &[Finding], levels: &Levels) -> Option<&'static str> {
    findings.iter().find(|finding| finding.problem.code == "undecided")?;
    ["group-drops-rules", "blocked-assets", "dialects-disagree", "dead-rule", "redundant-rule"]
        .into_iter()
        .find(|code| levels.get(code) == Some(&Some(Severity::Error)))
}

/// The finding that the file is no robots.txt at all, for commands that do not lint.
pub fn wrong_kind(robots: &Robots) -> Option<Finding> {
    let levels = Levels::new();
    let mut found = findings::Findings::new(robots, &levels);
    kind::check(&mut found);
    found.finish().pop()
}
