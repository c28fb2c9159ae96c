//! Which robots.txt a target is judged on.

use std::path::Path;

use super::Gate;
use crate::outcome::{self, Case, Status};
use crate::policy::Target;
use crate::problem::{Problem, Result};
use crate::source::{Document, ROBOTS_LIMIT, Site, Source, managed};
use crate::words::{quote, quote_whole};

impl Gate<'_> {
    /// Whether the target's `site`, or the one that replaces it, is fetched.
    pub(super) fn is_live(&self, target: &Target) -> bool {
        self.live
            || self.site.is_some()
            || self.wait.is_some()
            || !self.fetch_as.is_empty()
            || (target.robots.is_none() && self.robots.is_none())
    }

    /// The path of the target's file in the working tree, if it has one.
    pub(super) fn robots_path<'p>(&'p self, target: &'p Target) -> Option<&'p Path> {
        match self.robots {
            Some(Source::Path(path)) => Some(path),
            Some(_) => None,
            None => target.robots.as_ref().map(|path| path.value.as_path()),
        }
    }

    fn file(&self, target: &Target) -> Option<Result<Document>> {
        match (self.robots, &target.robots) {
            (Some(Source::Site(_)), _) | (None, None) => None,
            (Some(source), _) => {
                // A pull request can turn the file that a workflow names into a link to a secret.
                let in_repository = self.robots_path(target).filter(|path| {
                    self.fence.repository().is_some() && path.exists() && self.fence.relative(path).is_some()
                });
                Some(in_repository.map_or(Ok(()), |path| self.fence.admit(path)).and_then(|()| source.load(self.web)))
            }
            (None, Some(path)) => Some(
                self.fence
                    .read(&path.value, ROBOTS_LIMIT)
                    .and_then(Document::new)
                    .map_err(|problem| problem.label(&path.place, "named here")),
            ),
        }
    }

    /// The file that `--wait` waits for.
    pub(super) fn awaited(&self, target: &Target) -> Result<Option<Document>> {
        self.wait.and_then(|_| self.file(target)).transpose()
    }

    pub(super) fn document(&self, target: &Target, is_awaited: bool) -> Result<Document> {
        if !is_awaited
            && !self.is_live(target)
            && let Some(file) = self.file(target)
        {
            return file;
        }
        let site = self
            .site
            .or(self.robots.and_then(Source::site))
            .or(target.site.as_ref().map(|site| &site.value))
            .ok_or_else(|| {
                let (lack, help) = match self.robots_path(target) {
                    Some(_) => ("no `site` to fetch", "add `site:` to the policy, or give `--site URL`"),
                    None => {
                        ("no robots.txt to judge", "add `robots:` or `site:` to the policy, or give `--robots SOURCE`")
                    }
                };
                Problem::error("usage", format!("the target {} has {lack}", quote(&target.name))).help(help)
            })?;
        if self.web.credentials().are_withheld_from(site) {
            return Err(withheld(target, site));
        }
        match &target.status {
            Some(status) => self.web.robots_with_status(site, status.value),
            None => self.web.robots(site, None),
        }
    }
}

pub fn withheld(target: &Target, site: &Site) -> Problem {
    let is_plain = target.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._/-".contains(&byte));
    let shell = |word: &str| format!("'{}'", word.replace('\'', r"'\''"));
    let name = if is_plain { target.name.clone() } else { shell(&target.name) };
    let origin = if site.origin().contains(|c: char| "!$&'()*;`{}\"[".contains(c)) {
        shell(site.origin())
    } else {
        site.origin().to_owned()
    };
    Problem::error(
        "credentials",
        format!("credentials were not sent to {}, because only the policy names it", quote(site.origin())),
    )
    .note("a policy can come from a stranger's pull request, so headers go only to an origin on the command line")
    .help(format!(
        "if you trust it, add the same credentials to {}",
        quote_whole(&format!("robotgate check --target {name} --site {origin}"))
    ))
}

pub fn require_fresh(live: &Document, awaited: &Document) -> Result<()> {
    if live.exists && managed::same_own_lines(&live.robots, &awaited.robots) {
        return Ok(());
    }
    let problem = Problem::error("stale", format!("{} is not yet {}", quote(live.name()), quote(awaited.name())));
    Err(problem.help(format!(
        "see what differs with {}",
        quote_whole(&format!("robotgate diff {} {}", live.name(), awaited.name()))
    )))
}

#[derive(PartialEq)]
pub enum Served {
    /// A file, or the fact that there is none.
    Rules,
    /// The refusal that the target declares, which tells nothing of its rules.
    Refusal,
}

pub fn check_status(target: &Target, document: &Document, report: &mut outcome::Target) -> Served {
    let Some(declared) = &target.status else { return Served::Rules };
    let name = format!("{}robots.txt answers {}", super::pages::CASE_PREFIX, declared.value);
    let Some(fetched) = &document.fetched else {
        report.notices.push("`status` was not judged: this check is not live".to_owned());
        report.cases.push(Case::with_status(name, Status::Skipped, "this check is not live"));
        return Served::Rules;
    };
    let mismatch = (fetched.status != declared.value).then(|| {
        Problem::error(
            "status",
            format!("{} answered {}, but must answer {}", quote(&fetched.url), fetched.status, declared.value),
        )
        .label(&declared.place, "declared here")
        .help("restore the site's protection, or remove `status` from the policy")
    });
    report.case(name, mismatch);
    if document.exists || matches!(fetched.status, 404 | 410) {
        return Served::Rules;
    }
    if !target.demands.expectations.is_empty() || !target.demands.pages.is_empty() {
        let reason = format!("the site answers {} as declared, so only that was judged", declared.value);
        report.cases.push(Case::with_status("the rest of the policy", Status::Skipped, &reason));
        report.notices.push(reason);
    }
    Served::Refusal
}
