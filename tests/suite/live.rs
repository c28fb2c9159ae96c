//! Fetching robots.txt: statuses, redirects, broken answers, drift and `--wait`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use crate::support::*;

const APP: &str = "<!doctype html>\n<div id=app></div>\n";
const MANAGED: &str =
    "# BEGIN Cloudflare Managed content\nUser-agent: GPTBot\nDisallow: /\n# END Cloudflare Managed Content\n";

fn check(server: &Server, arguments: &str) -> Run {
    folder(&[]).run(&format!("check --site {} {arguments}", server.url))
}

#[test]
fn only_the_root_counts() {
    let server = Server::of(&[("/docs/robots.txt", Reply::ok(CLOSED))]);
    let folder = folder(&[("robotgate.yml", &format!("site: {}/docs/\nextends: staging", server.url))]);
    folder.run("check").exits(1).says("only the robots.txt at the origin's root");
    assert_eq!(server.requests().iter().map(|request| &request.path).collect::<Vec<_>>(), ["/robots.txt"]);
}

#[test]
fn an_html_body_fails_though_every_expectation_holds() {
    check(&Server::always(Reply::ok(APP).with("Content-Type", "text/html")), "--preset production")
        .exits(1)
        .messages(1, 0)
        .says("status 200, `text/html`");
    let server = Server::of(&[("/robots.txt", Reply::redirect(307, "/login")), ("/login", Reply::ok(APP))]);
    check(&server, "--preset production").exits(1).says("307 to").says("/login").says("left /robots.txt");
}

#[test]
fn status_404_drops_the_body() {
    for status in [404, 410] {
        let server = Server::always(Reply::new(status, CLOSED));
        check(&server, "--preset block-ai").exits(1).messages(1, 0).says("makes crawlers drop it");
        check(&server, "--preset production").exits(0);
    }
}

#[test]
fn a_failing_server_is_retried_and_never_satisfies_staging() {
    for status in [500, 503, 429] {
        let server = Server::always(Reply::new(status, CLOSED).with("Retry-After", 0));
        check(&server, "--preset staging").exits(2).says("\"block all\"");
        assert_eq!(server.requests().len(), 3);
    }
    let busy = Server::always(Reply::new(503, "").with("Retry-After", 3600));
    check(&busy, "--preset staging").exits(2).says("retry after 3600 s");
    assert_eq!(busy.requests().len(), 1);
    check(&Server::new(|request| Reply::new([503, 200][request.number], OPEN)), "--preset production").exits(0);
}

#[test]
fn a_refusal_never_satisfies_production_unless_it_is_declared() {
    for reply in [Reply::new(401, ""), Reply::new(403, APP), Reply::new(202, "").with("x-amzn-waf-action", "challenge")]
    {
        check(&Server::always(reply), "--preset production").exits(2).says("--header");
    }
    for (status, code) in [(401, 0), (200, 1), (404, 1), (403, 2)] {
        let server = Server::always(Reply::new(status, CLOSED));
        folder(&[("robotgate.yml", &format!("site: {}\nstatus: 401", server.url))]).run("check").exits(code);
    }
}

#[test]
fn five_redirects_are_followed_and_shown() {
    let new = Server::always(Reply::ok(CLOSED));
    let old = Server::always(Reply::redirect(301, &format!("{}/robots.txt", new.url)));
    check(&old, "--preset staging")
        .exits(0)
        .says(&format!("301 to `{}/robots.txt`; these rules apply to `{}`", new.url, old.url));
    for (hops, code) in [(5, 0), (6, 2)] {
        let server =
            Server::new(
                move |request| {
                    if request.number < hops { Reply::redirect(302, "/robots.txt") } else { Reply::ok(OPEN) }
                },
            );
        check(&server, "--preset production").exits(code);
    }
    check(&Server::always(Reply::redirect(302, "/robots.txt")), "--preset production")
        .exits(2)
        .says("more than 5 times");
}

#[test]
fn a_body_that_is_cut_off_or_stalls_is_never_judged() {
    check(&Server::always(Reply::ok(OPEN).unfinished(Duration::ZERO)), "--preset production --timeout 1s")
        .exits(2)
        .says("only part");
    check(&Server::always(Reply::ok(OPEN).unfinished(Duration::from_secs(60))), "--preset production --timeout 500ms")
        .exits(2)
        .says("timed out");
    check(&Server::always(Reply::new(206, OPEN)), "--preset production").exits(2);
}

#[test]
fn compression_is_undone_up_to_the_limit() {
    let packed = |bytes: Vec<u8>| Server::always(Reply::ok(gzip(bytes)).with("Content-Encoding", "gzip"));
    check(&packed(CLOSED.into()), "--preset staging").exits(0);
    check(&packed(vec![b'\n'; 17 << 20]), "--preset production --timeout 60s").exits(2).says("limit of 16 MiB");
}

#[test]
#[cfg(target_os = "linux")]
fn https_needs_a_trusted_certificate() {
    let ((server, authority), (_, stranger)) = (Server::secure(Reply::ok(CLOSED)), Server::secure(Reply::ok("")));
    let mut folder = folder(&[("ours.pem", &authority), ("theirs.pem", &stranger)]);
    let command = format!("check --site {} --preset staging", server.url);
    folder.set("SSL_CERT_FILE", "ours.pem").run(&command).exits(0);
    folder.set("SSL_CERT_FILE", "theirs.pem").run(&command).exits(2).says("certificate");
}

