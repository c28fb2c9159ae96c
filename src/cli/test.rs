//! `robotgate test`.

use super::options::{self, Fetching};
use super::output::{self, Formats, Output};
use crate::bulk::{Bulk, Judged, Tally};
use crate::compare::ai_crawlers;
use crate::crawler::{Selector, View};
use crate::matrix::{DEFAULT_BOTS, Matrix};
use crate::outcome::{Case, Command, Outcome, Report, Status, Target};
use crate::parallel;
use crate::problem::{Problem, Result};
use crate::report::Format;
use crate::report::rows::{self, Rows};
use crate::robots::Dialect;
use crate::robots::request::Request;
use crate::source::list::{BATCH_BYTES, Batch, List, Location};
use crate::source::{Source, files};
use crate::words::count;

#[derive(clap::Args)]
pub struct Args {
    /// The robots.txt
    source: String,
    /// Paths or absolute URLs [default: read from standard input, if that is no terminal]
    url: Vec<String>,
    /// Also judge the URLs of this list, CSV export or sitemap: a path, a URL or -
    #[arg(long, value_name = "FILE")]
    urls: Option<String>,
    /// Any token, a category, `ai` or `everyone` [default: Googlebot, bingbot, GPTBot, ClaudeBot, *]
    #[arg(long, value_name = "BOT", value_delimiter = ',', value_parser = options::bot)]
    bot: Vec<String>,
    /// Read the file in this dialect, not in each crawler's own
    #[arg(long, ignore_case = true)]
    dialect: Option<Dialect>,
    #[command(flatten)]
    formats: Formats,
    #[command(flatten)]
    fetching: Fetching,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut output = Output::new(Command::Test, &args.formats)?;
    let mut stream = Stream { output: &mut output, has_started: false, has_rows: false };
    let run = judge(args, &mut stream);
    stream.start()?;
    if output.sinks[0].is_closed && output.sinks.len() == 1 {
        return Ok(output.settle(run).outcome());
    }
    output.finish(run)
}

/// The sinks whose format streams.
struct Stream<'a> {
    output: &'a mut Output,
    has_started: bool,
    has_rows: bool,
}

impl Stream<'_> {
    fn start(&mut self) -> Result<()> {
        let has_started = std::mem::replace(&mut self.has_started, true);
        let mut sinks = self.output.sinks.iter_mut().filter(|_| !has_started);
        sinks.try_for_each(|sink| rows::start(sink.format).map_or(Ok(()), |start| sink.write(start.as_bytes())))
    }

    fn write(&mut self, texts: Vec<String>) -> Result<()> {
        self.start()?;
        let is_first = !self.has_rows;
        for (sink, text) in self.output.sinks.iter_mut().filter(|sink| rows::start(sink.format).is_some()).zip(texts) {
            let text = self.output.secrets.mask(text);
            self.has_rows |= !text.is_empty();
            sink.write(text.strip_prefix(',').filter(|_| is_first).unwrap_or(&text).as_bytes())?;
        }
        Ok(())
    }

    fn is_closed(&self) -> bool {
        self.output.sinks.iter().all(|sink| sink.is_closed)
    }
}

fn list_location(args: &Args) -> Result<Option<Location>> {
    let is_piped = !std::io::IsTerminal::is_terminal(&std::io::stdin()) && args.source != "-";
    match &args.urls {
        Some(list) => Location::parse(list).map(Some),
        None if args.url == ["-"] || (args.url.is_empty() && is_piped) => Ok(Some(Location::Stdin)),
        None if args.url.is_empty() => {
            Err(Problem::error("usage", "there is no URL to judge").help("give paths or URLs, or `--urls FILE`"))
        }
        None => Ok(None),
    }
}

