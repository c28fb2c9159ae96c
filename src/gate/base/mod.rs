//! Finds what each target is compared with.

mod event;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use event::Event;

use super::Gate;
use super::acquire::withheld;
use crate::policy::{self, POLICY_LIMIT, Target};
use crate::problem::{Problem, Result};
use crate::source::files::{is_same_file, name_of};
use crate::source::git::Git;
use crate::source::{Document, ROBOTS_LIMIT, Source};
use crate::words::{list, quote};

#[derive(Clone, Debug)]
pub enum Base {
    Revision(String),
    Source(Source),
    Live,
    Auto(Option<Event>),
}

impl Base {
    /// `event` is read only for `auto`.
    pub fn parse(text: &str, event: impl FnOnce() -> Result<Option<Event>>) -> Result<Self> {
        Ok(match text {
            "auto" => Self::Auto(event()?),
            "live" => Self::Live,
            _ if text == "-" || text.contains(':') || (Path::new(text).is_file() && !is_revision(text)) => {
                Self::Source(Source::parse(text)?)
            }
            _ => Self::Revision(text.to_owned()),
        })
    }
}

/// A pull request could otherwise add a file named `main`, and be compared with that.
fn is_revision(text: &str) -> bool {
    let git = Git::in_folder(Path::new(".")).with_login(crate::github::git_login());
    if text.contains('.') { git.commit(text) } else { git.obtain(text) }.is_some()
}

/// What one target is compared with.
#[derive(Default)]
pub struct Baseline<'a> {
    pub document: Option<Arc<Document>>,
    /// The target as the policy had it then.
    pub target: Option<&'a Target>,
    pub not_compared: Option<String>,
}

/// The state of the repository that a change starts from.
enum Start {
    Commit {
        id: String,
        label: String,
    },
    /// A repository's first push.
    Nothing,
    Unknown(String),
}

/// The part of the search that all targets share.
pub struct Baselines<'a> {
    gate: &'a Gate<'a>,
    git: Option<Git>,
    start: Result<Start>,
    old_targets: Vec<Target>,
    is_alone: bool,
}

impl<'a> Baselines<'a> {
    pub fn new(gate: &'a Gate<'a>, targets: usize) -> Result<Self> {
        if matches!(gate.base, Some(Base::Source(_))) && targets > 1 {
            return Err(Problem::error("usage", "a file or URL as `--base` needs exactly one target")
                .help("pick one with `--target`"));
        }
        let git = gate.fence.repository().map(|root| Git::in_folder(root).with_login(crate::github::git_login()));
        let start = match (gate.base, &git) {
            (Some(Base::Revision(revision)), Some(git)) => git.probe().and_then(|()| {
                let id = git.obtain(revision).ok_or_else(|| no_revision(revision))?;
                Ok(Start::Commit { id, label: revision.clone() })
            }),
            (Some(Base::Revision(revision)), None) => Err(no_revision(revision).note("this is not a git repository")),
            (Some(Base::Auto(Some(event))), Some(git)) => git.probe().and_then(|()| event.start(git)),
            (Some(Base::Auto(Some(_))), None) => Ok(Start::Unknown("this is not a git repository".to_owned())),
            _ => Ok(Start::Unknown("no CI event names a base".to_owned())),
        };
        let mut baselines = Self { gate, git, start, old_targets: Vec::new(), is_alone: targets == 1 };
        // A policy that was missing or broken then demanded nothing.
        let read = |path: &Path| {
            baselines.read(path, POLICY_LIMIT)?.ok_or_else(|| Problem::error("missing-file", name_of(path)))
        };
        let load = |path: &Path| policy::load(Some(path), gate.presets, &read).ok();
        baselines.old_targets = gate
            .policy
            .and_then(|path| load(path).or_else(|| load(&baselines.moved_policy(path)?)))
            .unwrap_or_default();
        Ok(baselines)
    }

    fn moved_policy(&self, path: &Path) -> Option<PathBuf> {
        let (Some(git), Ok(Start::Commit { id, .. })) = (&self.git, &self.start) else { return None };
        let [old] = git.moved_from(id, &self.gate.fence.relative(path)?).try_into().ok()?;
        Some(self.gate.fence.repository()?.join::<String>(old))
    }

    pub fn old_targets(&self) -> &[Target] {
        &self.old_targets
    }

    fn read(&self, path: &Path, limit: crate::source::files::Limit) -> Result<Option<Arc<crate::text::Text>>> {
        self.gate.fence.relative(path).map_or(Ok(None), |path| self.read_tracked(&path, limit))
    }

    fn read_tracked(&self, path: &str, limit: crate::source::files::Limit) -> Result<Option<Arc<crate::text::Text>>> {
        match (&self.git, &self.start) {
            (Some(git), Ok(Start::Commit { id, label })) => {
                git.read(&format!("{id}:{path}"), &format!("{label}:{path}"), limit)
            }
            _ => Ok(None),
        }
    }

