//! The one comment that a policy keeps up to date on a pull request.

use reqwest::Method;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;

use super::api::{Api, failure};
use super::{event, variable};
use crate::problem::Result;

/// GitHub stops a pull request at 2,500 comments, and a page holds at least 30.
const MAX_PAGES: usize = 100;

/// Updates the comment that belongs to `key`, or adds it if it `has_news`. Does nothing outside a pull request.
pub fn post(key: &str, markdown: &str, has_news: bool) -> Result<()> {
    let Some(number) = event::pull_request_number().map_err(|problem| failure(problem.message))? else { return Ok(()) };
    let repository = variable("GITHUB_REPOSITORY").ok_or_else(|| failure("`GITHUB_REPOSITORY` is not set"))?;
    let api = Api::from_environment()?;
    let digest: String = Sha256::digest(key)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    let marker = format!("<!-- robotgate:{digest} -->");
    let comment = json!({ "body": format!("{markdown}\n{marker}") });
    let comments = api.url(&format!("repos/{repository}/issues/{number}/comments"));
    match find(&api, &comments, &marker)? {
        Some(known) if known["body"] == comment["body"] => Ok(()),
        Some(known) => {
            let id = known["id"].as_u64().ok_or_else(|| failure("the API's reply has no comment id"))?;
            api.call(&Method::PATCH, &api.url(&format!("repos/{repository}/issues/comments/{id}")), Some(&comment))
                .map(drop)
        }
        None if has_news => api.call(&Method::POST, &comments, Some(&comment)).map(drop),
        None => Ok(()),
    }
}

/// Anyone can paste the marker, so the author must match too.
fn find(api: &Api, comments: &Url, marker: &str) -> Result<Option<Value>> {
    let mut url = comments.clone();
    url.set_query(Some("per_page=100"));
    let mut login = None;
    for _ in 0..MAX_PAGES {
        let page = api.call(&Method::GET, &url, None)?;
        let listed = page.body.as_array().ok_or_else(|| failure("the API's reply is not a list of comments"))?;
        let mut marked = listed
            .iter()
            .filter(|comment| comment["body"].as_str().is_some_and(|body| body.trim_end().ends_with(marker)));
        let is_ours = |comment: &&Value| {
            let author = comment["user"]["login"].as_str().unwrap_or_default();
            author.trim_end_matches("[bot]") == login.get_or_insert_with(|| own_login(api)).trim_end_matches("[bot]")
        };
        match (marked.find(is_ours), page.next_page) {
            (None, Some(next)) => url = next,
            (found, _) => return Ok(found.cloned()),
        }
    }
    Err(failure(format!("the comments run past the limit of {MAX_PAGES} pages")))
}

/// REST names a person's token, and only GraphQL an app's.
fn own_login(api: &Api) -> String {
    let ask = |method: Method, url: Url, body: Option<Value>, pointer: &str| {
        api.call(&method, &url, body.as_ref()).ok()?.body.pointer(pointer)?.as_str().map(str::to_owned)
    };
    let as_app = || {
        ask(
            Method::POST,
            variable("GITHUB_GRAPHQL_URL")?.parse().ok()?,
            Some(json!({ "query": "{ viewer { login } }" })),
            "/data/viewer/login",
        )
    };
    ask(Method::GET, api.url("user"), None, "/login")
        .or_else(as_app)
        .unwrap_or_else(|| "github-actions[bot]".to_owned())
}
