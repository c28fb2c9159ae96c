//! The GitHub Action: its scripts, and the real action.yml under `act`.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::json;

use crate::support::github::{GitHub, TOKEN};
use crate::support::*;

const RELEASE: &str = concat!(
    "/acme/robotgate/releases/download/v",
    env!("CARGO_PKG_VERSION"),
    "/robotgate-x86_64-unknown-linux-gnu.tar.gz"
);

fn program(folder: &Folder, name: &str, script: &str) {
    folder.write(name, format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

fn script(folder: &Folder, arguments: &str) -> Run {
    folder.command("bash", &format!("{PROJECT}/action/{arguments}")).output().unwrap().into()
}

/// A runner with an older robotgate on PATH, and a release that has the archive and `checksum` of the true one.
fn runner(checksum: impl Fn(String) -> Option<Reply>) -> (Folder, Server) {
    let mut folder = folder(&[]);
    program(&folder, "built/robotgate", &format!("exec {BINARY} \"$@\""));
    program(&folder, "bin/robotgate", "echo robotgate 0.0.1");
    program(&folder, "bin/cargo", "echo \"cargo $*\"; exit 9");
    script(&folder, "package.sh built/robotgate x86_64-unknown-linux-gnu").exits(0);
    let name = RELEASE.rsplit('/').next().unwrap();
    let (archive, checksum_path) = (Reply::ok(std::fs::read(folder.path(name)).unwrap()), format!("{RELEASE}.sha256"));
    let routes = checksum(folder.read(&format!("{name}.sha256")))
        .map(|checksum| vec![(RELEASE, archive), (&checksum_path, checksum)]);
    let server = Server::of(&routes.unwrap_or_default());
    let [bin, temporary, outputs] = ["bin", "", "outputs"].map(|name| folder.path(name).display().to_string());
    folder.set("PATH", format!("{bin}:/usr/bin:/bin")).set("RUNNER_TEMP", temporary).set("GITHUB_OUTPUT", outputs);
    folder
        .set("RUNNER_OS", "Linux")
        .set("RUNNER_ARCH", "X64")
        .set("GITHUB_SERVER_URL", &server.url)
        .set("ACTION_REPOSITORY", "acme/robotgate");
    (folder, server)
}

#[test]
fn a_release_with_a_good_checksum_is_used() {
    let (folder, _server) = runner(|checksum| Some(Reply::ok(checksum)));
    script(&folder, "install.sh").exits(0);
    let binary = folder.read("outputs").trim().replace("binary=", "");
    Run::from(folder.command(&binary, "bots GPTBot").output().unwrap()).exits(0).says("OpenAI");
}

#[test]
fn a_bad_or_missing_checksum_fails_and_builds_nothing() {
    for checksum in [Reply::ok("0".repeat(64)), Reply::ok(""), Reply::new(404, "")] {
        let (folder, _server) = runner(|_| Some(checksum.clone()));
        script(&folder, "install.sh").exits(2).says("SHA-256").lacks("cargo");
        assert!(!folder.path("outputs").exists());
    }
}

#[test]
fn a_matching_binary_comes_first_and_a_build_last() {
    let (folder, server) = runner(|_| None);
    script(&folder, "install.sh").exits(9).says(&format!("cargo install --locked --quiet --path {PROJECT}"));
    std::fs::copy(folder.path("built/robotgate"), folder.path("bin/robotgate")).unwrap();
    script(&folder, "install.sh").exits(0);
    assert_eq!(server.requests().len(), 1);
}

const WORKFLOW: &str = r#"
on: pull_request
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - id: gate
        uses: ./gate
        with:
          preset: |
            production
            allow-ai-search
          junit: out/$(touch injected) report.xml
      - if: always()
        env:
          OUTPUTS: ${{ steps.gate.outputs.outcome }} ${{ steps.gate.outputs.failures }} ${{ steps.gate.outputs.changes }}
          JUNIT: ${{ steps.gate.outputs.junit }}
          SARIF: ${{ steps.gate.outputs.sarif }}
        run: grep -q testsuite "$JUNIT" && grep -q 2.1.0 "$SARIF" && test ! -e injected && echo "reported $OUTPUTS"
"#;

#[test]
#[ignore = "needs act"]
fn the_real_action_passes_and_fails_a_pull_request_with_one_comment() {
    let github = GitHub::start();
    (0..120).for_each(|_| github.add("visitor", "Looks good."));
    github.state.lock().unwrap().limits.push(Reply::new(403, "{}").with("retry-after", 1));
    let no_ai = format!("{OPEN}\nUser-agent: GPTBot\nDisallow: /\n");
    let (mut repository, home) = (site(&no_ai, ""), folder(&[]));
    for name in ["action.yml", "Cargo.toml", "action/common.sh", "action/install.sh", "action/check.sh"] {
        repository.write(&format!("gate/{name}"), std::fs::read(Path::new(PROJECT).join(name)).unwrap());
    }
    let base = repository.write(".github/workflows/gate.yml", WORKFLOW).commit();
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    repository.set("PATH", path).set("HOME", home.path("").display()).set("ACT_DISABLE_VERSION_CHECK", 1);
    let propose = |robots: &str| {
        let head = repository.write("robots.txt", robots).commit();
        home.write(
            "event.json",
            json!({ "pull_request": { "number": 7, "base": { "sha": base }, "head": { "sha": head } } }).to_string(),
        );
        let arguments = format!(
            "pull_request -P ubuntu-latest=-self-hosted --no-cache-server --action-offline-mode -e {} \
             -s GITHUB_TOKEN={TOKEN} --env GITHUB_API_URL={} --env GITHUB_REPOSITORY=acme/site",
            home.path("event.json").display(),
            github.api()
        );
        Run::from(repository.command("act", &arguments).output().unwrap())
    };
    propose(&format!("{no_ai}# a comment\n")).exits(0).says("reported pass 0 0");
    assert!(github.own_comments().is_empty());
    propose(&format!("{OPEN}::error::injected\n"))
        .exits(1)
        .says("reported fail 1 1")
        .says("GPTBot gains the site")
        .says("title=robotgate regression");
    assert!(github.own_comments()[0].starts_with("### ❌"));
    propose(&no_ai).exits(0);
    assert!(github.own_comments()[0].starts_with("### ✅"));
    github.state.lock().unwrap().is_read_only = true;
    propose(&format!("{no_ai}User-agent: CCBot\nDisallow: /\n")).exits(0).says("read-only").says("reported pass 0 1");
    assert_eq!(github.writes(), ["POST", "PATCH", "PATCH"]);
}