#[test]
fn a_proxy_comes_from_the_environment() {
    let (proxy, server) = (Server::always(Reply::ok(CLOSED)), Server::always(Reply::ok(OPEN)));
    folder(&[]).set("HTTP_PROXY", &proxy.url).run(&format!("test {} /", server.url)).exits(1);
    assert_eq!(proxy.requests()[0].path, format!("{}/robots.txt", server.url));
}

#[test]
fn targets_are_fetched_together_but_few_at_a_time() {
    let (now, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = Arc::clone(&most);
    let server = Server::new(move |_| {
        seen.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(Duration::from_millis(200));
        now.fetch_sub(1, SeqCst);
        Reply::ok(OPEN)
    });
    let targets: String = (0..12).map(|n| format!("  t{n}: {{ site: '{}' }}\n", server.url)).collect();
    folder(&[("robotgate.yml", &format!("extends: production\ntargets:\n{targets}"))]).run("check").exits(0);
    assert!((2..=4).contains(&most.load(SeqCst)));
}

#[test]
fn drift_names_a_managed_block_and_the_guard_leaves_it_out() {
    let server = Server::always(Reply::ok(format!("{MANAGED}{OPEN}")));
    let folder = site(OPEN, &format!("site: {}\nextends: production", server.url));
    folder
        .run(&format!("diff robots.txt {}", server.url))
        .exits(1)
        .says("has lines 1-4")
        .says("Cloudflare")
        .says("verdicts for GPTBot");
    folder.run("check --base live").exits(0).says("Cloudflare").lacks("GPTBot gains");
    folder.run("check --live --base live").exits(0).says("not compared");
    let own = Server::always(Reply::ok(format!("User-agent: GPTBot\nDisallow: /\n{OPEN}")));
    site(OPEN, &format!("site: {}", own.url)).run("check --base auto").exits(1).says("GPTBot gains");
}

#[test]
fn wait_polls_until_the_live_file_is_ours() {
    let new = "User-agent: *\nDisallow: /new/\n";
    let stale = || Reply::ok(OPEN).with("Age", 5000);
    let policy = |server: &Server| format!("site: {}\nextends: production", server.url);
    let stuck = Server::always(stale());
    site(new, &policy(&stuck)).run("check --live").exits(0).says("age 5000 s");
    site(new, &policy(&stuck)).run("check --wait 400ms").exits(2).says("ran out");
    assert!(
        stuck
            .requests()
            .iter()
            .all(|request| request.path == "/robots.txt" && request.header("cache-control").is_empty())
    );

    let deploying =
        Server::new(move |request| if request.number < 2 { stale() } else { Reply::ok(format!("{MANAGED}{new}")) });
    site(new, &policy(&deploying)).run("check --wait 1m").exits(0);
    assert_eq!(deploying.requests().len(), 3);
    let opening = Server::new(|request| Reply::ok(if request.number == 0 { CLOSED } else { OPEN }));
    check(&opening, "--preset production --wait 1m").exits(0).says("freshness was not verified");
}

#[test]
fn fetch_as_reports_another_file_and_takes_a_refusal_for_nothing() {
    let server = Server::new(|request| match request.header("user-agent") {
        agent if agent.contains("Googlebot") => Reply::ok(CLOSED),
        agent if agent.contains("GPTBot") => Reply::new(403, ""),
        _ => Reply::ok(OPEN),
    });
    check(&server, "--preset production --fetch-as Googlebot --header 'User-Agent: ci'")
        .exits(1)
        .says("served a different robots.txt");
    check(&server, "--preset production --fetch-as GPTBot,bingbot").exits(0).says("fetching as GPTBot proves nothing");
}

#[test]
fn a_declared_refusal_is_all_that_is_judged() {
    let server = Server::always(Reply::new(401, ""));
    folder(&[("robotgate.yml", &format!("site: {}\nstatus: 401\nextends: staging", server.url))])
        .run("check")
        .exits(0)
        .says("1 check holds, 1 skipped");
}

#[test]
fn a_body_with_no_directive_fails() {
    for body in ["Loading...<div id=app></div>", r#"{"error":"not allowed"}"#, "Please sign in"] {
        check(&Server::always(Reply::ok(body)), "--preset production").exits(1).messages(1, 0).says("not a robots.txt");
    }
}

#[test]
fn a_file_given_beside_a_live_site_is_not_passed_over() {
    let server = Server::always(Reply::ok(OPEN));
    site(CLOSED, "extends: production")
        .run(&format!("check --robots robots.txt --site {}", server.url))
        .exits(2)
        .says("--wait");
}

#[test]
fn a_failure_inside_a_managed_block_points_to_the_cdn() {
    let server = Server::always(Reply::ok(format!("{MANAGED}{OPEN}")));
    site(OPEN, &format!("site: {}\nexpect: {{ bots: GPTBot, allowed: / }}", server.url))
        .run("check --live")
        .exits(1)
        .says("setting at Cloudflare");
}
