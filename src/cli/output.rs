//! Sends a report to standard output and to files.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::outcome::{Command, Outcome, Report, Status};
use crate::problem::{Problem, Result};
use crate::proof::Depth;
use crate::report::{self, Format, Palette, diagnostic};
use crate::source::Web;
use crate::source::files::{folder_of, is_input, name_of};
use crate::source::web::Secrets;
use crate::words::quote;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Formats {
    /// What goes to standard output; csv is for test only
    #[arg(long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    pub format: Format,
    /// Also write a report to a file, such as junit=report.xml
    #[arg(long, value_name = "FORMAT=PATH", value_parser = report_file)]
    report: Vec<(Format, PathBuf)>,
}

fn report_file(text: &str) -> Result<(Format, PathBuf), String> {
    let (format, path) = text
        .split_once('=')
        .filter(|(_, path)| !matches!(*path, "" | "-"))
        .ok_or("write it like `junit=report.xml`; `--format` is for standard output")?;
    Ok((
        Format::from_str(format, true)
            .map_err(|_| "the formats are text, json, junit, markdown, sarif, github, html and csv")?,
        path.into(),
    ))
}

/// One format on its way to a file, or to standard output.
pub struct Sink {
    pub format: Format,
    pub palette: Palette,
    path: Option<PathBuf>,
    /// Made at the first write, after all input has been opened.
    file: Option<File>,
    /// Its reader has gone, which ends the writing quietly.
    pub is_closed: bool,
}

pub struct Output {
    command: Command,
    /// Standard output first.
    pub sinks: Vec<Sink>,
    pub secrets: Secrets,
}

impl Sink {
    fn stdout(format: Format) -> Self {
        Self { format, palette: Palette::of(&io::stdout()), path: None, file: None, is_closed: false }
    }

    fn try_write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match (&self.path, &mut self.file) {
            (None, _) => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            (_, Some(file)) => file.write_all(bytes),
            (Some(path), None) if is_input(path) => {
                Err(io::Error::other("a report would overwrite a file that this run reads"))
            }
            (Some(path), None) => {
                std::fs::create_dir_all(folder_of(path))?;
                self.file.insert(File::create(path)?).write_all(bytes)
            }
        }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = if self.is_closed { Ok(()) } else { self.try_write(bytes) };
        self.is_closed |= written.is_err();
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(unwritable(self.path.as_deref().unwrap_or(Path::new("<stdout>")), &error))
            }
            _ => Ok(()),
        }
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> Problem {
    Problem::error("output", format!("cannot write {}: {error}", quote(name_of(path))))
}

impl Output {
    pub fn new(command: Command, formats: &Formats) -> Result<Self> {
        let files = formats.report.iter().map(|(format, path)| Sink {
            palette: Palette::Plain,
            path: Some(path.clone()),
            ..Sink::stdout(*format)
        });
        let sinks: Vec<Sink> = [Sink::stdout(formats.format)].into_iter().chain(files).collect();
        if command != Command::Test && sinks.iter().any(|sink| sink.format == Format::Csv) {
            return Err(Problem::error("usage", "only `test` has the format `csv`"));
        }
        if let Some((_, (_, path))) = formats
            .report
            .iter()
            .enumerate()
            .find(|(position, (_, path))| formats.report[..*position].iter().any(|(_, other)| other == path))
        {
            return Err(Problem::error("usage", format!("two reports would be written to {}", quote(name_of(path)))));
        }
        Ok(Self { command, sinks, secrets: Secrets::default() })
    }

    pub fn is_detailed(&self) -> bool {
        self.sinks.iter().any(|sink| sink.format.is_detailed())
    }

    /// Only JSON lists every pair of rules.
    pub fn depth(&self) -> Depth {
        if self.sinks.iter().any(|sink| sink.format == Format::Json) { Depth::Every } else { Depth::Widest }
    }

    /// From here on, the credentials of `web` are hidden in all that is written.
    pub fn hide(&mut self, web: Web) -> Web {
        self.secrets = web.credentials().secrets().clone();
        self.secrets.add(&crate::github::token().unwrap_or_default());
        web
    }

    pub fn settle(&self, run: Result<Report>) -> Report {
        run.unwrap_or_else(|problem| Report::could_not_run(self.command, problem))
    }

    pub fn finish(mut self, run: Result<Report>) -> Result<Outcome> {
        Ok(self.deliver(&mut self.settle(run)))
    }

    /// Writes every format. Files go first, so that one which cannot be written is an error in all that follows.
    pub fn deliver(&mut self, report: &mut Report) -> Outcome {
        let is_log = matches!(self.sinks[0].format, Format::Text | Format::Github);
        for sink in self.sinks.iter_mut().rev() {
            if sink.path.is_none() && sink.format == Format::Text && report.count(Status::Error) == report.case_count()
            {
                warn(&report::render(report, Format::Text, Palette::of(&io::stderr()), &self.secrets));
                continue;
            }
            let text = report::render(report, sink.format, sink.palette, &self.secrets);
            if let Err(problem) = sink.write(text.as_bytes()) {
                if sink.path.is_none() && is_log {
                    complain(&problem, &self.secrets);
                }
                report.targets[0].error("the reports are written", problem);
            }
        }
        for problem in report.targets.iter().flat_map(|target| &target.errors).filter(|_| !is_log) {
            complain(problem, &self.secrets);
        }
        report.outcome()
    }
}

pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    Sink::stdout(Format::Text).write(text.as_ref())
}

pub fn warn(text: &str) {
    // There is nowhere left to report a failure.
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn complain(problem: &Problem, secrets: &Secrets) -> Outcome {
    warn(&secrets.mask(diagnostic(problem, Palette::of(&io::stderr()))));
    Outcome::Error
}
