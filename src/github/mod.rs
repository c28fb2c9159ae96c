//! What a CI job's environment says, and what goes back to it: the comment, the summary and outputs.

mod api;
pub mod comment;
pub mod event;
pub mod step;

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn token() -> Option<String> {
    variable("GITHUB_TOKEN")
}

/// The server and token with which git can fetch, where the checkout kept no credentials.
pub fn git_login() -> Option<(String, String)> {
    variable("GITHUB_SERVER_URL").zip(token())
}
