//! The command line: one file for each command, and wiring only.

mod bots;
mod check;
mod diff;
mod fix;
mod init;
mod lint;
mod options;
mod output;
mod page;
mod serve;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::outcome::Outcome;
use crate::problem::Result;
use crate::source::web::Secrets;

/// A policy gate for robots.txt that proves its answer for every URL
#[derive(Parser)]
#[command(name = "robotgate", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
A SOURCE is a path, - for standard input, REV:PATH as git spells it, or an http(s):// URL.

Exit codes: 0 it holds, 1 it does not, 2 could not run or could not verify.";

#[derive(Subcommand)]
enum Command {
    /// Judge robots.txt against the policy in robotgate.yml
    Check(check::Args),
    /// Show every verdict that changes between two files
    Diff(diff::Args),
    /// Show the verdict for each URL and crawler, and why
    Test(test::Args),
    /// Find lines that do not do what they say
    Lint(lint::Args),
    /// Judge a page, what it loads, and its noindex
    Page(page::Args),
    /// Write a policy that pins what robots.txt does today
    Init(init::Args),
    /// Mend findings and meet the policy with the smallest edit
    Fix(fix::Args),
    /// List and search the known crawlers
    Bots(bots::Args),
    /// Edit and test a file in the browser
    Serve(serve::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn run() -> ExitCode {
    let outcome = match Cli::try_parse() {
        Ok(cli) => dispatch(cli.command),
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) => usage(&error),
    };
    ExitCode::from(outcome.unwrap_or_else(|problem| output::complain(&problem, &Secrets::default())) as u8)
}

fn dispatch(command: Command) -> Result<Outcome> {
    match command {
        Command::Check(args) => check::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Lint(args) => lint::run(&args),
        Command::Page(args) => page::run(&args),
        Command::Init(args) => init::run(&args),
        Command::Fix(args) => fix::run(&args),
        Command::Bots(args) => bots::run(&args),
        Command::Serve(args) => serve::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "robotgate", &mut script);
            output::print(&script).map(|()| Outcome::Pass)
        }
    }
}

/// A header typed without quotes falls apart, and clap would repeat its value as a stray argument.
fn usage(error: &clap::Error) -> Result<Outcome> {
    let mut secrets = Secrets::default();
    let mut in_secret = false;
    for argument in std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()) {
        if argument.starts_with("--") {
            in_secret = ["--header", "--basic-auth"].iter().any(|flag| argument.starts_with(flag));
        } else if in_secret {
            secrets.add(&argument);
        }
    }
    let message: String =
        secrets.mask(error.to_string()).lines().map(|line| crate::report::escape::line(line) + "\n").collect();
    output::warn(&message);
    Ok(Outcome::Error)
}
