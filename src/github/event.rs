//! Reads the event that started a GitHub or GitLab job.

use std::path::Path;

use serde_json::Value;

use super::variable;
use crate::gate::base::Event;
use crate::problem::{Problem, Result};
use crate::source::files::{self, Limit};
use crate::words::quote;

/// GitHub caps a payload at 25 MB.
const PAYLOAD_LIMIT: Limit = Limit { mebibytes: 32, of: "event size" };

fn payload() -> Result<Option<Value>> {
    let Some(path) = variable("GITHUB_EVENT_PATH") else { return Ok(None) };
    let file = files::read(Path::new(&path), PAYLOAD_LIMIT)?;
    serde_json::from_slice(file.bytes())
        .map_err(|error| Problem::error("event", format!("the event in {} is not JSON: {error}", quote(path))))
}

pub fn pull_request_number() -> Result<Option<u64>> {
    let number = |payload: Value| payload.get("pull_request")?["number"].as_u64().or(payload["number"].as_u64());
    Ok(payload()?.and_then(number))
}

/// Zeros stand for "no commit".
fn commit(id: String) -> Option<String> {
    id.bytes().any(|digit| digit != b'0').then_some(id)
}

/// `None` outside CI, and for an event that is about no change, such as a schedule.
pub fn change() -> Result<Option<Event>> {
    let Some(name) = variable("GITHUB_EVENT_NAME") else { return Ok(gitlab_change()) };
    if !matches!(name.as_str(), "pull_request" | "pull_request_target" | "merge_group" | "push") {
        return Ok(None);
    }
    let payload = payload()?.unwrap_or_default();
    let field = |pointer: &str| payload.pointer(pointer)?.as_str().map(str::to_owned);
    let lacking =
        || Problem::error("event", format!("the {name} event names no base")).help("give `--base` a revision");
    Ok(Some(match name.as_str() {
        "merge_group" => Event::Exact(field("/merge_group/base_sha").ok_or_else(lacking)?),
        "push" => {
            let is_elsewhere =
                |branch: &String| field("/ref").or(variable("GITHUB_REF")) != Some(format!("refs/heads/{branch}"));
            let before = field("/before").ok_or_else(lacking)?;
            Event::Push {
                before: commit(before),
                default_branch: field("/repository/default_branch").filter(is_elsewhere),
                may_be_forced: payload["forced"] != false,
            }
        }
        _ => {
            let branch = || {
                field("/pull_request/base/ref").or(variable("GITHUB_BASE_REF")).map(|branch| format!("origin/{branch}"))
            };
            Event::PullRequest {
                base: field("/pull_request/base/sha").or_else(branch).ok_or_else(lacking)?,
                head: field("/pull_request/head/sha"),
                must_hold_head: name == "pull_request_target",
            }
        }
    }))
}

fn gitlab_change() -> Option<Event> {
    // The target's tip is set only where the job runs on the merged result.
    if let Some(base) = variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA").or(variable("CI_MERGE_REQUEST_DIFF_BASE_SHA")) {
        return Some(Event::Exact(base));
    }
    let before = variable("CI_COMMIT_BEFORE_SHA")
        .filter(|_| variable("CI_PIPELINE_SOURCE").is_some_and(|source| source == "push"))?;
    let default_branch =
        variable("CI_DEFAULT_BRANCH").filter(|branch| variable("CI_COMMIT_BRANCH").as_ref() != Some(branch));
    Some(Event::Push { before: commit(before), default_branch, may_be_forced: true })
}
