//! `robotgate fix`.

use crate::support::*;

#[track_caller]
fn fixed(robots: &str, policy: &str) -> String {
    let folder = site(robots, policy);
    folder.run("fix --write").exits(0);
    folder.run("fix").exits(0).says("Nothing to change");
    folder.read("robots.txt")
}

#[test]
fn mends_keep_comments_order_and_line_ends() {
    let robots = "\u{FEFF}# ours\r\nUser-agent: *\r\nDisalow: /a/ # typo\r\nDisallow /b/\r\nDisallow: c/\r\n";
    assert_eq!(
        fixed(robots, ""),
        "# ours\r\nUser-agent: *\r\nDisallow: /a/ # typo\r\nDisallow: /b/\r\nDisallow: /c/\r\n"
    );
}

#[test]
fn it_shows_both_diffs_and_writes_only_when_told() {
    let folder = site(&format!("{OPEN}Disalow: /a/\n"), "");
    folder
        .run("fix")
        .exits(0)
        .says("-Disalow: /a/\n+Disallow: /a/")
        .says("lose URLs starting with `/a/`")
        .says("--write");
    assert_eq!(folder.run("fix --print").stdout, format!("{OPEN}Disallow: /a/\n"));
    assert!(folder.read("robots.txt").contains("Disalow"));
    folder.pipe(OPEN, "fix - --write").exits(2);
}

#[test]
fn a_new_group_carries_the_star_rules_along() {
    let robots = fixed(OPEN, "expect: { bots: GPTBot, blocked: /news/* }");
    assert_eq!(robots, format!("{OPEN}\nUser-agent: GPTBot\nDisallow: /admin/\nDisallow: /news/\n"));
    assert!(
        fixed(&format!("{OPEN}Crawl-delay: 5\n"), "expect: { bots: bingbot, blocked: /a/* }")
            .ends_with("Disallow: /a/\nCrawl-delay: 5\n")
    );
}

#[test]
fn an_allow_opens_nothing_else() {
    let folder = site("User-agent: *\nDisallow: /api/\n", "expect: { bots: social, allowed: '/api/card?id=1' }");
    folder.write("old.txt", folder.read("robots.txt")).run("fix --write").exits(0);
    folder.run("check").exits(0);
    folder.run("diff old.txt robots.txt").says("gain the URL `/api/card?id=1`").says("1 verdict change");
}

#[test]
fn on_an_empty_file_it_is_a_generator() {
    let folder = folder(&[("robots.txt", "")]);
    folder.run("fix robots.txt --preset block-ai-training --preset allow-ai-search --write").exits(0);
    folder
        .run("check --robots robots.txt --preset block-ai-training,allow-ai-search,production")
        .exits(0)
        .messages(0, 0);
}

#[test]
fn what_it_cannot_mend_it_lists_and_leaves() {
    for (robots, policy, cause) in [
        ("User\u{2011}agent: *\nDisallow: /a\n", "", "invisible-character"),
        (CLOSED, "extends: [production, allow-ai-search]", "staging rule"),
        (CLOSED, "expect: { bots: search, allowed: / }", "staging rule"),
        ("User-agent: GPTBot\nCrawl-delay: 5\nUser-agent: CCBot\nDisallow: /\n", "", "joined-groups"),
        ("<html>", "extends: block-ai", "html-body"),
    ] {
        let folder = site(robots, policy);
        folder.run("fix --write").exits(1).says("cannot mend").says(cause);
        assert_eq!(folder.read("robots.txt"), robots);
    }
}

#[test]
fn a_policy_is_not_applied_to_a_file_that_it_does_not_name() {
    site(OPEN, "extends: staging").write("other.txt", OPEN).run("fix other.txt").exits(0).says("Nothing to change");
}

#[test]
#[cfg(unix)]
fn writing_keeps_a_symlink_and_the_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder(&[("real.txt", "User-agent: *\nDisalow: /a\n")]);
    std::fs::set_permissions(folder.path("real.txt"), PermissionsExt::from_mode(0o664)).unwrap();
    symlink("real.txt", folder.path("robots.txt")).unwrap();
    folder.run("fix robots.txt --write").exits(0);
    assert!(folder.path("robots.txt").is_symlink() && folder.read("real.txt").contains("Disallow"));
    assert_eq!(folder.path("real.txt").metadata().unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
fn a_group_added_below_an_agent_line_that_only_google_reads_needs_no_second_fix() {
    let folder = site(
        &format!("{OPEN}User-agent-of-ours: a\nSitemap: https://example.com/s.xml\n"),
        "extends: block-ai-training\nlint: { misspelled-directive: off }",
    );
    folder.run("fix --write").exits(0).says("joined-groups");
    folder.run("fix").says("Nothing to change");
}

#[test]
fn it_claims_only_the_lines_that_it_mends() {
    let folder = folder(&[("robots.txt", "User-agent: *\nDisallow: config\nDisallow: admin.php\n")]);
    folder.run("fix robots.txt").exits(1).says("mend invalid-path on line 3\n");
}
