//! `robotgate check`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::{self, Fetching, Policy};
use super::output::{self, Formats, Output};
use crate::crawler::Selector;
use crate::gate::Gate;
use crate::gate::base::Base;
use crate::github;
use crate::outcome::{Command, Outcome, Report};
use crate::problem::{Problem, Result, Severity};
use crate::report::{self, Format, Palette};
use crate::source::files::{Fence, name_of};
use crate::source::{Site, Source};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    policy: Policy,
    /// Judge this file in place of the target's `robots`
    #[arg(long, value_name = "SOURCE")]
    robots: Option<String>,
    /// Fetch each target's `site`, and judge its `pages` too
    #[arg(long)]
    live: bool,
    /// Fetch this preview in place of the target's `site`
    #[arg(long, value_name = "URL")]
    site: Option<String>,
    /// Guard against regressions since a git revision, a SOURCE, `live` or `auto`
    #[arg(long, value_name = "BASE")]
    base: Option<String>,
    /// Poll until the live file is the target's `robots` file, then judge it
    #[arg(long, value_name = "DURATION", value_parser = options::duration)]
    wait: Option<Duration>,
    /// Fetch again with this crawler's User-Agent, and compare; implies --live
    #[arg(long, value_name = "BOT", value_delimiter = ',', value_parser = options::bot)]
    fetch_as: Vec<String>,
    #[command(flatten)]
    formats: Formats,
    /// Show lint notes too
    #[arg(long)]
    notes: bool,
    /// Keep one comment on the pull request up to date, using GITHUB_TOKEN
    #[arg(long)]
    comment: bool,
    /// Also write GitHub's annotations, step summary and step outputs
    #[arg(long)]
    github_step: bool,
    #[command(flatten)]
    fetching: Fetching,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut output = Output::new(Command::Check, &args.formats)?;
    let run = judge(args, &mut output);
    let mut report = output.settle(run);
    let outcome = output.deliver(&mut report);
    let markdown = || report::render(&report, Format::Markdown, Palette::Plain, &output.secrets);
    if args.comment
        && let Err(problem) = github::comment::post(&comment_key(args), &markdown(), report.has_news())
    {
        output::complain(&problem, &output.secrets);
    }
    if args.github_step {
        // A runner reads commands from both streams, and standard output may be a document.
        if args.formats.format != Format::Github {
            output::warn(&output.secrets.mask(report::annotations(&report)));
        }
        github::step::record(&report, &markdown())?;
    }
    Ok(outcome)
}

/// Steps that check different things keep different comments. A preview's address changes with each push.
fn comment_key(args: &Args) -> String {
    let from_root = |path: PathBuf| {
        Fence::around(Path::new(".")).ok().and_then(|fence| fence.relative(&path)).unwrap_or_else(|| name_of(&path))
    };
    let robots = args.robots.clone().filter(|source| !source.contains("://"));
    let is_live = args.live || args.site.is_some() || args.wait.is_some();
    let parts = [
        args.policy.path().map(from_root),
        Some(args.policy.target.join(",")),
        Some(args.policy.preset.join(",")),
        robots,
        Some(is_live.to_string()),
    ];
    parts.map(Option::unwrap_or_default).join("\n")
}

fn judge(args: &Args, output: &mut Output) -> Result<Report> {
    options::only_one_stdin(args.robots.iter().chain(&args.base))?;
    let site = args.site.as_deref().map(Site::parse).transpose()?;
    let web = output.hide(args.fetching.web(args.robots.iter().chain(&args.base), site.as_ref())?);
    let robots = args.robots.as_deref().map(Source::parse).transpose()?;
    let base = args.base.as_deref().map(|base| Base::parse(base, github::event::change)).transpose()?;

    if robots.is_some()
        && args.wait.is_none()
        && (args.live
            || site.is_some()
            || (!args.fetch_as.is_empty() && robots.as_ref().and_then(Source::site).is_none()))
    {
        let problem =
            Problem::error("usage", "a live check judges what the site serves, so `--robots` would go unjudged");
        return Err(problem.help("give one of the two, or add `--wait` to require that the site serves this file"));
    }

    let policy = args.policy.load(args.policy.path())?;
    if policy.path.is_none() && robots.is_none() && site.is_none() {
        let help =
            "write one with `robotgate init`, or give a source and a preset: `--robots robots.txt --preset production`";
        return Err(Problem::error("missing-file", "there is no `robotgate.yml` in this folder").help(help));
    }
    let targets = args.policy.select(&policy.targets)?;
    if targets.len() > 1 && (robots.is_some() || site.is_some()) {
        return Err(options::needs_one_target(if site.is_some() { "`--site`" } else { "`--robots`" }, &targets));
    }
    let gate = Gate {
        policy: policy.path.as_deref(),
        presets: &args.policy.preset,
        robots: robots.as_ref(),
        site: site.as_ref(),
        live: args.live,
        base: base.as_ref(),
        wait: args.wait,
        fetch_as: &Selector::expand(&args.fetch_as, &[]),
        in_detail: output.is_detailed() || args.comment || args.github_step,
        depth: output.depth(),
        ..Gate::new(&policy.fence, &web)
    };
    let mut report = Report::new(Command::Check, gate.run(&targets, &policy.targets)?);
    report.targets[0].warnings.extend(options::near_misses(&args.fetch_as));
    Ok(Report {
        policy: policy.text.clone(),
        lowest_shown: if args.notes { Severity::Note } else { Severity::Warning },
        ..report
    })
}
