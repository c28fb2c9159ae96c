pub mod github;
pub mod naive;
pub mod server;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
pub use server::{Reply, Server};

pub const BINARY: &str = env!("CARGO_BIN_EXE_robotgate");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
pub const OPEN: &str = "User-agent: *\nDisallow: /admin/\n";
pub const CLOSED: &str = "User-agent: *\nDisallow: /\n";

/// A scratch folder, and an environment with nothing of the machine's CI, proxy or git settings.
pub struct Folder {
    root: tempfile::TempDir,
    variables: Vec<(String, String)>,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Splits at spaces, except between single quotes.
fn words(line: &str) -> Vec<&str> {
    line.split('\'')
        .enumerate()
        .flat_map(|(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

pub fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder { root: tempfile::tempdir().unwrap(), variables: Vec::new() };
    for (name, text) in files {
        folder.write(name, text);
    }
    folder
}

/// A `robots.txt`, and a policy that names it and goes on with `rest`.
pub fn site(robots: &str, rest: &str) -> Folder {
    folder(&[("robots.txt", robots), ("robotgate.yml", &format!("version: 1\nrobots: robots.txt\n{rest}\n"))])
}

impl Folder {
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn set(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.variables.push((name.to_owned(), value.to_string()));
        self
    }

    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        let kept = ["PATH", "SYSTEMROOT"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.args(words(arguments)).current_dir(self.root.path()).env_clear().envs(kept);
        command.env("GIT_CONFIG_NOSYSTEM", "1").envs(self.variables.iter().cloned());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: &str, arguments: &str) -> Run {
        let mut child = self.command(BINARY, arguments).spawn().unwrap();
        // The command need not read it.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }

    pub fn git(&self, arguments: &str) -> String {
        let settings = "-c user.name=test -c user.email=test@example.com -c init.defaultBranch=main";
        let run = Run::from(self.command("git", &format!("{settings} {arguments}")).output().unwrap());
        run.exits(0).stdout.trim().to_owned()
    }

    /// Commits everything, and returns the commit.
    pub fn commit(&self) -> String {
        self.git("init -q");
        self.git("add -A");
        self.git("commit -q --allow-empty -m change");
        self.git("rev-parse HEAD")
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }
}

impl Run {
    pub fn all(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    fn require(self, holds: bool, what: String) -> Self {
        assert!(
            holds,
            "expected {what}; exit {} with:\n{}",
            self.code,
            self.all().chars().take(5000).collect::<String>()
        );
        self
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        let holds = self.code == code;
        self.require(holds, format!("exit {code}"))
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        self.says_if(true, text)
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        self.says_if(false, text)
    }

    #[track_caller]
    fn says_if(self, wanted: bool, text: &str) -> Self {
        let holds = self.all().contains(text) == wanted;
        self.require(holds, format!("{}{text:?}", if wanted { "" } else { "no " }))
    }

    #[track_caller]
    pub fn messages(self, errors: usize, warnings: usize) -> Self {
        let count = |start: &str| self.all().lines().filter(|line| line.starts_with(start)).count();
        let holds = (count("error["), count("warning[")) == (errors, warnings);
        self.require(holds, format!("{errors} errors and {warnings} warnings"))
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in:\n{}", self.all()))
    }

    /// One field of each item of a top-level list.
    #[track_caller]
    pub fn each(&self, list: &str, field: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.json()[list].as_array().unwrap().iter().map(|item| text(&item[field])).collect()
    }
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}
