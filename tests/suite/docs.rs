//! What the README, the manual and the examples show is what the binary does.

use std::path::Path;

use crate::support::*;

fn read(name: &str) -> String {
    std::fs::read_to_string(Path::new(PROJECT).join(name)).unwrap()
}

fn run_in(subfolder: &str, arguments: &str) -> Run {
    folder(&[]).command(BINARY, arguments).current_dir(Path::new(PROJECT).join(subfolder)).output().unwrap().into()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[test]
fn the_readme_shows_real_output() {
    let readme = read("README.md");
    let (command, output) = blocks(&readme, "console")[0].split_once('\n').unwrap();
    assert_eq!(run_in("", command.strip_prefix("$ robotgate ").unwrap()).exits(1).stdout, output);
    run_in("", blocks(&readme, "sh")[0].strip_prefix("cargo run -- ").unwrap().split('#').next().unwrap()).exits(0);
    let comment: String =
        readme.lines().filter_map(|line| Some(format!("{}\n", line.strip_prefix('>')?.trim()))).collect();
    run_in("examples/ai-regression", "check --base before.txt --format markdown").says(&comment);
}

#[test]
fn each_example_exits_as_its_table_says() {
    let table = read("examples/README.md");
    let rows: Vec<_> = table.lines().filter_map(|row| row.strip_prefix("| `robotgate ")?.split_once("` | ")).collect();
    assert_eq!(rows.len(), 5);
    for (arguments, rest) in rows {
        run_in("", arguments).exits(rest[..1].parse().unwrap());
    }
}

#[test]
fn each_policy_in_the_docs_can_be_met() {
    let pages = read("README.md") + &read("docs/policy.md");
    for policy in blocks(&pages, "yaml").into_iter().filter(|yaml| yaml.starts_with("version: 1\nrobots:")) {
        let folder =
            folder(&[("robotgate.yml", policy), ("public/robots.txt", OPEN), ("public/sitemap.xml", "/blog/a")]);
        folder.run("fix --write").exits(0);
        folder.run("check").exits(0);
    }
}

#[test]
fn the_lint_manual_is_current() {
    assert!(run_in("", "lint --list --format markdown").stdout == read("docs/lints.md"), "regenerate docs/lints.md");
}

#[test]
fn the_workflows_use_this_version() {
    for name in [
        "README.md",
        "examples/workflows/pull-request.yml",
        "examples/workflows/pre-deploy.yml",
        "examples/workflows/scheduled.yml",
    ] {
        assert!(read(name).contains(concat!("OWNER/robotgate@v", env!("CARGO_PKG_VERSION"))), "{name}");
    }
}
