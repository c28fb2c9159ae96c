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
                match git.parents(&checked_out).as_slice() {
                    // The event's own base can lag, and would blame this change for others'.
                    [first, second] if !is_head && (!must_hold_head || head.as_ref() == Some(second)) => obtain(first),
                    _ if !is_head && *must_hold_head => {
                        Err(Problem::error("base", "the checkout does not hold the pull request's changes")
                            .help("run on `pull_request`: `pull_request_target` checks out the base branch"))
                    }
                    _ => git.merge_base(base).map(at).ok_or_else(|| unreachable_base(base)),
                }
            }
            Self::Push { before, default_branch } => {
                match (before.as_deref().and_then(|before| git.obtain(before)), default_branch) {
                    (Some(before), _) => Ok(at(before)),
                    (None, Some(branch)) => {
                        git.merge_base(&format!("origin/{branch}")).map(at).ok_or_else(|| unreachable_base(branch))
                    }
                    (None, None) if before.is_some() => {
                        Ok(Start::Unknown("the commit before this forced push is gone".to_owned()))
                    }
                    (None, None) => Ok(Start::Nothing),
                }
            }
        }
    }
}

fn unreachable_base(revision: &str) -> Problem {
    no_revision(revision).help("check out with `fetch-depth: 0`, or let git reach the remote")
}
