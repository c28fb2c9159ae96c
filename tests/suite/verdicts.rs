//! `robotgate test`.

use std::io::{Read, Write};

use serde_json::json;

use crate::support::*;

#[test]
fn a_trace_names_the_group_the_winner_and_the_rule_that_it_beat() {
    let folder = site("User-agent: *\nDisallow: /shop/\nAllow: /shop/boots # ours\n", "");
    let result = &folder
        .run("test robots.txt https://example.com/shop/boots --bot Googlebot --format json")
        .exits(0)
        .json()["results"][0];
    assert_eq!(result["rule"], json!({ "line": 3, "text": "Allow: /shop/boots", "octets": 11 }));
    assert_eq!(
        [&result["beat"]["line"], &result["group"], &result["verdict"], &result["note"]],
        [&json!(2), &json!("*"), &json!("allowed"), &json!(null)]
    );
    folder
        .run("test robots.txt /shop/boots")
        .says("line 3: `Allow: /shop/boots` (11 octets) beat line 2")
        .says("as no group names it");
}

#[test]
fn the_default_crawlers_in_input_order() {
    let run = site(OPEN, "").run("test robots.txt /admin/ /a --format json").exits(1);
    assert_eq!(run.each("results", "bot")[..5], ["Googlebot", "bingbot", "GPTBot", "ClaudeBot", "*"]);
    assert_eq!(run.each("results", "url"), [["/admin/"; 5], ["/a"; 5]].concat());
}

#[test]
fn groups_are_chosen_by_token_then_fallback_then_star() {
    let folder = site(
        "User-agent: *\nDisallow: /\nUser-agent: googlebot\nDisallow: /a\nUser-agent: Googlebot\nDisallow: /b\n",
        "",
    );
    let run = folder.run("test robots.txt /b --bot Googlebot,Googlebot-Image,AdsBot-Google,Acme --format json");
    assert_eq!(run.each("results", "group"), ["Googlebot", "Googlebot", "null", "*"]);
    assert_eq!(run.each("results", "by_rules"), ["blocked", "blocked", "allowed", "blocked"]);
}

#[test]
fn a_crawler_that_may_not_obey_is_inconclusive_but_the_exit_code_follows_the_rules() {
    let run = site(CLOSED, "").run("test robots.txt / --bot ChatGPT-User --format json").exits(1).says("may not obey");
    assert_eq!(
        (run.each("results", "verdict"), run.each("results", "by_rules")),
        (vec!["inconclusive".to_owned()], vec!["blocked".to_owned()])
    );
}

#[test]
fn csv_quotes_cells_and_disarms_formulas() {
    let run =
        site("User-agent: *\nDisallow: /a,b\n", "").run("test robots.txt /a,b /c --bot =cmd --format csv").exits(1);
    assert_eq!(
        run.stdout,
        "url,bot,verdict,line,by_rules,rule\n\"/a,b\",'=cmd,blocked,2,blocked,\"Disallow: /a,b\"\n/c,'=cmd,allowed,,allowed,\n"
    );
}

#[test]
fn sources_and_urls_can_come_from_standard_input_or_git() {
    let folder = site(OPEN, "");
    folder.pipe(CLOSED, "test - /a").exits(1);
    folder.pipe("/a\n/admin/b\n", "test robots.txt --urls -").exits(1).says("2 URLs");
    folder.pipe("/a\n", "test robots.txt").exits(0).says("1 URL");
    folder.pipe(OPEN, "test - --urls -").exits(2).says("only once");
    folder.commit();
    folder.write("robots.txt", CLOSED).run("test HEAD:robots.txt /a").exits(0);
    folder.run("test HEAD:other.txt /a").exits(2).says("has no file");
    folder.run("test nope:robots.txt /a").exits(2).says("no revision");
}

#[test]
fn nothing_to_judge_is_never_a_pass() {
    let folder = site(OPEN, "");
    folder.run("test robots.txt").exits(2);
    folder.run("test robots.txt admin").exits(2).says("`admin` is neither a path");
    folder.run("test example.com /").exits(2).says("https://example.com");
    assert_eq!(folder.run("test missing.txt / --format json").exits(2).json()["outcome"], "error");
}

#[test]
fn doubtful_input_gets_a_warning() {
    let folder = site(OPEN, "");
    folder.run("test robots.txt https://a.example/ https://b.example/ --format csv").exits(0).says("mixed origins");
    folder.run("test robots.txt https://a.example/ HTTPS://A.example:443/b").messages(0, 0);
    folder.run("test robots.txt / --bot GTPBot").says("did you mean `GPTBot`");
    folder.write("robots.txt", utf16(CLOSED)).run("test robots.txt /").says("UTF-16");
    let server = Server::always(Reply::ok(OPEN));
    folder.run(&format!("test {} https://a.example/", server.url)).exits(0).says("another origin");
}

#[test]
fn output_is_the_same_for_any_number_of_threads() {
    let mut folder = site(OPEN, "");
    folder.write(
        "urls.txt",
        String::from_iter((0..30_000).map(|n| format!("https://example.com/{}/{n}\n", ["admin", "shop"][n % 2]))),
    );
    let [one, many] = ["1", "7"].map(|threads| {
        folder.set("RAYON_NUM_THREADS", threads).run("test robots.txt --urls urls.txt --bot x --format json")
    });
    assert!(one.stdout == many.stdout);
    assert!(one.each("results", "url").iter().eq(folder.read("urls.txt").lines()));
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_verdict() {
    let folder = site(OPEN, "");
    folder.write("urls.txt", "/a\n".repeat(50_000) + "/admin/\n");
    let mut child = folder.command(BINARY, "test robots.txt --urls urls.txt").spawn().unwrap();
    child.stdin.take().unwrap().flush().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(1).stderr, "");
}
