//! Resolves `extends` and `targets`, and checks what needs the whole policy in view.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layer::{self, Layer};
use super::yaml::{self, Node, invalid};
use super::{Demands, PRESETS, Placed, Target};
use crate::crawler::catalogue;
use crate::problem::{Problem, Result};
use crate::source::Site;
use crate::source::files::{Limit, folder_of, name_of, tidy};
use crate::text::Text;
use crate::words::{closest, list, quote};

pub const POLICY_LIMIT: Limit = Limit { mebibytes: 4, of: "policy size" };
const MAX_EXTENDS_DEPTH: usize = 16;
const MAX_EXTENDED_FILES: usize = 256;
const MAX_TARGETS: usize = 10_000;
const FORMAT_VERSION: &str = "1";

/// Reads a policy file, from the working tree or from a revision.
pub type Reader<'a> = &'a dyn Fn(&Path) -> Result<Arc<Text>>;

/// The targets of the policy at `path`, or of an empty one, each also extending `presets`.
pub fn load(path: Option<&Path>, presets: &[String], read: Reader<'_>) -> Result<Vec<Target>> {
    let (top, named) = match path {
        Some(path) => parse(&*read(path)?, folder_of(path))?,
        None => Default::default(),
    };
    let layers = if named.is_empty() { vec![("default".to_owned(), Layer::default())] } else { named };
    let mut loader =
        Loader { read, parsed: FxHashMap::default(), chain: path.map(tidy).into_iter().collect(), files: 0 };
    let folder = path.map_or(Path::new("."), folder_of);
    let targets = layers.into_iter().map(|(name, own)| {
        let source = if own.robots.is_some() || own.site.is_some() { &own } else { &top };
        let mut target = Target {
            name,
            robots: source.robots.clone(),
            site: source.site.clone(),
            status: own.status.clone().or(top.status.clone()),
            ..Target::default()
        };
        let extends = own.extends.as_ref().or(top.extends.as_ref()).map_or(&[][..], Vec::as_slice);
        loader.files = 0;
        target.demands = loader.extended(extends, folder, &[])?;
        for (name, next) in presets.iter().zip(extends.len()..) {
            let position = extends.iter().position(|extended| extended.value == *name).unwrap_or(next);
            if position == next {
                let preset = Origin::preset(name).ok_or_else(|| unknown_preset(name))?;
                target.demands.absorb(loader.file(&preset, &[position])?);
            }
            for expectation in &mut target.demands.expectations {
                expectation.is_asked |= expectation.lineage.first() == Some(&position);
            }
        }
        target.demands.absorb(top.demands.clone());
        target.demands.absorb(own.demands);
        check_bots(&target.demands)?;
        check_origins(&target)?;
        Ok(target)
    });
    targets.collect()
}

/// The one target of a policy that only extends `presets`.
pub fn of_presets(presets: &[String]) -> Result<Target> {
    Ok(load(None, presets, &|path| Err(unknown_preset(&name_of(path))))?.pop().unwrap_or_default())
}

fn parse(file: &Text, folder: &Path) -> Result<(Layer, Vec<(String, Layer)>)> {
    let root = yaml::parse(file)?;
    // The version goes first: a later format's keys are unknown here.
    if let Some((_, version)) = root.pairs()?.iter().find(|(key, _)| key.value.eq_ignore_ascii_case("version"))
        && version.text()? != FORMAT_VERSION
    {
        let message = format!("this release reads policy version {FORMAT_VERSION}, not {}", quote(version.text()?));
        return Err(invalid(&version.place, message).help("upgrade robotgate"));
    }
    let fields = root.fields(&[&["version", "targets"][..], &layer::KEYS].concat())?;
    let targets = fields.one("targets", Node::pairs)?.unwrap_or_default();
    if let Some((extra, _)) = targets.get(MAX_TARGETS) {
        return Err(invalid(&extra.place, format!("the policy is past the limit of {MAX_TARGETS} targets")));
    }
    let targets =
        targets.iter().map(|(name, node)| Ok((name.value.clone(), layer::read(&node.fields(&layer::KEYS)?, folder)?)));
    Ok((layer::read(&fields, folder)?, targets.collect::<Result<_>>()?))
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    Preset(&'static str, &'static str),
    File(PathBuf),
}

impl Origin {
    fn preset(name: &str) -> Option<Self> {
        PRESETS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(name, text)| Self::Preset(name, text))
    }
}

fn unknown_preset(name: &str) -> Problem {
    let names = PRESETS.map(|(name, _)| name);
    Problem::error("policy", format!("unknown preset {}", quote(name)))
        .suggest(closest(name, names), format!("the presets are {}", list(names.map(quote), names.len())))
}

struct Loader<'a> {
    read: Reader<'a>,
    parsed: FxHashMap<Origin, Layer>,
    /// The files being read, outermost first.
    chain: Vec<PathBuf>,
    files: usize,
}

