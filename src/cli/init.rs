//! `robotgate init`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::Fetching;
use super::output::{self, unwritable};
use crate::fix::repair;
use crate::gate::Gate;
use crate::lint;
use crate::outcome::Outcome;
use crate::policy::{self, DEFAULT_FILES, Demands};
use crate::problem::{Problem, Result, Severity};
use crate::report::{Palette, diagnostic, escape};
use crate::source::files::{Fence, folder_of, name_of};
use crate::source::{Document, ROBOTS_LIMIT, Site, Source, Web};
use crate::starter::{self, WORKFLOW_PATH};
use crate::text::Text;
use crate::words::{list, quote};

#[derive(clap::Args)]
pub struct Args {
    /// The path of robots.txt, or the site's URL [default: found in the usual places]
    source: Option<String>,
    /// The site's address, for live checks
    #[arg(long, value_name = "URL")]
    site: Option<String>,
    /// Demand a preset, whether or not today's file meets it
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    preset: Vec<String>,
    /// Also write a workflow that checks pull requests
    #[arg(long)]
    github: bool,
    #[command(flatten)]
    fetching: Fetching,
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn refusal(path: &Path) -> Problem {
    Problem::error("exists", format!("{} already exists", quote(name_of(path))))
        .help("`init` overwrites nothing: edit the file, or move it away")
}

pub fn run(args: &Args) -> Result<Outcome> {
    let fence = Fence::around(Path::new("."))?;
    let existing = DEFAULT_FILES.iter().map(Path::new).find(|path| exists(path));
    let policy_path = existing.unwrap_or(Path::new(DEFAULT_FILES[0]));
    let from_root = fence.relative(policy_path).unwrap_or_else(|| name_of(policy_path));
    let workflow_path: PathBuf = from_root.matches('/').map(|_| "..").chain([WORKFLOW_PATH]).collect();
    let mut said = String::new();
    match existing {
        _ if args.github && exists(&workflow_path) => return Err(refusal(&workflow_path)),
        Some(path) if !args.github || args.source.is_some() || args.site.is_some() || !args.preset.is_empty() => {
            return Err(refusal(path));
        }
        Some(path) => said += &format!("Kept {}.\n", quote(name_of(path))),
        None => {
            let web = args.fetching.web(&args.source, None)?;
            match write_policy(args, &fence, &web, policy_path) {
                Ok(written) => said += &web.credentials().secrets().mask(written),
                Err(problem) => return Ok(output::complain(&problem, web.credentials().secrets())),
            }
        }
    }
    if args.github {
        create(&workflow_path, &starter::workflow(&from_root)?)?;
        said +=
            &format!("Wrote {}. Put the action's owner in place of `OWNER` there.\n", quote(name_of(&workflow_path)));
    }
    output::print(said).map(|()| Outcome::Pass)
}

fn write_policy(args: &Args, fence: &Fence, web: &Web, path: &Path) -> Result<String> {
    let mut found = if args.source.is_none() { starter::find_robots()? } else { Vec::new() }.into_iter();
    let source = Source::parse(&args.source.clone().or_else(|| found.next()).unwrap_or_default())?;
    let site = args.site.as_deref().map(Site::parse).transpose()?;
    let (robots, document) = match &source {
        Source::Path(path) => (Some(path), Document::new(fence.read(path, ROBOTS_LIMIT)?)?),
        Source::Site(_) => (None, source.load(web)?),
        _ => return Err(Problem::error("usage", "a policy names a path or a site, and no other source")),
    };
    let here = std::env::current_dir().unwrap_or_default();
    let robots = robots.map(|path| name_of(path.strip_prefix(&here).unwrap_or(path)));
    let site = site.as_ref().or(source.site());
    // Pinning what a typo does would make `fix` keep it.
    let findings = lint::run(&document.robots, site, &lint::Levels::new());
    let mended = findings
        .iter()
        .any(|finding| finding.problem.severity == Severity::Error && !finding.mends.is_empty())
        .then(|| repair(&document.robots, site, &Demands::default()))
        .transpose()?;
    let meant = mended.as_ref().map_or(&document.robots, |mended| &mended.robots);
    let yaml = starter::policy(meant, robots.as_deref(), site, &args.preset)?;
    let targets = policy::load(Some(path), &[], &|_| Ok(Text::new(name_of(path), yaml.as_str())))?;
    let today = Gate::new(fence, web).try_out(&targets[0], &Arc::new(document));
    create(path, &yaml)?;

    let faults = today.messages(Severity::Error).into_iter().filter(|problem| problem.severity == Severity::Error);
    let mut said: String =
        faults.take(5).map(|problem| diagnostic(problem, Palette::of(&std::io::stdout())) + "\n").collect();
    said += &escape::inline(&format!("Wrote {} for {}. ", quote(name_of(path)), quote(source.name())));
    said += match today.outcome() {
        Outcome::Pass => "`robotgate check` passes today.\n",
        _ if mended.is_some() => "`robotgate check` fails today, as shown above: start with `robotgate fix`.\n",
        _ => "`robotgate check` fails until what is shown above is mended.\n",
    };
    if found.len() > 0 {
        said +=
            &format!("Also found {}: change `robots:` if that is the one that is served.\n", list(found.map(quote), 4));
    }
    Ok(said)
}

fn create(path: &Path, text: &str) -> Result<()> {
    let file = std::fs::create_dir_all(folder_of(path)).and_then(|()| std::fs::File::create_new(path));
    file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| unwritable(path, &error))
}
