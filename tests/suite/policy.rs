//! Reading `robotgate.yml`: mistakes, ways of saving it, and what it may touch.

use crate::support::*;

#[test]
fn each_mistake_points_at_its_line_and_suggests_the_mend() {
    for (yaml, mend) in [
        ("expcet: []", "did you mean `expect`"),
        ("robots: other.txt", "given twice"),
        ("expect: [{ bots: GTPBot, blocked: /* }]", "did you mean `GPTBot`"),
        ("expect: [{ bots: *, blocked: /a }]", "unquoted `*`"),
        ("expect: [{ bots: GPTBot }]", "checks nothing"),
        ("expect: [{ bots: GPTBot, allowed: /, blocked: }]", "`blocked` has no value"),
        ("expect: [{ bots: GPTBot, allowed: /, allowed_from: ~ }]", "`allowed_from` has no value"),
        ("pages: { indexable: }", "`indexable` has no value"),
        ("expect: [{ allowed: / }]", "names no crawler"),
        ("expect: [{ bots: GPTBot, allowed: admin }]", "did you mean `/admin`"),
        ("expect: [{ bots: GPTBot, allowed: /a, blocked: /a }]", "contradict"),
        ("expect: [{ bots: GPTBot, blocked: /a/*, except: /* }]", "covers all"),
        ("expect: [{ bots: GPTBot, except_bots: ai, blocked: /a }]", "leaves no crawler"),
        ("expect: [{ bots: GPTBot, blocked: '/a, /b' }]", "several URLs"),
        ("extends: prodution", "did you mean `production`"),
        ("extends: ./robotgate.yml", "cycle"),
        ("lint: { boom: error }", "did you mean `bom`"),
        ("changes: { deny: [{ bots: search, newly: blocked, urls: /blog/ }] }", "`/blog/*`"),
        ("changes: { accept: [{ bots: ai, newly: allowed }] }", "every later change"),
        ("changes: { deny: [{ bots: ai, newly: allowed, urls: }] }", "`urls` has no value"),
    ] {
        site(OPEN, yaml).run("check").exits(2).messages(1, 0).says("3 │").says(mend);
    }
    folder(&[("robotgate.yml", "version: 2\nnew_key: 1")]).run("check").exits(2).says("upgrade");
}

#[test]
fn a_url_on_another_origin_is_an_error() {
    let policy = "site: www.example.com\nexpect: [{ bots: search, allowed: 'https://shop.example.com/a' }]";
    site(OPEN, policy).run("check").exits(2).says("each origin has its own robots.txt");
    site(OPEN, &policy.replace("shop.", "www.")).run("check").exits(0);
}

#[test]
fn however_it_is_saved_it_gives_the_same_result() {
    let yaml =
        "version: 1\nrobots: robots.txt\ncustom_bots: Acme\nexpect:\n  - bots: [acme, SEARCH]\n    allowed: /admin/é\n";
    let folder = folder(&[("robots.txt", OPEN), ("robotgate.yml", yaml)]);
    let clean = folder.run("check").exits(1).stdout;
    for saved in [
        format!("\u{FEFF}{yaml}").into_bytes(),
        yaml.replace('\n', "\r\n").into_bytes(),
        utf16(&yaml.replace('\n', "\r\n")),
    ] {
        assert_eq!(folder.write("robotgate.yml", saved).run("check").stdout, clean);
    }
}

#[test]
fn it_reads_nothing_outside_the_repository() {
    let outside = folder(&[("secret.txt", "TOP SECRET")]);
    let secret = outside.path("secret.txt").display().to_string();
    for yaml in [
        format!("extends: {secret}"),
        format!("expect: [{{ bots: search, allowed_from: '{secret}' }}]"),
        "expect: [{ bots: search, allowed_from: .git/config }]".to_owned(),
    ] {
        let folder = site(OPEN, &yaml);
        folder.commit();
        folder.run("check").exits(2).says("is outside").lacks("TOP SECRET");
    }
    #[cfg(unix)]
    {
        let folder = folder(&[("robotgate.yml", "robots: link\nextends: production")]);
        std::os::unix::fs::symlink(&secret, folder.path("link")).unwrap();
        folder.run("check").exits(2).says("is outside").lacks("TOP SECRET");
    }
}

#[test]
fn it_reads_no_environment_variable() {
    site(OPEN, "expect: [{ bots: search, blocked: '/${SECRET}' }]")
        .set("SECRET", "hunter2")
        .run("check")
        .exits(1)
        .lacks("hunter2");
}

/// Every key of format version 1. A later release must still open this file whole.
#[test]
fn version_1_opens() {
    let folder = site("User-agent: *\nDisallow: /admin/\nAllow: /admin/help/\n", "");
    folder
        .write("robotgate.yml", include_str!("policy-v1.yml"))
        .write("open.txt", "/a\n")
        .write("shut.txt", "/admin/a\n")
        .write("staging.txt", CLOSED);
    let run = folder.run("check --base robots.txt --target www").exits(0).says("8 checks hold, 3 skipped");
    run.messages(0, 0);
    folder.run("check --target staging --format json").exits(0).says("robots.txt answers 401");
}
