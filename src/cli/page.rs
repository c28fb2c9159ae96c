//! `robotgate page`.

use super::options::{self, Fetching};
use super::output::{Formats, Output};
use crate::crawler::Selector;
use crate::outcome::{Command, Outcome, Report, Target};
use crate::page::judge_page;
use crate::problem::Result;
use crate::source::{Site, Source};

#[derive(clap::Args)]
pub struct Args {
    /// The page to fetch
    url: String,
    /// Judge by this file in place of the site's own
    #[arg(long, value_name = "SOURCE")]
    robots: Option<String>,
    /// Any token, or a category
    #[arg(long, value_name = "BOT", default_value = "Googlebot", value_delimiter = ',', value_parser = options::bot)]
    bot: Vec<String>,
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    fetching: Fetching,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut output = Output::new(Command::Page, &args.formats)?;
    let run = inspect(args, &mut output);
    output.finish(run)
}

fn inspect(args: &Args, output: &mut Output) -> Result<Report> {
    let site = Site::parse(&args.url)?;
    let web = output.hide(args.fetching.web(&args.robots, Some(&site))?);
    let given = args.robots.as_deref().map(|source| Source::parse(source)?.load(&web)).transpose()?;
    let mut target = Target::named("page");
    target.warnings.extend(options::near_misses(&args.bot));
    let totals = judge_page(&web, &site, given, &Selector::expand(&args.bot, &[]), &mut target)?;
    Ok(Report { totals: Some(totals), ..Report::new(Command::Page, vec![target]) })
}
