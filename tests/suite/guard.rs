//! `check --base`: the regression guard, and finding the base in real repositories.

use serde_json::{Value, json};

use crate::support::*;

const NO_AI: &str = "User-agent: *\nDisallow: /account/\n\nUser-agent: GPTBot\nDisallow: /\n";
const SOME_AI: &str = "User-agent: *\nDisallow: /account/\n";

fn change(old: &str, new: &str, policy: &str) -> Folder {
    let folder = site(old, policy);
    folder.commit();
    folder.write("robots.txt", new);
    folder
}

fn on_event(folder: &mut Folder, name: &str, payload: Value) -> Run {
    folder.write(".git/event.json", payload.to_string());
    folder.set("GITHUB_EVENT_NAME", name).set("GITHUB_EVENT_PATH", ".git/event.json").run("check --base auto")
}

fn clone(origin: &Folder, depth: &str, reference: &str) -> Folder {
    let clone = folder(&[]);
    clone.git("init -q");
    clone.git(&format!("remote add origin file://{}", origin.path("").display()));
    clone.git(&format!("fetch -q {depth} origin {reference}"));
    clone.git("checkout -q FETCH_HEAD");
    clone
}

#[test]
fn an_own_group_that_opens_an_unlisted_url_is_denied() {
    let folder = change(SOME_AI, &format!("{SOME_AI}\nUser-agent: GPTBot\nAllow: /\n"), "");
    folder.run("check --base HEAD").exits(1).messages(1, 0).says("GPTBot gains URLs starting with `/account/`");
    folder.run("lint robots.txt").says("group-drops-rules").says("2 │ Disallow: /account/");
}

#[test]
fn the_defaults() {
    for (old, new, code) in [
        (OPEN, CLOSED, 1),
        (OPEN, "User-agent: *\nDisallow: /\nAllow: /$\n", 1),
        (OPEN, "User-agent: *\nDisallow: /*/\n", 1),
        (OPEN, "User-agent: OAI-SearchBot\nDisallow: /\n", 1),
        (NO_AI, SOME_AI, 1),
        (NO_AI, &format!("{NO_AI}Allow: /blog/\n"), 1),
        (SOME_AI, NO_AI, 0),
        (OPEN, SOME_AI, 0),
        ("User-agent: anthropic-ai\nDisallow: /\n", "", 0),
    ] {
        change(old, new, "").run("check --base HEAD").exits(code).says("verdict change");
    }
}

#[test]
fn the_printed_entry_accepts_this_change_and_no_later_one() {
    for (old, new) in [(NO_AI, SOME_AI), (CLOSED, OPEN), (OPEN, CLOSED)] {
        let folder = change(old, new, "");
        let failure = folder.run("check --base HEAD").exits(1).stdout;
        let entry: String = failure
            .lines()
            .skip_while(|line| line.trim() != "changes:")
            .take(3)
            .map(|line| format!("{}\n", &line[8..]))
            .collect();
        folder
            .write("robotgate.yml", folder.read("robotgate.yml") + &entry)
            .run("check --base HEAD")
            .exits(0)
            .says("it now accepts");
        folder.write("robots.txt", format!("{old}# later\n")).commit();
        folder.write("robots.txt", new).run("check --base HEAD").exits(1);
    }
}

#[test]
fn a_denied_change_must_be_covered_whole() {
    let opened = format!("{NO_AI}Allow: /press/\n");
    for (policy, code) in [
        ("changes: { accept: { bots: GPTBot, newly: allowed, urls: /press/* } }", 0),
        ("changes: { accept: { bots: GPTBot, newly: allowed, urls: /press/2027/* } }", 1),
        ("expect: { bots: GPTBot, allowed: /press/* }", 0),
        ("expect: { bots: GPTBot, allowed: /press/*, except: /press/x }", 1),
    ] {
        change(NO_AI, &opened, policy).run("check --base HEAD").exits(code);
    }
    let deny = "changes: { deny: { bots: search, newly: blocked, urls: /blog/* } }";
    change(OPEN, &format!("{OPEN}Disallow: /*.pdf\n"), deny)
        .run("check --base HEAD")
        .exits(1)
        .says("denied here")
        .says("/blog/");
    change(OPEN, &format!("{OPEN}Disallow: /shop/\n"), deny).run("check --base HEAD").exits(0);
}

