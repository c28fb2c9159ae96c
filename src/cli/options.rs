//! Options that several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::crawler::{Selector, catalogue};
use crate::policy::{self, DEFAULT_FILES, POLICY_LIMIT, Target};
use crate::problem::{Problem, Result};
use crate::source::files::{self, Fence, folder_of};
use crate::source::web::Credentials;
use crate::source::{Site, Web};
use crate::text::Text;
use crate::words::{closest, list, quote};

#[derive(clap::Args)]
#[command(next_help_heading = "Fetching")]
pub struct Fetching {
    /// Send a header, only to origins on the command line; one a line in the variable
    #[arg(long, value_name = "'NAME: VALUE'", env = "ROBOTGATE_HEADERS", hide_env_values = true)]
    header: Vec<String>,
    /// Log in, only to origins on the command line
    #[arg(long, value_name = "USER:PASSWORD", env = "ROBOTGATE_BASIC_AUTH", hide_env_values = true)]
    basic_auth: Option<String>,
    /// Time for each fetch, retries included
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = duration)]
    timeout: Duration,
}

impl Fetching {
    /// `arguments` are those of the command line that may be addresses; only these get credentials.
    pub fn web<'a>(&self, arguments: impl IntoIterator<Item = &'a String>, site: Option<&Site>) -> Result<Web> {
        let addresses = arguments.into_iter().filter(|argument| argument.contains("://"));
        let sites: Vec<Site> = addresses.map(|address| Site::parse(address)).collect::<Result<_>>()?;
        Ok(Web::new(
            Credentials::new(&self.header, self.basic_auth.as_deref(), sites.iter().chain(site))?,
            self.timeout,
        ))
    }
}

const LONGEST_DURATION: Duration = Duration::from_secs(24 * 3600);

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let parsed = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text));
    parsed
        .ok()
        .filter(|duration| *duration <= LONGEST_DURATION)
        .ok_or_else(|| "write it like `30s` or `5m`, up to a day".to_owned())
}

pub fn bot(text: &str) -> Result<String, String> {
    Some(text.trim().to_owned()).filter(|token| !token.is_empty()).ok_or_else(|| "it names no crawler".to_owned())
}

/// A mistyped token reads the `*` group, and so gives an answer that looks right.
pub fn near_misses(bots: &[String]) -> impl Iterator<Item = Problem> + '_ {
    bots.iter().filter(|word| Selector::parse(word).unknown_token().is_some()).filter_map(|word| {
        let token = word.split('/').next().unwrap_or_default();
        let meant = catalogue().suggest(token).filter(|meant| token.len() > 5 || meant.eq_ignore_ascii_case(token))?;
        Some(
            Problem::warning("unknown-bot", format!("{} is not a known crawler", quote(word))).suggest(Some(meant), ""),
        )
    })
}

pub fn only_one_stdin<'a>(arguments: impl IntoIterator<Item = &'a String>) -> Result<()> {
    match arguments.into_iter().filter(|argument| *argument == "-").count() {
        0 | 1 => Ok(()),
        _ => Err(Problem::error("usage", "standard input can be read only once, and `-` is given twice")),
    }
}

#[derive(clap::Args)]
pub struct Policy {
    /// The policy file [default: robotgate.yml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub policy: Option<PathBuf>,
    /// Keep to this target of the policy
    #[arg(long, value_name = "NAME")]
    pub target: Vec<String>,
    /// Also demand a preset: production, staging, block-ai-training, block-ai, allow-ai-search
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub preset: Vec<String>,
}

pub struct Loaded {
    pub path: Option<PathBuf>,
    pub text: Option<Arc<Text>>,
    pub fence: Fence,
    pub targets: Vec<Target>,
}

impl Policy {
    pub fn path(&self) -> Option<PathBuf> {
        self.policy
            .clone()
            .or_else(|| DEFAULT_FILES.iter().map(PathBuf::from).find(|path| path.symlink_metadata().is_ok()))
    }

    pub fn load(&self, path: Option<PathBuf>) -> Result<Loaded> {
        path.as_deref().map(files::open).transpose()?;
        let fence = Fence::around(path.as_deref().map_or(Path::new("."), folder_of))?;
        let text = path.as_deref().map(|path| fence.read(path, POLICY_LIMIT)).transpose()?;
        let targets = policy::load(path.as_deref(), &self.preset, &|path| fence.read(path, POLICY_LIMIT))?;
        Ok(Loaded { path, text, fence, targets })
    }

    /// In the policy's order.
    pub fn select<'a>(&self, all: &'a [Target]) -> Result<Vec<&'a Target>> {
        let names = || all.iter().map(|target| target.name.as_str());
        if let Some(unknown) = self.target.iter().find(|name| !names().any(|known| known == *name)) {
            let problem = Problem::error("usage", format!("the policy has no target {}", quote(unknown)));
            return Err(problem.suggest(closest(unknown, names()), format!("it has {}", list(names().map(quote), 12))));
        }
        Ok(all.iter().filter(|target| self.target.is_empty() || self.target.contains(&target.name)).collect())
    }
}

pub fn needs_one_target(what: &str, targets: &[&Target]) -> Problem {
    let names = list(targets.iter().map(|target| quote(&target.name)), 12);
    Problem::error("usage", format!("{what} needs exactly one target, and {} are selected", targets.len()))
        .help(format!("pick one of {names} with `--target`"))
}
