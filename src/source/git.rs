//! Files and revisions, through the `git` program.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::files::{Limit, unreadable};
use crate::problem::{Problem, Result};
use crate::text::Text;
use crate::words::quote;

/// A shallow clone is deepened by 1, 2, 4... commits, this many times at most.
const MAX_DEEPENINGS: u32 = 14;

pub struct Git {
    folder: PathBuf,
    /// A server and a token for it, for checkouts that kept no credentials.
    login: Option<(String, String)>,
}

impl Git {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), login: None }
    }

    pub fn with_login(self, login: Option<(String, String)>) -> Self {
        Self { login, ..self }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.folder).arg("--literal-pathspecs").args(arguments);
        command.env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// The output, if git succeeds.
    fn ask(&self, arguments: &[&str]) -> Option<String> {
        let output = self.command(arguments).output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
    }

    /// Fails where git is missing or refuses the folder, so that later failures mean "no such thing".
    pub fn probe(&self) -> Result<()> {
        let output = self.command(&["rev-parse", "--git-dir"]).stderr(Stdio::piped()).output().map_err(cannot_run)?;
        let reason = String::from_utf8_lossy(&output.stderr);
        match output.status.success() {
            true => Ok(()),
            false => Err(Problem::error(
                "git",
                format!("git cannot read this folder: {}", quote(reason.lines().next().unwrap_or_default())),
            )),
        }
    }

    /// The file at `REV:PATH`, through symbolic links in that tree; `None` if there is none.
    pub fn read(&self, object: &str, name: &str, limit: Limit) -> Result<Option<Arc<Text>>> {
        if object.contains(['\n', '\r']) {
            return Ok(None);
        }
        let mut command = self.command(&["cat-file", "--batch=%(objecttype) %(objectsize)", "--follow-symlinks"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(cannot_run)?;
        // If git has already gone, the empty answer below says so.
        let _ = child.stdin.take().map(|mut stdin| writeln!(stdin, "{object}"));
        let answer = child.stdout.take().map(|stdout| read_blob(BufReader::new(stdout), name, limit));
        let _ = child.wait();
        Ok(answer.transpose()?.flatten().map(|bytes| Text::new(name, bytes)))
    }

    pub fn require(&self, object: &str, limit: Limit) -> Result<Arc<Text>> {
        let found = self.read(object, object, limit);
        if let Ok(Some(text)) = found {
            return Ok(text);
        }
        let (revision, path) = object.split_once(':').unwrap_or_default();
        let hint = |problem: Problem| match path.trim_end_matches("/robots.txt").parse::<u16>() {
            Ok(_) => problem.help("to fetch a site, start with `http://` or `https://`"),
            Err(_) => problem,
        };
        self.probe().map_err(hint)?;
        found?;
        Err(match self.commit(revision) {
            Some(_) => Problem::error("missing-file", format!("{} has no file {}", quote(revision), quote(path)))
                .help("the path starts at the repository's root, or with `./` at this folder"),
            None => hint(Problem::error(
                "missing-file",
                format!("{} is no file, and git knows no revision {}", quote(object), quote(revision)),
            )),
        })
    }

    pub fn commit(&self, revision: &str) -> Option<String> {
        self.ask(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")])
    }

    /// Read from the commit itself, which lists them even where a shallow clone hides them.
    pub fn parents(&self, commit: &str) -> Vec<String> {
        let body = self.ask(&["cat-file", "commit", commit]).unwrap_or_default();
        body.lines()
            .take_while(|line| !line.is_empty())
            .filter_map(|line| line.strip_prefix("parent "))
            .map(str::to_owned)
            .collect()
    }

    pub fn is_tracked(&self, path: &str) -> bool {
        self.ask(&["ls-files", "--error-unmatch", "--", path]).is_some()
    }

    /// Where `path` may have been at `commit`: the file that git sees renamed, else the deleted ones most like it by name.
    pub fn moved_from(&self, commit: &str, path: &str) -> Vec<String> {
        let listing = self
            .ask(&["diff", "--name-status", "-z", "--find-renames", "--diff-filter=RD", commit, "--"])
            .unwrap_or_default();
        let stem =
            |path: &str| path.rsplit('/').next().and_then(|name| name.split(['.', '-', '_']).next()).map(str::to_owned);
        let mut fields = listing.split('\0');
        let mut namesakes = Vec::new();
        while let (Some(status), Some(old)) = (fields.next(), fields.next()) {
            match if status.starts_with('R') { fields.next() } else { None } {
                Some(new) if new == path => return vec![old.to_owned()],
                None if stem(old) == stem(path) && Path::new(old).extension() == Path::new(path).extension() => {
                    namesakes.push(old.to_owned())
                }
                _ => {}
            }
        }
        let likeness = |old: &String| old.rsplit('/').zip(path.rsplit('/')).take_while(|(a, b)| a == b).count();
        let best = namesakes.iter().map(likeness).max();
        namesakes.retain(|old| Some(likeness(old)) == best);
        namesakes
    }

    pub fn has_local_edits(&self) -> bool {
        self.ask(&["diff", "--quiet", "HEAD", "--"]).is_none()
    }

    fn is_shallow(&self) -> bool {
        self.ask(&["rev-parse", "--is-shallow-repository"]).is_some_and(|answer| answer == "true")
    }

    /// Git's own messages are dropped: they may quote a remote's address with its token.
    fn fetch(&self, depth: Option<&str>, wanted: &[&str]) -> Option<()> {
        let remotes = self.ask(&["remote"])?;
        let remote = remotes.lines().find(|name| *name == "origin").or(remotes.lines().next())?;
        let arguments =
            [&["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"], depth.as_slice(), &["--", remote], wanted]
                .concat();
        if self.ask(&arguments).is_some() {
            return Some(());
        }
        let (server, token) = self.login.as_ref()?;
        let header = format!("Authorization: Basic {}", BASE64_STANDARD.encode(format!("x-access-token:{token}")));
        let key = format!("http.{server}/.extraheader");
        let config = [("GIT_CONFIG_COUNT", "1"), ("GIT_CONFIG_KEY_0", &key), ("GIT_CONFIG_VALUE_0", &header)];
        self.command(&arguments).envs(config).output().ok()?.status.success().then_some(())
    }

    fn deepen_until(&self, tips: &[&str], answer: impl Fn() -> Option<String>) -> Option<String> {
        for round in 0..MAX_DEEPENINGS {
            if let Some(answer) = answer() {
                return Some(answer);
            }
            if !self.is_shallow() {
                break;
            }
            self.fetch(Some(&format!("--deepen={}", 1 << round)), tips)?;
        }
        answer()
    }

    /// The commit that `revision` names, fetching only what is missing. A full clone stays full.
    pub fn obtain(&self, revision: &str) -> Option<String> {
        if let Some(commit) = self.commit(revision) {
            return Some(commit);
        }
        let (tip, ancestry) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        if !ancestry.is_empty() {
            let tip = self.obtain(tip)?;
            return self.deepen_until(&[&tip], || self.commit(&format!("{tip}{ancestry}")));
        }
        if tip.is_empty() || tip.contains([':', '*', '+']) {
            return None;
        }
        self.fetch(self.is_shallow().then_some("--depth=1"), &[tip.strip_prefix("origin/").unwrap_or(tip)])?;
        self.commit("FETCH_HEAD")
    }

    pub fn merge_base(&self, other: &str) -> Option<String> {
        let (head, other) = (self.commit("HEAD")?, self.obtain(other)?);
        self.deepen_until(&[&head, &other], || self.ask(&["merge-base", &head, &other]))
    }
}

fn cannot_run(error: std::io::Error) -> Problem {
    Problem::error("git", format!("cannot run git: {error}"))
}

fn read_blob(mut answer: impl BufRead, name: &str, limit: Limit) -> Result<Option<Vec<u8>>> {
    let mut header = String::new();
    answer.read_line(&mut header).map_err(|error| unreadable(name, &error))?;
    let header = header.trim_end();
    if header.ends_with(" missing") || header.starts_with("dangling ") || header.starts_with("notdir ") {
        return Ok(None);
    }
    let not_a_file = || Problem::error("git", format!("{} is not a file in the repository", quote(name)));
    let size: u64 = header.strip_prefix("blob ").and_then(|size| size.parse().ok()).ok_or_else(not_a_file)?;
    let bytes = limit.read(Read::take(answer, size), name)?;
    if bytes.len() as u64 == size { Ok(Some(bytes)) } else { Err(not_a_file()) }
}
