//! `robotgate page`, and a policy's `pages`.

use crate::support::*;

fn serving(robots: &str, path: &str, page: Reply) -> Server {
    Server::of(&[("/robots.txt", Reply::ok(robots)), (path, page)])
}

fn check(server: &Server, pages: &str) -> Run {
    folder(&[("robotgate.yml", &format!("site: {}\npages: {pages}", server.url))]).run("check")
}

#[test]
fn every_kind_of_resource_is_resolved_once_and_judged() {
    let html = r#"<base href="/app/"><link rel=stylesheet href=a.css><link rel=STYLESHEET href="a.css#x"><script src=b.js></script>
        <link rel=modulepreload href=c.js><link rel="shortcut icon" href=d.ico><link rel=preload as=font href=e.woff2>
        <picture><source srcset="f.avif 1x, g,h.avif 2x"><img src="i.png?a=1&amp;b=2"></picture><img src="data:,">
        <video poster=j.jpg><source src=k.mp4></video><audio src=l.mp3></audio><!-- <img src=no.png> -->
        <script src="https://cdn.example/m.js"></script><a href=no.html></a>"#;
    let server = serving(
        "User-agent: Googlebot-Image\nDisallow: /*.avif\nUser-agent: Googlebot-Video\nDisallow: /\n",
        "/",
        Reply::ok(html),
    );
    let report = folder(&[]).run(&format!("page {} --format json", server.url)).exits(1).json();
    let row = |row: &serde_json::Value| {
        ["type", "url", "verdict"]
            .map(|field| row[field].as_str().unwrap())
            .join(" ")
            .replace("/app/", "")
            .replace(" allowed", "")
    };
    let rows: Vec<String> = report["pages"][0]["resources"].as_array().unwrap().iter().map(row).collect();
    let expected = "page /; style a.css; script b.js; script c.js; icon d.ico; font e.woff2; image f.avif blocked; image g,h.avif blocked; \
        image i.png?a=1&b=2; image j.jpg; video k.mp4 blocked; audio l.mp3; script https://cdn.example/m.js inconclusive";
    assert_eq!(rows.join("; "), expected);
    folder(&[]).run(&format!("page {}", server.url)).messages(2, 0).says("9 allowed, 3 blocked, 1 inconclusive");
    folder(&[]).run(&format!("page {} --bot bingbot", server.url)).exits(0);
    folder(&[("r.txt", OPEN)]).run(&format!("page {} --robots r.txt", server.url)).exits(0);
    check(&server, "{ resources: / }").exits(1).messages(2, 0);
}

#[test]
fn a_noindex_fails_indexable_in_each_of_its_forms() {
    let header = |value: &str| Reply::ok("").with("X-Robots-Tag", value);
    for (page, code) in [
        (header("noindex"), 1),
        (header("max-snippet: 5, NONE"), 1),
        (header("bingbot: nofollow, noindex"), 1),
        (header("otherbot: noindex"), 0),
        (Reply::ok("<meta name=ROBOTS content='nofollow,noindex'>"), 1),
        (Reply::ok("<meta name=googlebot content=noindex>"), 1),
        (Reply::ok("<meta name=description content=noindex>"), 0),
        (Reply::ok("<noscript><meta name=robots content='nofollow\nnoindex'></noscript>"), 1),
        (Reply::new(204, ""), 2),
        (Reply::new(404, ""), 2),
    ] {
        check(&serving(OPEN, "/", page), "{ indexable: / }").exits(code);
    }
    check(&serving(OPEN, "/", header("noindex")), "{ noindex: / }").exits(0);
    check(&serving(OPEN, "/", header("googlebot: noindex")), "{ noindex: / }").exits(1).says("bingbot is not told");
}

#[test]
fn a_noindex_behind_a_disallow_is_a_warning() {
    let server = serving("User-agent: *\nDisallow: /old/\n", "/old/a", Reply::ok("").with("X-Robots-Tag", "noindex"));
    check(&server, "{ noindex: /old/a }").exits(0).messages(0, 1).says("never sees the noindex");
    folder(&[]).run(&format!("page {}/old/a", server.url)).exits(1).says("never sees the noindex");
}

#[test]
fn a_redirect_to_another_origin_is_judged_by_both_files() {
    let new = serving(OPEN, "/a", Reply::ok("<img src=/admin/a.png>"));
    let old = serving(CLOSED, "/a", Reply::redirect(301, &format!("{}/a", new.url)));
    folder(&[]).run(&format!("page {}/a", old.url)).exits(1).messages(2, 0);
}

#[test]
fn a_check_that_is_not_live_says_that_pages_were_not_judged() {
    site(OPEN, "extends: production\npages: { indexable: / }").run("check").exits(0).says("`pages` was not judged");
}

#[test]
fn a_blocked_hop_stops_the_crawler() {
    let hops = [
        ("/robots.txt", Reply::ok(OPEN)),
        ("/a", Reply::redirect(302, "/admin/b")),
        ("/admin/b", Reply::redirect(302, "/c")),
        ("/c", Reply::ok("")),
    ];
    check(&Server::of(&hops), "{ indexable: /a }").exits(1).says("`/admin/b`");
}

#[test]
fn a_login_does_not_pass_for_the_page_behind_it() {
    let server = Server::of(&[
        ("/robots.txt", Reply::ok(OPEN)),
        ("/pricing", Reply::redirect(307, "/users/sign_in?next=/pricing")),
        ("/users/sign_in?next=/pricing", Reply::ok("")),
        ("/account", Reply::redirect(302, "/login.php")),
        ("/login", Reply::redirect(301, "/login/")),
        ("/login/", Reply::ok("")),
        ("/login.php", Reply::ok("").with("X-Robots-Tag", "noindex")),
    ]);
    for pages in ["{ indexable: /pricing }", "{ resources: /pricing }"] {
        check(&server, pages).exits(2).says("`/pricing` leads to a login");
    }
    folder(&[]).run(&format!("page {}/pricing", server.url)).exits(2).says("leads to a login");
    check(&server, "{ indexable: /login, noindex: /account }").exits(0);
}

#[test]
fn what_was_not_judged_is_said_once() {
    let server = serving(OPEN, "/", Reply::ok("<script src=https://cdn.example/a.js></script>"));
    check(&server, "{ resources: / }").exits(0).says("not judged: what `/` loads from `https://cdn.example`");
    check(&server, "{ indexable: /gone, resources: /gone }").exits(2).messages(1, 0);
}
