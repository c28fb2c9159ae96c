//! `robotgate fix`.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::options::{self, Fetching, Loaded, Policy};
use super::output::{self, unwritable};
use crate::compare::Comparison;
use crate::fix::repair;
use crate::gate::Gate;
use crate::outcome::Outcome;
use crate::policy::Target;
use crate::problem::{Problem, Result, Severity};
use crate::proof::Depth;
use crate::report::{Palette, diagnostic, escape, text};
use crate::source::files::{folder_of, is_same_file};
use crate::source::{Document, ROBOTS_LIMIT, Source, Web};
use crate::words::{count, quote};

#[derive(clap::Args)]
pub struct Args {
    /// The file to mend [default: the policy's `robots`]
    source: Option<String>,
    #[command(flatten)]
    policy: Policy,
    /// Replace the file
    #[arg(long)]
    write: bool,
    /// Print the mended file, and the explanation to standard error
    #[arg(long, conflicts_with = "write")]
    print: bool,
    #[command(flatten)]
    fetching: Fetching,
}

fn is_file_of(target: &Target, path: &Path) -> bool {
    target.robots.as_ref().is_some_and(|own| is_same_file(&own.value, path))
}

/// A policy that merely lies in the folder says nothing of a file that it does not name.
fn choose(args: &Args, source: Option<&Source>) -> Result<(Loaded, Target)> {
    let policy = args.policy.load(args.policy.path())?;
    let mut targets = args.policy.select(&policy.targets)?;
    let is_own = |target: &&Target| matches!(source, Some(Source::Path(path)) if is_file_of(target, path));
    if targets.iter().any(is_own) {
        targets.retain(is_own);
    } else if source.is_some() && args.policy.policy.is_none() && args.policy.target.is_empty() {
        let bare = args.policy.load(None)?;
        let target = bare.targets[0].clone();
        return Ok((bare, target));
    }
    let [target] = targets[..] else { return Err(options::needs_one_target("`fix`", &targets)) };
    let target = target.clone();
    Ok((policy, target))
}

pub fn run(args: &Args) -> Result<Outcome> {
    let web = args.fetching.web(&args.source, None)?;
    Ok(mend(args, &web).unwrap_or_else(|problem| output::complain(&problem, web.credentials().secrets())))
}

fn mend(args: &Args, web: &Web) -> Result<Outcome> {
    let source = args.source.as_deref().map(Source::parse).transpose()?;
    let (policy, target) = choose(args, source.as_ref())?;
    let (path, old) = match (&source, &target.robots) {
        (Some(Source::Path(path)), _) => (Some(path), Source::Path(path.clone()).load(web)?),
        (Some(source), _) => (None, source.load(web)?),
        (None, Some(path)) => (Some(&path.value), Document::new(policy.fence.read(&path.value, ROBOTS_LIMIT)?)?),
        (None, None) => {
            return Err(Problem::error("usage", "there is no file to mend")
                .help("give a SOURCE, or add `robots:` to the policy"));
        }
    };
    if args.write && path.is_none() {
        return Err(Problem::error("usage", "`--write` needs a path").help("use `--print` for any other source"));
    }
    let repair = repair(&old.robots, target.site.as_ref().map(|site| &site.value).or(old.site()), &target.demands)?;
    let (old, new) = (Arc::new(old), Arc::new(Document { robots: repair.robots, exists: true, fetched: None }));
    let (is_changed, comparison) =
        (old.robots.bytes() != new.robots.bytes(), Comparison::for_all(&old, &new, Depth::Widest)?);
    let rest = Gate::new(&policy.fence, web).try_out(&target, &new);

    let palette = if args.print { Palette::of(&std::io::stderr()) } else { Palette::of(&std::io::stdout()) };
    let steps = repair.done.iter().map(|step| format!("- {}\n", escape::inline(step)));
    let mut parts = if is_changed { vec![steps.collect(), text::comparison(&comparison, palette)] } else { Vec::new() };
    let unmended = rest.messages(Severity::Warning);
    parts.extend(
        (!unmended.is_empty()).then(|| format!("{} that `fix` cannot mend:\n", count(unmended.len(), "message"))),
    );
    parts.extend(unmended.iter().take(text::MOST_MESSAGES).map(|problem| diagnostic(problem, palette)));
    parts.push(match path.filter(|_| args.write && is_changed) {
        Some(path) => {
            replace(path, new.robots.bytes()).map(|()| format!("Wrote {}\n", escape::inline(&quote(old.name()))))?
        }
        None if is_changed && path.is_some() && !args.print => {
            "Nothing was written: add `--write` to apply this\n".to_owned()
        }
        None if is_changed => "Nothing was written\n".to_owned(),
        None => "Nothing to change\n".to_owned(),
    });
    let explanation = web.credentials().secrets().mask(parts.join("\n"));
    if args.print {
        output::warn(&explanation);
    }
    output::print(if args.print { new.robots.bytes() } else { explanation.as_bytes() })?;
    Ok(rest.outcome())
}

/// Atomic, through a symbolic link, and with the permissions that the file had.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || {
        let real = path.canonicalize()?;
        let mut file = tempfile::NamedTempFile::new_in(folder_of(&real))?;
        file.write_all(bytes)?;
        file.as_file().set_permissions(real.metadata()?.permissions())?;
        file.as_file().sync_all()?;
        file.persist(real).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| unwritable(path, &error))
}
