//! Google's conformance suite and real files, from the folder that `ROBOTGATE_DATA` names.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::support::*;

fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ROBOTGATE_DATA").expect("ROBOTGATE_DATA is not set")).join(name)
}

fn each_in(name: &str, test: impl Fn(PathBuf) + Sync) {
    let paths: Vec<PathBuf> = data(name).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() > 100);
    robotgate::parallel::map(paths, 0, test);
}

fn each_file(test: impl Fn(&Folder, &str) + Sync) {
    each_in("files", |path| {
        test(folder(&[]).write("robots.txt", std::fs::read(&path).unwrap()), &path.display().to_string())
    });
}

#[test]
#[ignore = "needs ROBOTGATE_DATA"]
fn googles_conformance_suite() {
    let mut held = 0;
    for test in std::fs::read_to_string(data("google-spec-test.jsonl"))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let folder = folder(&[]);
        folder.write("robots.txt", BASE64_STANDARD.decode(test["robots_base64"].as_str().unwrap()).unwrap());
        for case in test["cases"].as_array().unwrap().iter().filter(|case| case.get("differs").is_none()) {
            let [url, bot] = ["url", "bot"].map(|field| case[field].as_str().unwrap());
            let run = Run::from(
                folder
                    .command(BINARY, "test robots.txt --dialect google --format json --bot")
                    .args([bot, url])
                    .output()
                    .unwrap(),
            );
            assert_eq!(run.json()["results"][0]["by_rules"], case["verdict"], "{} {case}", test["name"]);
            held += 1;
        }
    }
    assert_eq!(held, 390);
}

#[test]
#[ignore = "needs ROBOTGATE_DATA"]
fn every_file_is_tested_and_checked_with_nothing_undecided() {
    each_file(|folder, name| {
        for command in [
            "test robots.txt / /a/b?c --bot everyone",
            "check --robots robots.txt --preset production,block-ai --notes",
            "check --robots robots.txt --preset staging",
        ] {
            let run = folder.run(command).lacks("undecided");
            assert!(matches!(run.code, 0 | 1), "{name}: {command}: {}", run.stderr);
        }
    });
}

#[test]
#[ignore = "needs ROBOTGATE_DATA"]
fn every_example_of_every_pair_has_the_stated_rules() {
    each_in("pairs", |pair| {
        let (folder, pair) = (folder(&[]), pair.display());
        let diff = folder.run(&format!("diff {pair}/old.txt {pair}/new.txt --format json"));
        let changes = diff.json()["changes"].as_array().unwrap().clone();
        diff.exits(i32::from(!changes.is_empty()));
        for alike in changes.chunk_by(|a, b| a["bots"] == b["bots"]) {
            let bots = alike[0]["bots"].as_array().unwrap();
            folder.write(
                "urls.txt",
                String::from_iter(alike.iter().map(|change| format!("{}\n", change["example"].as_str().unwrap()))),
            );
            for (bot, (file, verdict, rule)) in [&bots[0], &bots[bots.len() - 1]]
                .into_iter()
                .flat_map(|bot| [(bot, ("old", "from", "old_rule")), (bot, ("new", "to", "new_rule"))])
            {
                let mut command =
                    folder.command(BINARY, &format!("test {pair}/{file}.txt --urls urls.txt --format json --bot"));
                let results = Run::from(command.arg(bot.as_str().unwrap()).output().unwrap()).json()["results"].take();
                for (position, change) in alike.iter().enumerate() {
                    assert_eq!(
                        [&results[position]["by_rules"], &results[position]["rule"]["line"]],
                        [&change[verdict], &change[rule]["line"]],
                        "{pair} {bot} {}",
                        change["example"]
                    );
                }
            }
        }
    });
}

#[test]
#[ignore = "needs ROBOTGATE_DATA"]
fn init_then_check_passes_unless_the_file_is_faulty_or_closed() {
    each_file(|folder, name| match folder.run("init") {
        refused if refused.code != 0 => drop(refused.exits(2).says("--preset staging")),
        _ => assert_eq!(folder.run("check").code, folder.run("lint robots.txt").code, "{name}"),
    });
}

#[test]
#[ignore = "needs ROBOTGATE_DATA"]
fn fix_twice_equals_fix_once_and_meets_the_preset() {
    each_file(|folder, name| {
        for command in ["fix robots.txt --write", "fix robots.txt --write --preset block-ai-training"] {
            let first = folder.run(command);
            assert!(
                matches!(first.code, 0 | 1) && folder.run(command).stdout.ends_with("Nothing to change\n"),
                "{name}: {command}"
            );
            let is_beyond_repair =
                ["html-body", "error[encoding]: the file", "too-large"].iter().any(|code| first.stdout.contains(code));
            assert!(is_beyond_repair || !first.stdout.contains("error[expectation]"), "{name}");
        }
    });
}

#[test]
#[ignore = "needs ROBOTGATE_DATA"]
fn deleting_any_one_redundant_rule_changes_nothing() {
    use robotgate::{compare::cohorts, crawler::universe, edit, lint, proof::Budget, robots::Robots};
    each_in("files", |path| {
        let old = Robots::parse("", std::fs::read(&path).unwrap());
        let everyone = universe(&[&old]);
        for line in lint::run(&old, None, &lint::Levels::new())
            .into_iter()
            .filter(|finding| finding.problem.code == "redundant-rule")
            .flat_map(|finding| finding.lines)
        {
            let new = edit::apply(&old, vec![edit::Edit::delete(&old, line)]);
            assert!(
                cohorts(&old, &new, &everyone, &Budget::default()).unwrap().is_empty(),
                "{}:{line}",
                path.display()
            );
        }
    });
}
