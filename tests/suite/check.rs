//! `robotgate check` on a file: expectations, presets and targets.

use crate::support::*;

#[test]
fn a_closed_file_fails_production_and_passes_staging() {
    for robots in [CLOSED, "\n  User-agent: *\n\n\tDisallow: /\n\n"] {
        let folder = folder(&[("robots.txt", robots)]);
        folder
            .run("check --robots robots.txt --preset production")
            .exits(1)
            .messages(1, 0)
            .says("Disallow: /")
            .says("preset production");
        folder.run("check --robots robots.txt --preset staging").exits(0).messages(0, 0);
    }
}

#[test]
fn an_open_staging_is_one_message_for_all_crawlers() {
    site("User-agent: *\nAllow: /\n", "extends: staging")
        .run("check")
        .exits(1)
        .messages(1, 0)
        .says("others may crawl `/`");
}

#[test]
fn a_missing_file_is_not_allow_all() {
    let folder = folder(&[("robotgate.yml", "robots: dist/robots.txt\nextends: production\n")]);
    folder.run("check").exits(2).says("`dist/robots.txt` does not exist");
}

#[test]
fn a_failure_labels_both_lines_and_suggests_a_narrow_allow() {
    let run =
        site("User-agent: *\nDisallow: /api/\n", "expect: [{ bots: social, allowed: '/api/card?id=1' }]").run("check");
    run.exits(1).messages(1, 0).says("[robots.txt:2:1]").says("[robotgate.yml:3:").says("Allow: /api/card?id=1$");
}

#[test]
fn a_pattern_is_proven_and_except_waives_part_of_it() {
    let robots = "User-agent: *\nDisallow: /*?\n";
    site(robots, "expect: [{ bots: Googlebot, allowed: /assets/* }]").run("check").exits(1).says("`/assets/?`");
    site(robots, "expect: [{ bots: Googlebot, allowed: /assets/*, except: '/*?*' }]").run("check").exits(0);
    site("User-agent: *\nDisallow: /*.pdf$\n", "expect: [{ bots: Googlebot, blocked: /*.pdf$ }]").run("check").exits(0);
}

#[test]
fn a_managed_allow_above_staging_labels_both_rules() {
    let run = site("User-agent: *\nAllow: /\n\nUser-agent: *\nDisallow: /\n", "extends: staging").run("check");
    run.exits(1).messages(1, 0).says("2 │ Allow: /").says("5 │ Disallow: /").says("Allow wins a tie");
}

#[test]
fn the_narrower_or_the_own_expectation_wins() {
    let robots = "User-agent: GPTBot\nDisallow: /\nAllow: /press/\n";
    site(robots, "expect: [{ bots: GPTBot, blocked: /*, allowed: /press/* }]").run("check").exits(0);
    let all = format!("{CLOSED}\nUser-agent: GPTBot\nAllow: /\n");
    site(&all, "extends: block-ai-training\nexpect: [{ bots: GPTBot, allowed: /* }]").run("check").exits(0);
    site(robots, "expect: [{ bots: GPTBot, blocked: /a/*, allowed: /*.css }]").run("check").exits(2).says("contradict");
}

#[test]
fn a_folder_without_a_star_warns_only_if_something_below_is_open() {
    let policy = "expect: [{ bots: Googlebot, blocked: /admin/ }]";
    site(OPEN, policy).run("check").exits(0).messages(0, 0);
    site(&format!("{OPEN}Allow: /admin/help\n"), policy)
        .run("check")
        .exits(0)
        .says("`/admin/help`")
        .says("`/admin/*`")
        .says("`/admin/$`");
}

#[test]
fn an_unenforceable_block_is_skipped_unless_it_must_fail() {
    let policy = "expect: [{ bots: ChatGPT-User, blocked: /admin/* }]";
    site(OPEN, policy).run("check").exits(0).says("unenforceable");
    site(OPEN, policy).run("check --format junit").says("<skipped");
    site(OPEN, &format!("{policy}\nunenforceable: fail")).run("check").exits(1);
}

#[test]
fn everyone_takes_in_tokens_that_only_the_file_names() {
    site(&format!("{CLOSED}User-agent: Acme\nAllow: /\n"), "extends: staging")
        .run("check")
        .exits(1)
        .says("Acme may crawl");
}

#[test]
fn targets_inherit_and_one_failure_hides_no_other() {
    let targets = "extends: production\ntargets:\n  www: {}\n  gone: { robots: gone.txt }\n  leak: { robots: closed.txt }\n  stage: { robots: closed.txt, extends: staging }";
    let folder = site(OPEN, targets);
    folder.write("closed.txt", CLOSED);
    assert_eq!(
        folder.run("check --format json").exits(2).each("targets", "outcome"),
        ["pass", "error", "fail", "pass"]
    );
    folder.run("check --target www --target stage").exits(0);
    folder.run("check --target leek").exits(2).says("did you mean `leak`");
    folder.run("check --robots closed.txt").exits(2).says("exactly one target");
    folder.run("check --robots closed.txt --target www").exits(1);
}

#[test]
fn an_extended_file_reads_paths_from_its_own_folder() {
    let folder = site(OPEN, "extends: shared/base.yml");
    folder
        .write("shared/base.yml", "expect: [{ bots: search, allowed_from: urls.txt }]")
        .write("shared/urls.txt", "/a\n/admin/b\n");
    folder.run("check").exits(1).says("1 URL in `shared/urls.txt`");
}

#[test]
fn checking_nothing_is_an_error() {
    site(OPEN, "").run("check").exits(2).says("checks nothing");
    site(OPEN, "pages: { indexable: / }").run("check").exits(2).says("`pages` is judged only");
    folder(&[]).run("check").exits(2).says("robotgate init");
    folder(&[("robots.txt", OPEN)]).run("check --robots robots.txt").exits(2).says("checks nothing");
}

#[test]
fn a_file_that_crawlers_cannot_read_fails_though_all_is_allowed() {
    let folder = site("", "extends: production");
    folder.write("robots.txt", utf16(OPEN)).run("check").exits(1).messages(1, 0).says("UTF-16");
}

#[test]
fn an_expectation_that_is_wholly_overridden_does_not_seem_to_hold() {
    let run =
        site("User-agent: *\nAllow: /\n", "extends: staging\nexpect: { bots: everyone, allowed: /* }").run("check");
    run.exits(0).messages(0, 1).says("override all of it").says("1 skipped").lacks("unenforceable");
}

#[test]
fn a_preset_on_the_command_line_is_not_dropped_for_the_policy() {
    let robots = "User-agent: *\nAllow: /\n";
    site(robots, "expect: { bots: everyone, allowed: /* }").run("check --preset staging").exits(2).says("not checked");
    site(robots, "expect: { bots: everyone, allowed: /*, yields: true }").run("check --preset staging").exits(1);
}

#[test]
fn a_file_is_not_compared_with_itself() {
    site(OPEN, "extends: production").run("check --base ./robots.txt").says("not compared").lacks("proven");
    let server = Server::always(Reply::ok(OPEN));
    folder(&[]).run(&format!("diff {0}/robots.txt {0}/next.txt", server.url)).exits(2).says("both sides");
}
