//! Input past a limit gets exit 2 that names it; large input below one stays readable.

use crate::support::*;

#[test]
fn sizes() {
    let folder = site(OPEN, "extends: production");
    folder
        .write("big.txt", vec![b'#'; (16 << 20) + 1])
        .run("lint big.txt")
        .exits(2)
        .says("robots.txt size limit of 16 MiB");
    folder.run("check --policy big.txt").exits(2).says("policy size limit of 4 MiB");
    folder.write("urls.txt", format!("/{}", "a".repeat(60_000))).run("test robots.txt --urls urls.txt").exits(0);
    folder
        .write("urls.txt", format!("/{}", "a".repeat(70_000)))
        .run("test robots.txt --urls urls.txt")
        .exits(2)
        .says("URL limit of 64 KiB");
}

#[test]
fn policy_nesting_aliases_and_extends() {
    site(OPEN, &format!("expect: {}", "[".repeat(100_000))).run("check").exits(2).says("nesting limit of 32");
    site(OPEN, &format!("expect:\n{}a", "- ".repeat(100))).run("check").exits(2).says("nesting limit of 32");
    let aliases = format!("custom_bots: &a [{}]\nexpect: [{}]", "a,".repeat(2000), "*a,".repeat(2000));
    site(OPEN, &aliases).run("check").exits(2).says("limit of 1,000,000 values");
    let folder = site(OPEN, "extends: 0.yml");
    for level in 0..20 {
        folder.write(&format!("{level}.yml"), format!("extends: {}.yml", level + 1));
    }
    folder.run("check").exits(2).says("limit of 16 levels");
}

#[test]
fn sitemap_indexes() {
    let index = |children: &mut dyn Iterator<Item = usize>| {
        format!(
            "<sitemapindex>{}</sitemapindex>",
            String::from_iter(children.map(|n| format!("<sitemap><loc>ORIGIN/{n}</loc></sitemap>")))
        )
    };
    let routes = [
        ("/0", index(&mut (1..2))),
        ("/1", index(&mut (2..3))),
        ("/2", index(&mut (3..4))),
        ("/wide", index(&mut (0..50_001))),
    ];
    let server = Server::of(&routes.map(|(path, body)| (path, Reply::ok(body))));
    site(OPEN, "").run(&format!("test robots.txt --urls {}/0", server.url)).exits(2).says("limit of 2 levels");
    site(OPEN, "")
        .run(&format!("test robots.txt --urls {}/wide", server.url))
        .exits(2)
        .says("limit of 50,000 sitemaps");
}

#[test]
fn groups_that_multiply() {
    let agents: String = (0..2000).map(|n| format!("User-agent: b{n}\n")).collect();
    let rules: String = (0..2000).map(|n| format!("Disallow: /{n}\n")).collect();
    site(&format!("{agents}{rules}{}", agents.replace('\n', "\nAllow: /\n")), "")
        .run("lint robots.txt")
        .exits(2)
        .says("limit of 2,000,000 rules");
}

#[test]
fn a_proof_out_of_steps_is_undecided_and_not_unchanged() {
    use robotgate::{compare::cohorts, crawler::Crawler, proof::Budget, robots::Robots};
    let (old, new, anyone) = (Robots::parse("", OPEN), Robots::parse("", CLOSED), [Crawler::named("*")]);
    let counts: Vec<Option<usize>> = (0..6000)
        .map(|steps| cohorts(&old, &new, &anyone, &Budget::new(steps)).ok().map(|changed| changed.len()))
        .collect();
    assert!(counts.contains(&None) && counts.contains(&Some(1)) && !counts.contains(&Some(0)));
}

#[test]
fn a_strict_lint_that_ran_out_of_steps_does_not_pass() {
    let rule = |n: usize| format!("{}: /{n:b}\n", ["Allow", "Disallow"][n % 2]).replace('0', "*0").replace('1', "*1");
    let robots = format!("User-agent: *\n{}", String::from_iter((0..3000).map(rule)));
    site(&robots, "lint: { dead-rule: warning }").run("check --preset production").exits(0).says("undecided");
    site(&robots, "lint: { dead-rule: error }").run("check").exits(2).says("ran out of proof steps");
}

#[test]
fn text_stays_short_for_many_bad_lines_or_groups() {
    let groups: String = (0..15_000).map(|n| format!("User-agent: b{n}\nDisallow: /{n}\n")).collect();
    for robots in [OPEN.to_owned() + &"x\n".repeat(250_000), groups] {
        let folder = site(&robots, "extends: staging");
        folder.write("old.txt", OPEN);
        for command in ["lint robots.txt --notes", "check", "diff old.txt robots.txt"] {
            let run = folder.run(command);
            assert!(
                run.code < 2 && run.all().lines().count() < 600 && run.all().len() < 40_000,
                "{command}: {}",
                run.all().len()
            );
        }
    }
}
