//! Protected previews: where credentials go, and where they never show.

use crate::support::*;

const SECRET: &str = "s3cr3t-bypass-value";

fn locked(header: &'static str, value: &'static str) -> Server {
    Server::new(move |request| if request.header(header) == value { Reply::ok(OPEN) } else { Reply::new(401, "") })
}

#[test]
fn headers_and_logins_open_a_preview() {
    let (by_header, by_login) = (locked("x-bypass", SECRET), locked("authorization", "Basic YW5hOmh1bnRlcjI="));
    let check = |url: &str| format!("check --preset production --site {url}");
    folder(&[]).run(&format!("{} --header 'X-Bypass: {SECRET}'", check(&by_header.url))).exits(0);
    folder(&[]).set("ROBOTGATE_HEADERS", format!("A: b\r\nX-Bypass: {SECRET}\n")).run(&check(&by_header.url)).exits(0);
    folder(&[]).run(&format!("{} --basic-auth ana:hunter2", check(&by_login.url))).exits(0);
    folder(&[]).run(&check(&by_login.url.replace("//", "//ana:hunter2@"))).exits(0).lacks("hunter2");
}

#[test]
fn an_origin_that_only_the_policy_names_gets_nothing() {
    let server = Server::always(Reply::ok(OPEN));
    let folder = site(OPEN, &format!("site: {}\nextends: production", server.url));
    let command = format!("robotgate check --target default --site {}", server.url);
    for arguments in ["--live", "--base live"] {
        folder.run(&format!("check {arguments} --header 'X-Bypass: {SECRET}'")).exits(2).says(&command).lacks(SECRET);
    }
    assert!(server.requests().is_empty());
}

#[test]
fn credentials_stop_at_a_redirect_and_at_another_origins_sitemap() {
    let other = Server::of(&[("/robots.txt", Reply::ok(OPEN)), ("/urls.txt", Reply::ok("/a"))]);
    let preview = Server::always(Reply::redirect(302, &format!("{}/robots.txt", other.url)));
    let folder = site(OPEN, &format!("expect: {{ bots: search, allowed_from: '{}/urls.txt' }}", other.url));
    folder
        .run(&format!("check --site {} --header 'X-Bypass: {SECRET}' --basic-auth ana:hunter2", preview.url))
        .exits(0);
    assert_eq!(preview.requests()[0].header("x-bypass"), SECRET);
    assert_eq!(
        other
            .requests()
            .iter()
            .map(|request| [request.header("x-bypass"), request.header("authorization")].concat())
            .collect::<Vec<_>>(),
        ["", ""]
    );
}

#[test]
fn a_secret_that_the_server_repeats_is_in_no_output() {
    let server = Server::of(&[
        ("/robots.txt", Reply::redirect(302, &format!("/{SECRET}?key=other-secret"))),
        (
            &format!("/{SECRET}?key=other-secret"),
            Reply::ok(format!("User-agent: *\nDisallow: / # {SECRET}\nDisallow: {SECRET}")),
        ),
    ]);
    for format in ["text", "json", "junit", "markdown", "sarif", "github", "html"] {
        let command = format!(
            "check --preset production --site {} --header 'Authorization: Bearer {SECRET}' --format {format}",
            server.url
        );
        folder(&[]).run(&command).exits(1).says("***").lacks("s3cr3t").lacks("other-secret");
    }
}

#[test]
fn a_cookie_is_hidden_by_its_value_and_not_its_name() {
    let server = Server::always(Reply::ok(format!("User-agent: *\nDisallow: {SECRET}")));
    let command = format!("lint {} --header 'Cookie: a=1; message={SECRET}' --format json", server.url);
    let report = folder(&[]).run(&command).lacks("s3cr3t").json();
    assert!(report["findings"][0]["message"].is_string());
}

#[test]
fn a_mistyped_header_is_not_repeated() {
    for arguments in [
        format!("check --header X-Bypass: {SECRET}"),
        format!("check --header {SECRET}"),
        format!("test robots.txt --header X-Bypass: {SECRET}"),
    ] {
        site(OPEN, "extends: production").run(&arguments).exits(2).lacks(SECRET);
    }
    folder(&[]).set("ROBOTGATE_HEADERS", format!("X: {SECRET}")).run("check --help").exits(0).lacks(SECRET);
}

#[test]
fn a_preview_stands_in_for_the_site_in_the_policys_urls() {
    let production = Server::always(Reply::ok(OPEN));
    let preview = Server::of(&[
        ("/robots.txt", Reply::ok(OPEN)),
        ("/urls.txt", Reply::ok(format!("{}/admin/a", production.url))),
    ]);
    let policy = format!(
        "site: {0}\nexpect: {{ bots: search, allowed: '{0}/a', allowed_from: '{0}/urls.txt' }}",
        production.url
    );
    site(OPEN, &policy).run(&format!("check --site {}", preview.url)).exits(1).says("`/admin/a`");
    assert!(production.requests().is_empty());
}
