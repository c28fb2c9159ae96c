//! A stand-in for GitHub's comments API, under an Enterprise Server's path.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::server::Request;
use super::{Reply, Server};

pub const TOKEN: &str = "ghs_0123456789abcdefghij";
const BOT: &str = "github-actions[bot]";

#[derive(Default)]
pub struct State {
    pub comments: Vec<Value>,
    pub is_read_only: bool,
    /// Replies to give before any other.
    pub limits: Vec<Reply>,
}

pub struct GitHub {
    pub server: Server,
    pub state: Arc<Mutex<State>>,
}

impl GitHub {
    pub fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = Arc::clone(&state);
        Self { server: Server::new(move |request| answer(request, &mut shared.lock().unwrap())), state }
    }

    pub fn api(&self) -> String {
        format!("{}/api/v3", self.server.url)
    }

    pub fn add(&self, author: &str, body: &str) {
        add(&mut self.state.lock().unwrap(), author, body.into());
    }

    pub fn own_comments(&self) -> Vec<String> {
        let state = self.state.lock().unwrap();
        state
            .comments
            .iter()
            .filter(|comment| comment["user"]["login"] == BOT)
            .map(|comment| comment["body"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn writes(&self) -> Vec<String> {
        self.server.requests().into_iter().map(|request| request.method).filter(|method| method != "GET").collect()
    }
}

fn add(state: &mut State, author: &str, body: Value) {
    state
        .comments
        .push(json!({ "id": 5_000_000_000 + state.comments.len() as u64, "user": { "login": author }, "body": body }));
}

fn answer(request: &Request, state: &mut State) -> Reply {
    let refuse = |status: u16, message: &str| Reply::new(status, json!({ "message": message }).to_string());
    if request.header("authorization") != format!("Bearer {TOKEN}") || request.header("user-agent").is_empty() {
        return refuse(401, "Bad credentials");
    }
    if let Some(limit) = state.limits.pop() {
        return limit;
    }
    let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
    let number = |name: &str| query.split('&').find_map(|pair| pair.strip_prefix(name)?.parse::<usize>().ok());
    let body = serde_json::from_str::<Value>(&request.body).unwrap_or_default()["body"].clone();
    match (request.method.as_str(), path.strip_prefix("/api/v3").unwrap_or_default()) {
        ("GET", "/repos/acme/site/issues/7/comments" | "/repositories/1/issues/7/comments") => {
            let (size, page) = (number("per_page=").unwrap_or(30).min(100), number("page=").unwrap_or(1));
            let reply = Reply::ok(json!(state.comments.chunks(size).nth(page - 1).unwrap_or_default()).to_string());
            let next = format!(
                "<http://{}/api/v3/repositories/1/issues/7/comments?per_page={size}&page={}>",
                request.header("host"),
                page + 1
            );
            if size * page < state.comments.len() { reply.with("Link", format!("{next}; rel=\"next\"")) } else { reply }
        }
        (method, path) if path == "/user" || (method != "GET" && state.is_read_only) => {
            refuse(403, "Resource not accessible by integration")
        }
        _ if body.as_str().is_some_and(|body| body.chars().count() > 65_536) => refuse(422, "Body is too long"),
        ("POST", "/repos/acme/site/issues/7/comments") => {
            add(state, BOT, body);
            Reply::new(201, "{}")
        }
        ("PATCH", path) => match state
            .comments
            .iter_mut()
            .find(|comment| path == format!("/repos/acme/site/issues/comments/{}", comment["id"]))
        {
            Some(comment) => {
                comment["body"] = body;
                Reply::ok("{}")
            }
            None => refuse(404, "Not Found"),
        },
        _ => refuse(404, "Not Found"),
    }
}
