//! The commit that a CI event's change starts from.

use super::{Start, no_revision};
use crate::problem::{Problem, Result};
use crate::source::git::Git;

/// What a CI system says of the change under test.
#[derive(Clone, Debug)]
pub enum Event {
    PullRequest {
        base: String,
        head: Option<String>,
        must_hold_head: bool,
    },
    /// `before` is `None` for a new branch; `default_branch` is `None` on the default branch itself.
    Push {
        before: Option<String>,
        default_branch: Option<String>,
        may_be_forced: bool,
    },
    /// A merge queue or merge request that states its base.
    Exact(String),
}

impl Event {
    pub(super) fn start(&self, git: &Git) -> Result<Start> {
        let at = |id: String| Start::Commit { label: id.chars().take(7).collect(), id };
        let obtain = |id: &str| git.obtain(id).map(at).ok_or_else(|| unreachable_base(id));
        match self {
            Self::Exact(base) => obtain(base),
            Self::PullRequest { base, head, must_hold_head } => {
                let checked_out = git.commit("HEAD").unwrap_or_default();
                let is_head = head.as_ref() == Some(&checked_out);
                let lacks_head = || {
                    let help =
                        "check out the pull request: `pull_request_target` and a `ref` of the base branch do not";
                    Err(Problem::error("base", "the checkout does not hold the pull request's changes").help(help))
                };
                match git.parents(&checked_out).as_slice() {
                    _ if is_head => git.merge_base(base).map(at).ok_or_else(|| unreachable_base(base)),
                    _ if checked_out == *base => {
                        if *must_hold_head || (head.is_some() && !git.has_local_edits()) {
                            lacks_head()
                        } else {
                            obtain(base)
                        }
                    }
                    // The job has merged the base into the head.
                    [first, second] if head.as_ref() == Some(first) => obtain(second),
                    // The event's own base can lag, and would blame this change for others'.
                    [first, second] if !must_hold_head || head.as_ref() == Some(second) => obtain(first),
                    _ if *must_hold_head => lacks_head(),
                    _ => git.merge_base(base).map(at).ok_or_else(|| unreachable_base(base)),
                }
            }
            Self::Push { before, default_branch, may_be_forced } => {
                match (before.as_deref().map(obtain), default_branch) {
                    (Some(found), _) if found.is_ok() || !may_be_forced => found,
                    (_, Some(branch)) => {
                        git.merge_base(&format!("origin/{branch}")).map(at).ok_or_else(|| unreachable_base(branch))
                    }
                    (Some(_), None) => Ok(Start::Unknown("the commit before this forced push is gone".to_owned())),
                    (None, None) => Ok(Start::Nothing),
                }
            }
        }
    }
}

fn unreachable_base(revision: &str) -> Problem {
    no_revision(revision).help("check out with `fetch-depth: 0`, or let git reach the remote")
}
