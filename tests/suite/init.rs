//! `robotgate init`.

use crate::support::*;

#[test]
fn it_pins_what_the_file_does_today() {
    let robots = format!("{OPEN}\nUser-agent: GPTBot\nDisallow: /\n");
    let folder = folder(&[("static/robots.txt", &robots)]);
    folder.run("init").exits(0).says("`static/robots.txt`").says("passes today");
    folder.run("check").exits(0).messages(0, 0);
    for regression in [
        OPEN.to_owned(),
        format!("{robots}Allow: /a\n"),
        format!("{robots}User-agent: DuckDuckBot\nDisallow: /\n"),
        format!("{robots}User-agent: Claude-User\nDisallow: /\n"),
    ] {
        folder.write("static/robots.txt", regression).run("check").exits(1);
    }
}

#[test]
fn a_file_that_blocks_everything_needs_a_preset() {
    for (preset, code) in [("staging", 0), ("production", 1)] {
        let folder = folder(&[("robots.txt", CLOSED)]);
        folder.run("init").exits(2).says("--preset staging");
        folder.run(&format!("init --preset {preset}")).exits(0);
        folder.run("check").exits(code);
    }
}

#[test]
fn it_overwrites_nothing() {
    let folder = site(OPEN, "# mine");
    folder.run("init").exits(2).says("already exists");
    folder.run("init --github").exits(0).says("Kept");
    folder.run("init --github").exits(2).says("already exists");
    assert!(
        folder.read("robotgate.yml").contains("# mine")
            && folder.read(".github/workflows/robotgate.yml").contains("/robotgate@")
    );
}

#[test]
fn in_a_subfolder_the_workflow_goes_to_the_root_and_names_the_policy() {
    let folder = folder(&[("web/public/robots.txt", OPEN)]);
    folder.commit();
    Run::from(folder.command(BINARY, "init --github").current_dir(folder.path("web")).output().unwrap()).exits(0);
    assert!(folder.read(".github/workflows/robotgate.yml").ends_with("with:\n          policy: web/robotgate.yml\n"));
}

#[test]
fn it_takes_an_odd_path_or_a_site_and_explains_a_generated_file() {
    let odd = folder(&[("a: #b/robots.txt", OPEN)]);
    odd.run("init 'a: #b/robots.txt'").exits(0);
    odd.run("check").exits(0);
    let (server, live) = (Server::always(Reply::ok(OPEN)), folder(&[]));
    live.run(&format!("init {}", server.url)).exits(0);
    live.run("check").exits(0).says("fetched");
    folder(&[("app/robots.ts", "")]).run("init").exits(2).says("build the site first");
}

#[test]
fn a_pin_opens_no_hole_in_a_later_block() {
    for preset in ["block-ai-training", "block-ai"] {
        let folder = folder(&[("robots.txt", OPEN)]);
        folder.run("init").exits(0);
        folder.run(&format!("fix --preset {preset} --write")).exits(0).says("add a group for");
        assert!(!folder.read("robots.txt").contains("Allow: /$"));
        folder.run(&format!("check --preset {preset}")).exits(0).messages(0, 0);
        folder
            .write("robots.txt", folder.read("robots.txt") + "Allow: /$\n")
            .run(&format!("check --preset {preset}"))
            .exits(1);
    }
}

#[test]
fn it_pins_what_a_faulty_file_means() {
    for agent in ["UserAgent: GPTBot", "User-agent: GPTBot, ClaudeBot"] {
        let folder = folder(&[("robots.txt", &format!("{OPEN}\n{agent}\nDisallow: /\n"))]);
        folder.run("init").exits(0).says("start with `robotgate fix`");
        folder.run("fix --write").exits(0);
        folder.run("test robots.txt / --bot bingbot").exits(0);
        folder.run("test robots.txt / --bot GPTBot").exits(1);
    }
}
