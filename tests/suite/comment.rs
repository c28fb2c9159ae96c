//! `check --comment` and `--github-step`.

use crate::support::github::{GitHub, TOKEN};
use crate::support::*;

fn pull_request(github: &GitHub, robots: &str) -> Folder {
    let mut folder = site(robots, "extends: production");
    folder.write("event.json", r#"{ "pull_request": { "number": 7 } }"#);
    folder
        .set("GITHUB_API_URL", github.api())
        .set("GITHUB_TOKEN", TOKEN)
        .set("GITHUB_REPOSITORY", "acme/site")
        .set("GITHUB_EVENT_PATH", "event.json");
    folder
}

#[test]
fn one_comment_appears_only_with_news_and_follows_the_mend() {
    let github = GitHub::start();
    let folder = pull_request(&github, OPEN);
    folder.run("check --comment").exits(0).messages(0, 0);
    assert!(github.writes().is_empty());
    folder.write("robots.txt", CLOSED).run("check --comment").exits(1);
    folder.run("check --comment").exits(1);
    assert!(github.own_comments()[0].starts_with("### ❌"));
    folder.write("robots.txt", OPEN).run("check --comment --policy ./robotgate.yml").exits(0);
    assert!(github.own_comments()[0].starts_with("### ✅"));
    assert_eq!(github.writes(), ["POST", "PATCH"]);
}

#[test]
fn it_is_found_across_pages_by_marker_and_author() {
    let github = GitHub::start();
    let folder = pull_request(&github, CLOSED);
    folder.run("check --comment");
    let copy = github.own_comments().remove(0);
    github.state.lock().unwrap().comments.clear();
    (0..230).for_each(|_| github.add("visitor", &copy));
    folder.run("check --comment");
    folder.write("robots.txt", OPEN).run("check --comment");
    folder.write("other.yml", "robots: robots.txt\nextends: staging").run("check --comment --policy other.yml");
    assert_eq!(github.writes(), ["POST", "POST", "PATCH", "POST"]);
    assert_eq!(github.own_comments().len(), 2);
}

#[test]
fn rate_limits_are_waited_out_within_reason() {
    let github = GitHub::start();
    let used_up = |reset: u64| Reply::new(403, "{}").with("x-ratelimit-remaining", 0).with("x-ratelimit-reset", reset);
    github.state.lock().unwrap().limits = vec![Reply::new(429, "{}").with("retry-after", 1), used_up(1)];
    pull_request(&github, CLOSED).run("check --comment").exits(1).messages(1, 0);
    assert_eq!(github.own_comments().len(), 1);
    github.state.lock().unwrap().limits = vec![used_up(99_999_999_999)];
    pull_request(&github, OPEN).run("check --comment").exits(0).says("rate limit");
}

#[test]
fn a_read_only_token_warns_and_keeps_the_summary_and_the_verdict() {
    let github = GitHub::start();
    github.state.lock().unwrap().is_read_only = true;
    let mut folder = pull_request(&github, &format!("{OPEN}Disallow: /new/\n"));
    folder.write("old.txt", OPEN);
    folder.set("GITHUB_STEP_SUMMARY", "summary.md").set("GITHUB_OUTPUT", "outputs");
    folder.run("check --comment --github-step --base old.txt").exits(0).says("read-only").lacks(TOKEN);
    assert!(folder.read("summary.md").contains("`/new/`"));
    assert_eq!(
        folder.read("outputs"),
        "outcome=pass\npassed=3\nfailures=0\nerrors=0\nskipped=0\nwarnings=0\nchanges=1\n"
    );
}

#[test]
fn the_token_goes_to_no_other_origin_and_into_no_output() {
    let (github, other) = (GitHub::start(), Server::always(Reply::ok("[]")));
    let echo = Reply::new(401, format!(r#"{{ "message": "bad token {TOKEN}" }}"#));
    github.state.lock().unwrap().limits =
        vec![echo, Reply::ok("[]").with("Link", format!("<{}/next>; rel=\"next\"", other.url))];
    pull_request(&github, CLOSED).run("check --comment").exits(1).says("another origin");
    pull_request(&github, CLOSED).run("check --comment").exits(1).says("bad token ***");
    assert!(other.requests().is_empty());
}
