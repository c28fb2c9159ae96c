//! The formats: one verdict in all of them, and input that stays text.

use crate::support::*;

const FORMATS: [&str; 7] = ["text", "json", "junit", "markdown", "sarif", "github", "html"];

const HOSTILE: &str = "User-agent: *\nDisallow: / # ##[error]a ]]> <script>b</script> \x1b[31m \u{202E} ```\n  ::error::c\n\
    User-agent: @name #1 | `x` <img>\nDisallow: /%0A::error::d|`e`\nDisallow: \0\u{FFFF}\n";

fn hostile() -> Folder {
    let folder = site(
        HOSTILE,
        "extends: production\ntargets:\n  \"::error::t\\n##[group]<b>\": { expect: { name: \"]]>\\e@name\", bots: search, allowed: /a } }\n  b: {}",
    );
    folder.write("old.txt", OPEN).write("urls.txt", "/a##[error]\x1b[2J\"\\\n");
    folder
}

#[test]
fn input_never_acts_on_a_terminal_or_a_runner() {
    let folder = hostile();
    for command in [
        "check",
        "check --target b --base old.txt",
        "diff old.txt robots.txt",
        "lint robots.txt --notes",
        "test robots.txt --urls urls.txt",
    ] {
        for format in FORMATS.into_iter().chain(command.starts_with("test").then_some("csv")) {
            let run = folder
                .run(&format!("{command} --format {format}"))
                .exits(1)
                .lacks("##[")
                .lacks("\x1b")
                .lacks("\0")
                .lacks("\u{202E}");
            let is_own = |line: &str| {
                format == "github"
                    && ["::error ", "::warning ", "::notice "].iter().any(|start| line.starts_with(start))
            };
            assert!(
                run.all().lines().all(|line| is_own(line) || !line.trim_start().starts_with("::")),
                "{command} {format}"
            );
            match format {
                "json" | "sarif" => assert!(run.json().is_object()),
                "junit" => assert!(roxmltree::Document::parse(&run.stdout).is_ok(), "{}", run.stdout),
                "html" => drop(run.lacks("<script>b").lacks("<img>")),
                _ => {}
            }
        }
    }
}

#[test]
fn markdown_keeps_input_inside_code() {
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
    let markdown = hostile().run("check --target b --base old.txt --format markdown").stdout
        + "\n"
        + &hostile().run("check --format markdown").stdout;
    let (mut in_code, mut quoted) = (false, String::new());
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Code(code) => quoted += &code,
            Event::Text(text) if !in_code => {
                assert!(!text.contains("@name") && !text.contains("#1") && !text.contains('`'), "{text}")
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                assert!(["<details><summary>", "</details>", "<br>"].iter().any(|own| html.starts_with(own)), "{html}")
            }
            _ => {}
        }
    }
    assert!(quoted.contains("@name") && quoted.contains("<script>"));
}

#[test]
fn markdown_stays_under_the_comment_limit_and_says_what_it_cut() {
    let rules: String = (0..2000).map(|n| format!("Disallow: /{n}/{}\n", "é".repeat(90))).collect();
    let targets: String = (0..20).map(|n| format!("  t{n}: {{}}\n")).collect();
    let folder = site(OPEN, &format!("targets:\n{targets}"));
    folder.commit();
    let run = folder
        .write("robots.txt", format!("{OPEN}{rules}"))
        .run("check --base HEAD --format markdown")
        .exits(0)
        .says("more changes not shown");
    assert!(run.stdout.len() < 65_000 && run.stdout.starts_with("### ✅"));
    assert_eq!(run.stdout.matches("<details>").count(), run.stdout.matches("</details>").count());
}