    pub fn find(&self, target: &Target, new: &Document) -> Result<Baseline<'_>> {
        let only = || {
            self.old_targets.first().filter(|old| {
                self.old_targets.len() == 1 && (self.is_alone || old.name == "default") && is_renamed(old, target)
            })
        };
        let old_target = self.old_targets.iter().find(|old| old.name == target.name).or_else(only);
        let found = match self.gate.base {
            None => return Ok(Baseline::default()),
            Some(Base::Source(source)) if source.site().is_some() && source.site() == new.site() => {
                Err(SAME_URL.to_owned())
            }
            Some(Base::Source(Source::Path(path)))
                if new.fetched.is_none()
                    && self.gate.robots_path(target).is_some_and(|own| is_same_file(own, path)) =>
            {
                Err("the same file is on both sides".to_owned())
            }
            Some(Base::Source(source)) => Ok(source.load(self.gate.web)?),
            Some(Base::Live) => self.live(target, new)?.ok_or_else(|| {
                Problem::error("usage", format!("`--base live` needs a `site` for the target {}", quote(&target.name)))
            })?,
            Some(Base::Revision(_)) => Ok(self.committed(target, old_target)?.map_err(|reason| {
                Problem::error("base", format!("the target {} has no base in git: {reason}", quote(&target.name)))
                    .help("compare a build output with `--base live`, or with a saved file")
            })?),
            Some(Base::Auto(_)) => match self.committed(target, old_target)? {
                Ok(document) => Ok(document),
                Err(reason) => {
                    self.live(target, new)?.unwrap_or(Err(format!("{reason}, and the target has no `site`")))
                }
            },
        };
        Ok(Baseline {
            not_compared: found.as_ref().err().cloned(),
            document: found.ok().map(Arc::new),
            target: old_target,
        })
    }

    /// The policy's own site, never a preview. `None` if it has none.
    fn live(&self, target: &Target, new: &Document) -> Result<Option<Result<Document, String>>> {
        let Some(site) = target.site.as_ref().map(|site| &site.value) else { return Ok(None) };
        if new.site() == Some(site) {
            return Ok(Some(Err(SAME_URL.to_owned())));
        }
        if self.gate.web.credentials().are_unused() {
            return Err(withheld(target, site));
        }
        let document = match &target.status {
            Some(status) => self.gate.web.robots_with_status(site, status.value),
            None => self.gate.web.robots(site, None),
        };
        Ok(Some(Ok(document?)))
    }

    /// The file as it was at the start of the change, or why git cannot tell.
    fn committed(&self, target: &Target, old_target: Option<&Target>) -> Result<Result<Document, String>> {
        let Some(path) = self.gate.robots_path(target) else {
            return Ok(Err("what is judged is not a path in the working tree".to_owned()));
        };
        let Some((git, relative)) = self.git.as_ref().zip(self.gate.fence.relative(path)) else {
            self.start.as_ref().map_err(Clone::clone)?;
            return Ok(Err(format!("{} is in no git repository", quote(name_of(path)))));
        };
        let then = old_target
            .and_then(|old| old.robots.as_ref())
            .filter(|_| self.gate.robots.is_none())
            .map(|path| path.value.as_path());
        let real = path.canonicalize().ok().and_then(|real| self.gate.fence.relative(&real)).unwrap_or(relative);
        if git.is_tracked(&real) || self.read(path, ROBOTS_LIMIT)?.is_some() {
            let commit = match self.start.as_ref().map_err(Clone::clone)? {
                Start::Unknown(reason) => return Ok(Err(reason.clone())),
                Start::Nothing => return Ok(Ok(Document::absent("no file"))),
                Start::Commit { id, .. } => id,
            };
            let by_path = then.into_iter().chain([path]).find_map(|path| self.read(path, ROBOTS_LIMIT).transpose());
            let by_move = || match git.moved_from(commit, &real).as_slice() {
                [] => self.read_tracked(&real, ROBOTS_LIMIT).transpose(),
                [old] => self.read_tracked(old, ROBOTS_LIMIT).transpose(),
                several => {
                    let message = format!(
                        "{} is new, and may have been any of {}",
                        quote(&real),
                        list(several.iter().map(quote), 4)
                    );
                    Some(Err(Problem::error("base", message)
                        .help("move the file in one change and edit it in another, or give `--base REV:PATH`")))
                }
            };
            return by_path
                .or_else(by_move)
                .transpose()?
                .map_or(Ok(Document::absent("no file")), Document::new)
                .map(Ok);
        }
        // A git that cannot run tracks nothing either.
        git.probe()?;
        Ok(Err(format!("git does not track {}", quote(name_of(path)))))
    }
}

const SAME_URL: &str = "the same URL is on both sides";

/// Whether a renamed target is still about the same thing.
fn is_renamed(old: &Target, new: &Target) -> bool {
    old.robots.as_ref().map(|path| &path.value) == new.robots.as_ref().map(|path| &path.value) || new.name == "default"
}

fn no_revision(revision: &str) -> Problem {
    Problem::error(
        "base",
        format!("the base {} is no file, and no revision that git has or can fetch", quote(revision)),
    )
    .help("give a branch, a tag, a full commit id, a file, a URL, `live` or `auto`")
}
