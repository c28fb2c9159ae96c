//! `robotgate lint`.

use super::options::{self, Fetching};
use super::output::{self, Formats, Output};
use crate::compare::ai_crawlers;
use crate::lint::{self, LINTS, Levels};
use crate::outcome::{Command, Outcome, Report, Target};
use crate::parallel;
use crate::problem::{Problem, Result, Severity};
use crate::report::{Format, to_json};
use crate::source::{Source, Web};
use crate::words::quote;

/// Fewer files are linted sooner than threads are started.
const FEWEST_FOR_THREADS: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// The files to lint
    #[arg(value_name = "SOURCE", required_unless_present = "list")]
    sources: Vec<String>,
    /// The mildest finding that fails
    #[arg(long, value_name = "LEVEL", default_value = "error", ignore_case = true)]
    fail_on: Severity,
    /// Show notes too
    #[arg(long)]
    notes: bool,
    /// List the codes, as text, JSON or Markdown
    #[arg(long, conflicts_with = "sources")]
    list: bool,
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    fetching: Fetching,
}

pub fn run(args: &Args) -> Result<Outcome> {
    if args.list {
        return output::print(listing(args.formats.format)).map(|()| Outcome::Pass);
    }
    let mut output = Output::new(Command::Lint, &args.formats)?;
    let run = lint_all(args, &mut output);
    output.finish(run)
}

fn listing(format: Format) -> String {
    match format {
        Format::Markdown => lint::manual(),
        Format::Json => to_json(&serde_json::json!({ "version": 1, "lints": LINTS })) + "\n",
        _ => {
            LINTS.iter().map(|lint| format!("{:22} {:8} {}\n", lint.code, lint.severity.name(), lint.summary)).collect()
        }
    }
}

fn lint_all(args: &Args, output: &mut Output) -> Result<Report> {
    options::only_one_stdin(&args.sources)?;
    let web = output.hide(args.fetching.web(&args.sources, None)?);
    let sources: Vec<Source> = args.sources.iter().map(|source| Source::parse(source)).collect::<Result<_>>()?;
    let in_detail = output.is_detailed();
    let targets = parallel::map(&sources, usize::from(sources.len() < FEWEST_FOR_THREADS), |source| {
        let mut target = Target::named(source.name());
        if let Err(problem) = lint_one(source, &web, args.fail_on, in_detail, &mut target) {
            target.error("robots.txt is read", problem);
        }
        target
    });
    let lowest_shown = if args.notes { Severity::Note } else { args.fail_on.min(Severity::Warning) };
    Ok(Report { lowest_shown, ..Report::new(Command::Lint, targets) })
}

fn lint_one(source: &Source, web: &Web, fail_on: Severity, in_detail: bool, target: &mut Target) -> Result<()> {
    let document = target.judge(source.load(web)?);
    if !document.exists {
        return Err(Problem::error("missing-file", format!("there is no file at {} to lint", quote(document.name()))));
    }
    target.lint(
        lint::run(&document.robots, document.site(), &Levels::new()).into_iter().map(|finding| finding.problem),
        fail_on,
    );
    if in_detail {
        target.ai = ai_crawlers(None, &document.robots);
    }
    Ok(())
}
