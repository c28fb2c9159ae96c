//! Local files: size limits, and the fence around what a policy may read.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::problem::{Problem, Result};
use crate::text::Text;
use crate::words::quote;

/// The files that this process reads, which no report may replace.
static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

#[derive(Clone, Copy)]
pub struct Limit {
    pub mebibytes: u64,
    pub of: &'static str,
}

impl Limit {
    pub fn bytes(self) -> u64 {
        self.mebibytes << 20
    }

    pub fn exceeded(self, name: &str) -> Problem {
        Problem::error("limit", format!("{} is over the {} limit of {} MiB", quote(name), self.of, self.mebibytes))
    }

    /// Reads to the end; `None` if that is past the limit.
    pub fn take(self, reader: impl Read) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::with_capacity(8 * 1024);
        let length = reader.take(self.bytes() + 1).read_to_end(&mut bytes)?;
        Ok((length as u64 <= self.bytes()).then_some(bytes))
    }

    pub fn read(self, reader: impl Read, name: &str) -> Result<Vec<u8>> {
        self.take(reader).map_err(|error| unreadable(name, &error))?.ok_or_else(|| self.exceeded(name))
    }
}

pub fn unreadable(name: &str, error: &io::Error) -> Problem {
    if error.kind() != io::ErrorKind::NotFound {
        return Problem::error("unreadable", format!("cannot read {}: {error}", quote(name)));
    }
    let looks_like_host = name.contains('.')
        && !name.contains(['/', '\\'])
        && !name.ends_with(".txt")
        && !name.ends_with("ml")
        && !name.ends_with(".csv");
    let help = if looks_like_host {
        format!("to fetch a site, write `https://{name}`")
    } else {
        "check the path, and that the build has made the file".to_owned()
    };
    Problem::error("missing-file", format!("{} does not exist", quote(name))).help(help)
}

pub fn note_input(path: &Path) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
}

pub fn is_input(path: &Path) -> bool {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).iter().any(|input| is_same_file(path, input))
}

pub fn open(path: &Path) -> Result<File> {
    note_input(path);
    File::open(path).map_err(|error| unreadable(&name_of(path), &error))
}

pub fn read(path: &Path, limit: Limit) -> Result<Arc<Text>> {
    let name = name_of(path);
    let bytes = limit.read(open(path)?, &name)?;
    let in_checkout =
        path.canonicalize().ok().and_then(|real| Some(name_of(real.strip_prefix(repository_root(&real)?).ok()?)));
    Ok(Text::checked_out(&name, bytes, Some(in_checkout.unwrap_or_else(|| name_of(&tidy(path))))))
}

/// A path as messages and git spell it.
pub fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Resolves `.` and `..` without asking the file system.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            _ => tidy.push(component),
        }
    }
    tidy
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn repository_root(real: &Path) -> Option<&Path> {
    real.ancestors().find(|folder| folder.join(".git").exists())
}

/// The folder that a policy's paths must stay in: a policy may come from a stranger's pull request.
#[derive(Clone, Debug)]
pub struct Fence {
    root: PathBuf,
    is_repository: bool,
}

impl Fence {
    /// The repository around `folder`; else the working directory, or `folder` if it lies elsewhere.
    pub fn around(folder: &Path) -> Result<Self> {
        let real = |path: &Path| path.canonicalize().map_err(|error| unreadable(&name_of(path), &error));
        let (folder, working) = (real(folder)?, real(Path::new("."))?);
        Ok(match repository_root(&folder) {
            Some(root) => Self { root: root.to_owned(), is_repository: true },
            None => Self { root: if folder.starts_with(&working) { working } else { folder }, is_repository: false },
        })
    }

    pub fn repository(&self) -> Option<&Path> {
        self.is_repository.then_some(&self.root)
    }

    /// `path` from the root, with symbolic links inside the fence left as they are.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let absolute = tidy(&std::path::absolute(path).ok()?);
        let root =
            absolute.ancestors().filter(|folder| folder.canonicalize().is_ok_and(|real| real == self.root)).last()?;
        absolute.strip_prefix(root).ok().map(name_of)
    }

    /// Refuses a path that leads out of the fence or into `.git`, where CI keeps tokens.
    pub fn admit(&self, path: &Path) -> Result<()> {
        let name = name_of(path);
        let refusal = || {
            let fence = if self.is_repository { "the repository's files" } else { "the working directory" };
            Problem::error("outside", format!("{} is outside {fence}", quote(&name)))
                .help("a policy reads nothing else, also through a symbolic link; move the file, or give its real path to `--robots`")
        };
        let real = match path.canonicalize() {
            Ok(real) => real,
            Err(_) if self.relative(path).is_none() => return Err(refusal()),
            Err(error) => return Err(unreadable(&name, &error)),
        };
        let inside = real.strip_prefix(&self.root).map_err(|_| refusal())?;
        if inside.components().any(|part| part.as_os_str().eq_ignore_ascii_case(".git")) {
            return Err(refusal());
        }
        if !real.is_file() {
            return Err(Problem::error("unreadable", format!("{} is not a file", quote(&name))));
        }
        Ok(())
    }

    pub fn read(&self, path: &Path, limit: Limit) -> Result<Arc<Text>> {
        self.admit(path)?;
        read(path, limit)
    }
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