#[test]
fn a_loosened_policy_is_reported() {
    let folder = change(OPEN, OPEN, "extends: production\nexpect: { bots: GPTBot, blocked: /admin/* }");
    folder.write("robotgate.yml", "robots: robots.txt\nextends: production\nlint: { html-body: note }");
    folder
        .run("check --base HEAD")
        .exits(0)
        .says("`/admin/*` need no longer be blocked for GPTBot")
        .says("`html-body` is lowered");
}

#[test]
fn an_old_lint_error_does_not_fail_but_a_new_or_demanded_one_does() {
    let faulty = format!("{OPEN}Disallow: cart/\n");
    change(&faulty, &format!("# moved\n{faulty}"), "").run("check --base HEAD").exits(0).says("the base has this too");
    change(&faulty, &format!("{faulty}Disallow: shop/\n"), "").run("check --base HEAD").exits(1);
    change(&faulty, &faulty, "lint: { invalid-path: error }").run("check --base HEAD").exits(1);
    change("<html>", "<html>", "").run("check --base HEAD").exits(1);
}

#[test]
fn the_base_follows_a_move_and_a_symlink() {
    let folder = change(NO_AI, NO_AI, "");
    folder.git("rm -q robots.txt");
    folder.write("public/robots.txt", SOME_AI).write("robotgate.yml", "robots: public/robots.txt").git("add -A");
    folder.run("check --base HEAD").exits(1).says("GPTBot gains");
    #[cfg(unix)]
    {
        folder.write("public/robots.txt", NO_AI).write("robotgate.yml", "robots: robots.txt");
        std::os::unix::fs::symlink("public/robots.txt", folder.path("robots.txt")).unwrap();
        folder.commit();
        folder.write("public/robots.txt", SOME_AI).run("check --base HEAD").exits(1).says("GPTBot gains");
    }
}

#[test]
fn an_added_file_is_compared_with_none_and_a_build_output_is_not() {
    let mut folder = folder(&[("robotgate.yml", "robots: robots.txt\nexpect: { bots: GPTBot, blocked: / }")]);
    let before = folder.commit();
    folder.write("robots.txt", CLOSED).run("check --base HEAD").exits(2).says("git does not track");
    on_event(&mut folder, "push", json!({ "before": before })).exits(0).says("not compared");
    folder.commit();
    folder.run("check --base HEAD~1").exits(1).says("lose the site");
    folder.run("check --base nope").exits(2).says("no revision");
}

#[test]
fn a_depth_1_merge_checkout_is_compared_with_its_first_parent() {
    let origin = site(NO_AI, "");
    let stale = origin.commit();
    origin.git("checkout -qb topic");
    let head = origin.write("robots.txt", SOME_AI).commit();
    origin.git("checkout -q main");
    origin.write("robots.txt", format!("User-agent: Acme\nDisallow: /\n\n{NO_AI}")).commit();
    origin.git("checkout -qb merged");
    origin.git("merge -q --no-edit topic");
    let event = json!({ "pull_request": { "base": { "sha": stale }, "head": { "sha": head } } });

    let mut merged = clone(&origin, "--depth=1", "merged");
    on_event(&mut merged, "pull_request", event.clone()).exits(1).says("GPTBot gains").lacks("Acme");
    assert_eq!(merged.git("cat-file --batch-all-objects --batch-check").matches("commit").count(), 2);
    on_event(&mut clone(&origin, "--depth=1", "topic"), "pull_request", event.clone()).exits(1).says("GPTBot gains");
    on_event(&mut clone(&origin, "--depth=1", "main"), "pull_request_target", event).exits(2).says("does not hold");

    let mut reversed = clone(&origin, "", "topic");
    reversed.git("pull -q --no-rebase --no-edit origin main");
    on_event(
        &mut reversed,
        "pull_request",
        json!({ "pull_request": { "base": { "sha": stale }, "head": { "sha": head } } }),
    )
    .exits(1)
    .says("GPTBot gains");

    let full = clone(&origin, "", "topic");
    full.run("check --base origin/main").exits(1);
    assert_eq!(full.git("rev-parse --is-shallow-repository"), "false");
}

