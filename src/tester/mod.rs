//! The server behind `robotgate serve`: loopback only, and for its own page only.

mod api;

use std::io;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::problem::Result;
use crate::report::html;
use crate::source::Document;

/// Two files of eight times what crawlers read, in Base64, and a long list of URLs.
const REQUEST_LIMIT: usize = 16 << 20;

/// Runs until the process is stopped.
pub fn serve(listener: std::net::TcpListener, first: Option<Document>) -> io::Result<()> {
    let port = listener.local_addr()?.port();
    let page = Arc::<str>::from(html::tester(&api::start(first.as_ref())));
    let router = Router::new()
        .route("/", get(move || std::future::ready(Html(page.to_string()))))
        .route("/api/judge", endpoint(api::judge))
        .route("/api/fetch", endpoint(api::fetch))
        .route("/api/page", endpoint(api::page))
        .route("/api/fix", endpoint(api::fix))
        .layer(DefaultBodyLimit::max(REQUEST_LIMIT))
        .layer(middleware::from_fn_with_state(port, guard));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
}

fn endpoint<Ask: DeserializeOwned + Send + 'static>(answer: fn(Ask) -> Result<Value>) -> MethodRouter {
    post(move |Json(ask): Json<Ask>| async move {
        match tokio::task::spawn_blocking(move || answer(ask)).await {
            Ok(Ok(value)) => Json(value).into_response(),
            Ok(Err(problem)) => Json(json!({ "problem": problem })).into_response(),
            Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        }
    })
}

/// Another site could otherwise use this one to fetch, or reach it under a name of its own.
fn is_own(headers: &HeaderMap, port: u16) -> bool {
    let value = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = value("host").unwrap_or_default();
    let is_own_host =
        ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{port}") || (port == 80 && host == *name));
    let is_own_page = value("origin").is_none_or(|origin| origin == format!("http://{host}"))
        && (value("sec-fetch-site").is_none_or(|site| matches!(site, "same-origin" | "none"))
            || value("sec-fetch-dest") == Some("document"));
    is_own_host && is_own_page
}

async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    if !is_own(request.headers(), port) {
        return (StatusCode::FORBIDDEN, "This tester answers only its own page.\n").into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
