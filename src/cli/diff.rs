//! `robotgate diff`.

use super::options::{self, Fetching};
use super::output::{Formats, Output};
use crate::compare::{Comparison, ai_crawlers, cohorts};
use crate::crawler::{Selector, universe};
use crate::outcome::{Case, Command, Outcome, Report, Status, Target};
use crate::problem::{Problem, Result};
use crate::proof::Budget;
use crate::source::Source;
use crate::source::list::{BATCH_BYTES, List, Location};
use crate::words::{count, crawlers, quote};

#[derive(clap::Args)]
pub struct Args {
    /// The SOURCE before the change
    old: String,
    /// The SOURCE after it
    new: String,
    /// Keep to these crawlers: a token, a category, `ai` or `everyone` [default: all]
    #[arg(long, value_name = "BOT", value_delimiter = ',', value_parser = options::bot)]
    bot: Vec<String>,
    /// Count the URLs of this list, CSV export or sitemap that each change hits
    #[arg(long, value_name = "FILE")]
    urls: Option<String>,
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    fetching: Fetching,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut output = Output::new(Command::Diff, &args.formats)?;
    let run = compare(args, &mut output);
    output.finish(run)
}

fn compare(args: &Args, output: &mut Output) -> Result<Report> {
    let inputs = || [&args.old, &args.new].into_iter().chain(&args.urls);
    options::only_one_stdin(inputs())?;
    let web = output.hide(args.fetching.web(inputs(), None)?);
    let mut target = Target::named("diff");
    let (old, new) = (Source::parse(&args.old)?, Source::parse(&args.new)?);
    if let Some((old, _)) =
        old.site().zip(new.site()).filter(|(old, new)| old == new && old.stray_path() != new.stray_path())
    {
        let message = format!("both sides stand for {}", quote(format!("{}/robots.txt", old.origin())));
        return Err(
            Problem::error("usage", message).help("crawlers read no other path: save that file, and give the copy")
        );
    }
    let (old, new) = (target.judge(old.load(&web)?), target.judge(new.load(&web)?));
    target.warn_of_wrong_kind(&old);
    target.warn_of_wrong_kind(&new);
    target.warnings.extend(options::near_misses(&args.bot));

    let files = [&old.robots, &new.robots];
    let chosen = if args.bot.is_empty() { universe(&files) } else { Selector::expand(&args.bot, &files) };
    let location = args.urls.as_deref().map(Location::parse).transpose()?;
    let mut urls = location.map(|location| List::new(&location, (&web).into(), BATCH_BYTES).with_progress(true));
    let comparison = Comparison::new(
        &old,
        &new,
        &cohorts(&old.robots, &new.robots, &chosen, &Budget::default())?,
        output.depth(),
        urls.as_mut(),
    )?;
    target.warnings.extend(urls.into_iter().flat_map(|urls| urls.warnings));
    target.cases.push(match comparison.summaries.len() {
        0 => Case::new("no verdict changes", Vec::new()),
        changes => Case::with_status("no verdict changes", Status::Fail, count(changes, "verdict change")),
    });
    target.comparison = Some(comparison);
    if output.is_detailed() {
        target.ai = ai_crawlers(Some(&old.robots), &new.robots);
    }
    let scope = (!args.bot.is_empty()).then(|| crawlers(chosen.iter().map(|crawler| crawler.token())));
    Ok(Report { scope, ..Report::new(Command::Diff, vec![target]) })
}