#[test]
fn several_reports_in_one_run_also_on_exit_2() {
    let folder = site(CLOSED, "extends: production");
    let reports = FORMATS.map(|format| format!("--report {format}=out/{format}")).join(" ");
    for (arguments, code, said) in [("check", 1, "blocked from"), ("check --policy gone.yml", 2, "does not exist")] {
        folder.run(&format!("{arguments} {reports}")).exits(code).says(said);
        FORMATS.iter().for_each(|format| assert!(folder.read(&format!("out/{format}")).contains(said), "{format}"));
    }
    folder
        .write("robots.txt", OPEN)
        .run("check --report json=robots.txt/x")
        .exits(2)
        .says("cannot write")
        .lacks("Passed");
    folder.run("check --report json=./robots.txt").exits(2).says("would overwrite");
    assert_eq!(folder.read("robots.txt"), OPEN);
    folder.run("check --format csv").exits(2);
}

#[test]
fn no_report_replaces_a_file_that_the_run_reads() {
    let policy = "robots: robots.txt\nexpect: { bots: Googlebot, allowed_from: urls.txt }";
    let files = [("robots.txt", OPEN), ("urls.txt", "/a\n"), ("robotgate.yml", policy), ("bad.yml", "expect: [")];
    let folder = folder(&files);
    for command in [
        "test robots.txt /a --report csv=robots.txt",
        "test robots.txt /b --urls urls.txt --report csv=urls.txt",
        "test gone.txt --urls urls.txt --report json=urls.txt",
        "diff robots.txt robots.txt --urls urls.txt --report json=./urls.txt",
        "check --report junit=urls.txt",
        "check --policy bad.yml --report json=bad.yml",
    ] {
        folder.run(command).exits(2).says("would overwrite");
        files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text, "{command}"));
    }
}

#[test]
fn junit_names_are_unique_and_stable_and_failures_explain() {
    let folder = site(CLOSED, "expect: [{ bots: GPTBot, allowed: /a }, { bots: GPTBot, allowed: /a }]");
    let cases = |xml: &str| -> Vec<String> {
        roxmltree::Document::parse(xml)
            .unwrap()
            .descendants()
            .filter(|node| node.has_tag_name("testcase"))
            .map(|node| node.attribute("name").unwrap().to_owned())
            .collect()
    };
    let failing =
        folder.run("check --format junit").exits(1).says("<![CDATA[error[expectation]").says("2 │ Disallow: /").stdout;
    assert_eq!(cases(&failing), ["GPTBot: /a is allowed", "GPTBot: /a is allowed (2)", "lint"]);
    assert_eq!(failing, folder.run("check --format junit").stdout);
    assert_eq!(cases(&failing), cases(&folder.write("robots.txt", OPEN).run("check --format junit").exits(0).stdout));
}

#[test]
fn annotations_and_sarif_point_at_the_deciding_line_from_the_repository_root() {
    let folder = folder(&[
        ("web/a, b/robots.txt", CLOSED),
        ("web/robotgate.yml", "robots: a, b/robots.txt\nextends: production"),
    ]);
    folder.commit();
    folder
        .run("check --policy web/robotgate.yml --format github")
        .says("::error file=web/a%2C b/robots.txt,line=2,title=robotgate expectation::Googlebot");
    let sarif = folder.run("check --policy web/robotgate.yml --format sarif").exits(1).json();
    let (run, location) = (&sarif["runs"][0], &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]);
    assert_eq!(location["artifactLocation"]["uri"], "web/a%2C%20b/robots.txt");
    assert_eq!(
        location["region"],
        serde_json::json!({ "startLine": 2, "endLine": 2, "startColumn": 1, "endColumn": 12 })
    );
    assert_eq!(run["results"][0]["ruleId"], run["tool"]["driver"]["rules"][0]["id"]);
}

#[test]
fn a_finding_on_a_fetched_file_is_anchored_in_the_policy() {
    let server = Server::always(Reply::ok("<html>"));
    folder(&[("robotgate.yml", &format!("site: {}\nextends: production", server.url))])
        .run("check --format sarif")
        .exits(1)
        .says(r#""uri":"robotgate.yml""#);
}

#[test]
fn colour_follows_the_environment() {
    let mut folder = site(CLOSED, "extends: production");
    folder.run("check").lacks("\x1b");
    folder.set("CLICOLOR_FORCE", 1).run("check --report text=log").says("\x1b[");
    assert!(!folder.read("log").contains('\x1b'));
    folder.set("NO_COLOR", 1).run("check").lacks("\x1b");
}