impl Loader<'_> {
    fn extended(&mut self, extends: &[Placed<String>], folder: &Path, lineage: &[usize]) -> Result<Demands> {
        let mut demands = Demands::default();
        for (position, Placed { value: name, place }) in extends.iter().enumerate() {
            let origin = match Origin::preset(name) {
                Some(preset) => preset,
                None if name.contains(['/', '.']) => Origin::File(tidy(&folder.join(name))),
                None => return Err(unknown_preset(name).label(place, "here")),
            };
            self.files += 1;
            if matches!(&origin, Origin::File(path) if self.chain.contains(path)) {
                let cycle: Vec<String> =
                    self.chain.iter().map(|path| quote(name_of(path))).chain([quote(name)]).collect();
                return Err(invalid(place, format!("`extends` makes a cycle: {}", cycle.join(" extends "))));
            }
            if lineage.len() >= MAX_EXTENDS_DEPTH || self.files > MAX_EXTENDED_FILES {
                return Err(invalid(
                    place,
                    format!("`extends` is past the limit of {MAX_EXTENDS_DEPTH} levels or {MAX_EXTENDED_FILES} files"),
                ));
            }
            let locate = |problem: Problem| {
                if problem.labels.is_empty() { problem.label(place, "extended here") } else { problem }
            };
            demands.absorb(self.file(&origin, &[lineage, &[position]].concat()).map_err(locate)?);
        }
        Ok(demands)
    }

    fn file(&mut self, origin: &Origin, lineage: &[usize]) -> Result<Demands> {
        let path = match origin {
            Origin::Preset(name, _) => Path::new(name),
            Origin::File(path) => path,
        };
        if !self.parsed.contains_key(origin) {
            let text = match origin {
                Origin::Preset(name, text) => Text::new(format!("preset {name}"), *text),
                Origin::File(path) => (self.read)(path)?,
            };
            let (layer, targets) = parse(&text, folder_of(path))?;
            if !targets.is_empty() {
                return Err(Problem::error(
                    "policy",
                    format!("{} has `targets`, so it cannot be extended", quote(text.name())),
                ));
            }
            self.parsed.insert(origin.clone(), layer);
        }
        let mut layer = self.parsed.get(origin).cloned().unwrap_or_default();
        self.chain.push(path.to_owned());
        let mut demands = self.extended(&layer.extends.unwrap_or_default(), folder_of(path), lineage)?;
        self.chain.pop();
        layer.demands.expectations.iter_mut().for_each(|expectation| expectation.lineage = lineage.to_vec());
        demands.absorb(layer.demands);
        Ok(demands)
    }
}

/// A mistyped token would fall to the `*` group, and might pass.
fn check_bots(demands: &Demands) -> Result<()> {
    let custom: FxHashSet<&str> = demands.custom_bots.iter().map(|crawler| crawler.key()).collect();
    let changes = demands.deny.iter().chain(&demands.accept).map(|rule| &rule.bots);
    for bots in demands.expectations.iter().map(|expectation| &expectation.entry.bots).chain(changes) {
        for selector in bots.include.iter().chain(&bots.exclude) {
            let Some(crawler) = selector.value.unknown_token().filter(|crawler| !custom.contains(crawler.key())) else {
                continue;
            };
            let token = crawler.token();
            let meant = closest(token, demands.custom_bots.iter().map(|custom| custom.token()))
                .or_else(|| catalogue().suggest(token));
            let otherwise = match token.contains([',', ';']) {
                true => "write a list, like `[GPTBot, ClaudeBot]`",
                false => "`robotgate bots` lists the known ones; declare any other under `custom_bots`",
            };
            return Err(invalid(&selector.place, format!("unknown bot {}", quote(token))).suggest(meant, otherwise));
        }
    }
    Ok(())
}

fn check_origins(target: &Target) -> Result<()> {
    let demands = &target.demands;
    let entries = demands.expectations.iter().map(|expectation| &expectation.entry);
    let expected = entries.flat_map(|entry| entry.claims.iter().map(|(_, urls)| urls).chain(&entry.except));
    let changed = demands.deny.iter().chain(&demands.accept).flat_map(|rule| &rule.urls);
    // With no `site`, the first absolute URL stands for it.
    let mut site = target.site.clone();
    for urls in expected.chain(changed).chain(demands.pages.iter().map(|(_, urls)| urls)) {
        let Some(origin) = &urls.origin else { continue };
        let own = Site::parse(origin).map_err(|problem| problem.label(&urls.place, "here"))?;
        let site = site.get_or_insert_with(|| Placed { value: own.clone(), place: urls.place.clone() });
        if own != site.value {
            let message =
                format!("this URL is on {}, but the site is {}", quote(own.origin()), quote(site.value.origin()));
            return Err(Problem::error("policy", message)
                .label(&urls.place, "another origin")
                .label(&site.place, "the site")
                .help("each origin has its own robots.txt: give this one a target of its own under `targets`"));
        }
    }
    Ok(())
}