#[test]
fn pushes_and_merge_groups() {
    let origin = site(NO_AI, "");
    let first = origin.commit();
    origin.git("checkout -qb topic");
    origin.write("robots.txt", SOME_AI).commit();
    origin.commit();
    let push = |before: &str, branch: &str| json!({ "before": before, "ref": format!("refs/heads/{branch}"), "repository": { "default_branch": "main" } });
    for (name, event, code, said) in [
        ("push", push(&first, "topic"), 1, "GPTBot gains"),
        ("push", push(&"0".repeat(40), "topic"), 1, "GPTBot gains"),
        ("push", push(&"1".repeat(40), "topic"), 1, "GPTBot gains"),
        ("push", push(&"0".repeat(40), "main"), 0, "`no file`"),
        ("push", push(&"1".repeat(40), "main"), 2, "forced push"),
        ("push", json!({ "before": "1".repeat(40), "forced": false }), 2, "fetch-depth"),
        ("merge_group", json!({ "merge_group": { "base_sha": first } }), 1, "GPTBot gains"),
    ] {
        on_event(&mut clone(&origin, "--depth=1", "topic"), name, event).exits(code).says(said);
    }
    clone(&origin, "--depth=1", "topic")
        .set("CI_MERGE_REQUEST_DIFF_BASE_SHA", &first)
        .run("check --base auto")
        .exits(1);
    clone(&origin, "--depth=1", "topic").run("check --base HEAD~2").exits(1);
}

#[test]
fn nothing_that_a_change_or_a_machine_does_drops_the_guard_in_silence() {
    let mut folder = change(NO_AI, SOME_AI, "extends: production");
    folder.write("main", SOME_AI).run("check --base main").exits(1);
    folder.run("check --base ./main").exits(0);
    folder.run("check --base auto --format github").exits(0).says("::notice ").says("hold, not compared with a base");
    let event = json!({ "before": folder.git("rev-parse HEAD") });
    on_event(folder.set("PATH", "nowhere"), "push", event).exits(2).says("cannot run git");
}

#[test]
fn a_policy_that_moves_still_names_the_base() {
    let policy = "robots: robots.txt\nextends: production\n# a policy that is long enough for git to see its move\n";
    let folder = folder(&[
        ("a/robots.txt", NO_AI),
        ("b/robots.txt", NO_AI),
        ("a/robotgate.yml", &format!("{policy}expect: {{ bots: GPTBot, blocked: /a }}")),
    ]);
    folder.commit();
    folder.git("rm -qr a b");
    folder.write("c/robots.txt", "User-agent: *\nAllow: /\n").write("c/robotgate.yml", policy).git("add -A");
    folder
        .run("check --policy c/robotgate.yml --base HEAD")
        .exits(1)
        .says("GPTBot gains")
        .says("`/a` need no longer be blocked");
    folder.run("check --robots c/robots.txt --base HEAD").exits(2).says("may have been any of");
}

#[test]
fn one_line_can_be_denied_in_both_directions() {
    let folder = change(
        SOME_AI,
        &format!("{SOME_AI}User-agent: GPTBot\nDisallow: /p\n"),
        "changes: { deny: { bots: GPTBot, newly: blocked } }",
    );
    folder.run("check --base HEAD").exits(1).messages(2, 0).says("newly: allowed, base").says("newly: blocked, base");
}

#[test]
fn a_listed_url_approves_its_own_change() {
    for (old, new, code) in [
        (NO_AI, &*format!("{NO_AI}Allow: /a$\n"), 0),
        ("User-agent: GPTBot\nDisallow: /a$\n", SOME_AI, 0),
        (NO_AI, &format!("{NO_AI}Allow: /a\n"), 1),
    ] {
        change(old, new, "expect: { bots: GPTBot, allowed_from: urls.txt }")
            .write("urls.txt", "/a")
            .run("check --base HEAD")
            .exits(code);
    }
}