fn judge(args: &Args, stream: &mut Stream<'_>) -> Result<Report> {
    options::only_one_stdin([&args.source].into_iter().chain(&args.urls).chain(&args.url))?;
    let web = stream.output.hide(args.fetching.web([&args.source].into_iter().chain(&args.urls), None)?);
    let location = list_location(args)?;
    // Rows can be written before the list is opened.
    if let Some(Location::Path(path)) = &location {
        files::note_input(path);
    }
    let given = Batch::of(args.url.iter().map(String::as_str).filter(|_| args.url != ["-"] || args.urls.is_some()))?;
    let mut target = Target::named("test");
    let document = target.judge(Source::parse(&args.source)?.load(&web)?);
    target.warn_of_wrong_kind(&document);
    target.warnings.extend(options::near_misses(&args.bot));

    let files = [&document.robots];
    let mut crawlers =
        if args.bot.is_empty() { Selector::expand(&DEFAULT_BOTS, &files) } else { Selector::expand(&args.bot, &files) };
    crawlers.iter_mut().for_each(|crawler| crawler.dialect = args.dialect.unwrap_or(crawler.dialect));
    let views: Vec<View<'_>> = crawlers.iter().map(|crawler| View::new(&document.robots, crawler)).collect();
    let streamed = stream.output.sinks.iter().filter(|sink| rows::start(sink.format).is_some());
    let formats: Vec<Rows<'_>> = streamed.map(|sink| Rows::new(sink.format, sink.palette, &views)).collect();
    let bulk = Bulk::new(&views, &formats, formats.len() < stream.output.sinks.len());

    // A batch's rows are held in memory, and a trace is far longer than its URL.
    let weight =
        views.len() * formats.iter().map(|format| if format.shows_beaten_rules() { 2 } else { 1 }).sum::<usize>();
    let shows_progress = !std::io::IsTerminal::is_terminal(&std::io::stdout());
    let mut list = location.as_ref().map(|location| {
        List::new(location, (&web).into(), (BATCH_BYTES / weight.max(1)).max(64)).with_progress(shows_progress)
    });
    let batches = (given.bytes() > 0).then_some(Ok(given)).into_iter().chain(list.iter_mut().flatten());
    let mut matrix = stream.output.is_detailed().then(|| Matrix::new(&views));
    let mut tally = Tally::default();
    let consume = |judged: Result<(Judged, Batch)>| {
        let (judged, batch) = judged?;
        tally.absorb(judged.tally);
        stream.write(judged.texts)?;
        if let Some(matrix) = &mut matrix {
            batch
                .rows()
                .flatten()
                .for_each(|row| matrix.add(&views, &row.url, &Request::new(row.path()), Matrix::CELLS_FOR_PEOPLE));
        }
        // With no reader left, only the exit code is still of use, and a pipe may never end.
        match judged.error {
            None if stream.is_closed() && tally.has_blocked() => Err(None),
            None if stream.is_closed() && location == Some(Location::Stdin) => {
                Err(Some(Problem::error("output", "the output was closed")))
            }
            None => Ok(()),
            error => Err(error),
        }
    };
    let ended = parallel::in_order(batches, 0, |batch| batch.map(|batch| (bulk.judge(&batch), batch)), consume);

    for (view, blocked, problems) in bulk.blocks(&tally).filter(|_| tally.urls > 0) {
        let name = format!("{} may crawl every URL", view.crawler.token());
        match blocked {
            1.. if problems.is_empty() => {
                target.cases.push(Case::with_status(name, Status::Fail, format!("{} blocked", count(blocked, "URL"))))
            }
            _ => target.case(name, problems),
        }
    }
    if let Err(Some(problem)) = ended {
        target.error("the URLs are read", problem);
    }
    target
        .warnings
        .extend(list.into_iter().flat_map(|list| list.warnings).chain(tally.origins.warning(document.site())));
    if matches!(stream.output.sinks[0].format, Format::Csv | Format::Json) {
        for warning in &target.warnings {
            output::complain(warning, &stream.output.secrets);
        }
    }
    target.ai = if matrix.is_some() { ai_crawlers(None, &document.robots) } else { Vec::new() };
    target.matrix = matrix;
    Ok(Report { totals: Some(bulk.totals(&tally)), ..Report::new(Command::Test, vec![target]) })
}
