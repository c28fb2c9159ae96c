//! `robotgate diff`.

use serde_json::json;

use crate::support::*;

fn pair(old: &str, new: &str) -> Folder {
    folder(&[("old.txt", old), ("new.txt", new)])
}

#[test]
fn a_lost_slash_shows_the_region_with_an_example_outside_the_folder() {
    let folder = pair("User-agent: *\nDisallow: /p/\n", "User-agent: *\nDisallow: /p\n");
    let text = folder.run("diff old.txt new.txt").exits(1).says("lose URLs starting with `/p`");
    text.says("line 2: `Disallow: /p` (was `Disallow: /p/`)").says("-Disallow: /p/\n+Disallow: /p\n");
    let changes = &folder.run("diff old.txt new.txt --format json").json()["changes"];
    assert_eq!(changes.as_array().unwrap().len(), 1);
    assert_eq!(
        [&changes[0]["from"], &changes[0]["old_rule"], &changes[0]["new_rule"]["line"]],
        [&json!("allowed"), &json!(null), &json!(2)]
    );
    let example = changes[0]["example"].as_str().unwrap();
    folder.run(&format!("test old.txt {example}")).exits(0);
    folder.run(&format!("test new.txt {example}")).exits(1);
}

#[test]
fn an_edit_that_changes_nothing_is_proven_to() {
    let folder = pair(
        "User-agent: *\nDisallow: /x\nDisallow: /a/*\nDisallow: /a/b/\n",
        "# tidy\r\nUser-agent: *\r\nDisallow: /a/\r\nDisallow: /x\r\n",
    );
    folder.run("diff old.txt new.txt").exits(0).says("No verdict changes for any URL or crawler");
}

#[test]
fn tokens_outside_the_catalogue_and_dialects_count() {
    let folder = pair(OPEN, &format!("{OPEN}User-agent: Acme\nDisallow: /\n"));
    assert_eq!(folder.run("diff old.txt new.txt --format json").exits(1).each("changes", "bots"), [r#"["Acme"]"#]);
    folder.run("diff old.txt new.txt --bot search").exits(0).says("for any URL for Googlebot");
    pair(OPEN, &format!("{OPEN}Disalow: /x\n")).run("diff old.txt new.txt").exits(1).says("Googlebot").lacks("bingbot");
}

#[test]
fn other_records_are_shown_and_do_not_fail() {
    let new = format!("{OPEN}Crawl-delay: 5\nContent-Signal: ai-train=no\nSitemap: https://example.com/s.xml\n");
    let run = pair(OPEN, &new).run("diff old.txt new.txt").exits(0).says("added `Crawl-delay: 5` for `*`");
    run.says("added `Content-Signal: ai-train=no`").says("added `Sitemap:");
}

#[test]
fn listed_urls_are_counted() {
    let folder = pair(OPEN, "User-agent: *\nDisallow: /b/\n");
    folder.write("urls.txt", "/a\n/b/1\n/b/2\n/admin/\n");
    folder
        .run("diff old.txt new.txt --urls urls.txt")
        .exits(1)
        .says("(2 URLs of your list)")
        .says("Of 4 URLs in your list, 3 changed");
}

#[test]
fn a_rule_that_no_request_can_match_changes_nothing_but_half_an_escape_does() {
    pair(OPEN, &format!("{OPEN}Disallow: /a b\nDisallow: /a/../b\nDisallow: /robots.txt$\n"))
        .run("diff old.txt new.txt")
        .exits(0);
    pair(OPEN, &format!("{OPEN}Disallow: /*%\n")).run("diff old.txt new.txt").exits(1).says("%20");
}

#[test]
fn a_missing_side_is_an_error_and_not_an_empty_list() {
    let report =
        pair(OPEN, OPEN).run("diff old.txt gone.txt --format json").exits(2).says("`gone.txt` does not exist").json();
    assert!(report["outcome"] == "error" && report.get("changes").is_none());
}

#[test]
fn people_get_a_whole_rule_once_and_json_each_of_its_pairs() {
    let rules = |count: usize, rule: &str| {
        format!("User-agent: *\n{}", String::from_iter((0..count).map(|n| rule.replace('N', &n.to_string()))))
    };
    for (count, complete) in [(3, true), (900, false)] {
        let folder = pair(&rules(count, "Disallow: /*.xN$\n"), &rules(count, "Allow: /folder-N/\n"));
        folder.write("urls.txt", "/folder-1/a.x2\n/a.x2\n");
        folder
            .run("diff old.txt new.txt --bot GPTBot --urls urls.txt")
            .exits(1)
            .says(&format!("{count} verdict changes"))
            .says("(2 URLs of your list)");
        let report = folder.run("diff old.txt new.txt --bot GPTBot --format json").exits(1).json();
        assert_eq!(report["complete"], complete);
        assert_eq!(report["changes"].as_array().unwrap().len(), if complete { count * (count + 1) } else { count });
    }
}

#[test]
fn a_rule_edited_beside_an_added_line_is_still_named_as_edited() {
    let files = [("a", "User-agent: *\nDisallow: /p/\n"), ("b", "User-agent: *\nDisallow: /new/\nDisallow: /p\n")];
    folder(&files)
        .run("diff a b")
        .exits(1)
        .says("`Disallow: /p` (was `Disallow: /p/`)")
        .says("`Disallow: /new/` was added");
}

#[test]
fn a_list_too_long_to_write_still_names_every_crawler() {
    let rules = String::from_iter((0..700).map(|n| format!("Allow: /{n}/\n")));
    let groups = String::from_iter((0..600).map(|n| format!("User-agent: b{n}\nDisallow: /\n")));
    let old = format!("{CLOSED}{rules}");
    let report = pair(&old, &format!("{old}{groups}")).run("diff old.txt new.txt --format json").exits(1).json();
    let changes = report["changes"].as_array().unwrap();
    let bots = std::collections::BTreeSet::from_iter(changes.iter().map(|change| change["bots"][0].as_str()));
    assert_eq!((&report["complete"], bots.len()), (&false.into(), 600));
    assert!(changes.len() < 100_000);
}
