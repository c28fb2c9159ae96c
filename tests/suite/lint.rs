//! `robotgate lint`.

use crate::support::*;

fn lint(robots: impl AsRef<[u8]>, arguments: &str) -> Run {
    folder(&[]).write("robots.txt", robots).run(&format!("lint robots.txt {arguments}"))
}

#[test]
fn each_documented_example_triggers_its_code_at_its_level() {
    for known in robotgate::lint::LINTS {
        let Some(example) = known.example else { continue };
        let run = lint(example, "--format json");
        let found: Vec<_> = run.each("findings", "code").into_iter().zip(run.each("findings", "severity")).collect();
        assert!(
            found.contains(&(known.code.to_owned(), known.severity.name().to_owned())),
            "{}: {found:?}",
            known.code
        );
    }
}

#[test]
fn an_unrendered_template_is_one_error_and_the_rules_still_count() {
    let folder = site(&format!("{OPEN}Sitemap: {{{{ base }}}}/sitemap.xml\n"), "");
    folder.run("lint robots.txt").exits(1).messages(1, 0).says("check the built file");
    folder.run("test robots.txt /admin/").exits(1);
}

#[test]
fn html_is_one_error_and_lines_that_stand_alone_still_count() {
    let folder = site(
        "<!doctype html>\n<main>User-agent: *\nDisallow: /drafts/\n<p>\nUser-agent: *\nDisallow: /old/\n</main>",
        "",
    );
    folder.run("lint robots.txt").exits(1).messages(1, 0).says("html-body");
    assert_eq!(
        folder.run("test robots.txt /drafts/ /old/ --bot Googlebot --format json").each("results", "verdict"),
        ["allowed", "blocked"]
    );
}

#[test]
fn a_sitemap_on_a_development_host_is_found_from_the_text_alone() {
    let server = Server::always(Reply::ok(""));
    let robots = format!("{OPEN}Sitemap: {}/sitemap.xml\n", server.url.replace("127.0.0.1", "localhost"));
    site(&robots, "site: https://example.com\nextends: production")
        .run("check")
        .messages(0, 1)
        .says("sitemap-dev-host");
    assert!(server.requests().is_empty());
}

#[test]
fn a_record_between_agents_joins_groups_except_for_bing() {
    for record in ["Crawl-delay: 5", "Content-Signal: ai-train=no"] {
        let folder = site(&format!("User-agent: *\n{record}\n\nUser-agent: BadBot\nDisallow: /\n"), "");
        assert_eq!(
            folder.run("test robots.txt / --bot Googlebot,bingbot --format json").each("results", "verdict"),
            ["blocked", "allowed"]
        );
        folder
            .run("lint robots.txt")
            .exits(1)
            .messages(1, 0)
            .says("has no rule of its own")
            .says("so it joins this group")
            .says("empty `Disallow:`");
        folder.run("fix robots.txt --write").exits(0);
        assert_eq!(
            folder.read("robots.txt"),
            format!("User-agent: *\n{record}\nDisallow:\n\nUser-agent: BadBot\nDisallow: /\n")
        );
        folder.run("lint robots.txt --notes").exits(0).messages(0, 0).lacks("redundant");
    }
    lint("User-agent: bingbot\nCrawl-delay: 5\nUser-agent: BadBot\nDisallow: /\n", "").messages(0, 0);
}

#[test]
fn a_file_that_is_not_lines_of_utf8_is_one_error_with_no_rules() {
    for (bytes, cause) in [(br"User-agent: *\nDisallow: /\n".to_vec(), "escaped-newlines"), (utf16(CLOSED), "UTF-16")] {
        lint(&bytes, "").exits(1).messages(1, 0).says(cause);
        folder(&[]).write("robots.txt", bytes).run("test robots.txt / --bot everyone").exits(0);
    }
}

#[test]
fn a_bom_changes_no_verdict_and_is_one_warning() {
    let folder = folder(&[("a", OPEN), ("b", &format!("\u{FEFF}{OPEN}"))]);
    folder.run("diff a b").exits(0);
    folder.run("lint b").exits(0).messages(0, 1);
}

#[test]
fn a_rule_that_alone_decides_some_url_is_not_redundant() {
    lint("User-agent: *\nDisallow: /a/\nAllow: /*.css\nDisallow: /a/private/\n", "--notes").lacks("redundant-rule");
    lint("User-agent: *\nDisallow: /a/\nDisallow: /a/private/\n", "--notes").says("redundant-rule");
}

#[test]
fn the_usual_defaults_are_silent() {
    let wordpress = "User-agent: *\nDisallow: /wp-admin/\nAllow: /wp-admin/admin-ajax.php\n\nSitemap: https://example.com/wp-sitemap.xml\n";
    let blocked = [
        "Amazonbot",
        "Applebot-Extended",
        "Bytespider",
        "CCBot",
        "ClaudeBot",
        "Google-Extended",
        "GPTBot",
        "meta-externalagent",
    ];
    let groups = blocked.map(|bot| format!("User-agent: {bot}\nDisallow: /\n\n")).concat();
    let cloudflare = format!(
        "# BEGIN Cloudflare Managed content\n\nUser-Agent: *\nContent-Signal: search=yes,ai-train=no\nAllow: /\n\n{groups}# END Cloudflare Managed Content\n"
    );
    for robots in [wordpress, &cloudflare, &format!("{cloudflare}\n{wordpress}")] {
        assert_eq!(lint(robots, "--fail-on warning").exits(0).all(), "No findings in 1 file\n");
    }
}

#[test]
fn repeats_fold_and_levels_decide_the_exit_code() {
    lint(format!("{OPEN}Noindex: /a\nNoindex: /b\nNoindex: /c\n"), "")
        .exits(0)
        .messages(0, 1)
        .says("likewise on lines 4 and 5");
    lint("", "--fail-on warning").exits(1).says("file: robots.txt");
    lint(OPEN, "--fail-on note").exits(1).says("sitemap-missing");
    site(&format!("\u{FEFF}{OPEN}"), "extends: production\nlint: { bom: error }").run("check").exits(1);
    site(&format!("{OPEN}Disallow: a\n"), "extends: production\nlint: { invalid-path: off }")
        .run("check")
        .exits(0)
        .messages(0, 0);
    site(OPEN, "").run("lint gone.txt robots.txt --format json").exits(2).says("sitemap-missing");
}

#[test]
fn too_large_names_the_first_rule_lost() {
    lint(format!("{OPEN}{}Disallow: /lost\n", "# padding\n".repeat(52_000)), "")
        .exits(1)
        .messages(1, 0)
        .says("52003 │ Disallow: /lost");
}

#[test]
fn a_merge_conflict_and_a_starred_name_are_one_finding_each() {
    lint("User-agent: *\n<<<<<<< HEAD\nDisallow: /a/\n=======\nDisallow: /b/\n>>>>>>> topic\n", "")
        .exits(1)
        .messages(1, 0);
    lint("User-agent: Google*\nDisallow: /\n", "").messages(0, 1).says("write `Googlebot`");
}
