//! `robotgate bots`.

use super::output;
use crate::crawler::{Entry, Obeys, Selector, Wildcard, catalogue};
use crate::outcome::Outcome;
use crate::problem::{Problem, Result};
use crate::report::to_json;
use crate::words::{count, quote};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(clap::Args)]
pub struct Args {
    /// A selector such as `ai-training` or `search:all`; else text to find in tokens, operators and tags
    selector: Option<String>,
    /// Keep to a category, minor crawlers included
    #[arg(long, value_parser = crate::crawler::CATEGORIES, ignore_case = true)]
    category: Option<String>,
    /// Keep to operators whose name holds this text
    #[arg(long, value_name = "NAME")]
    operator: Option<String>,
    /// Keep to a tag, such as european, retired or control-token
    #[arg(long)]
    tag: Option<String>,
    /// JSON has every field, sources included
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

fn holds(text: &str, part: &str) -> bool {
    text.to_lowercase().contains(&part.trim().to_lowercase())
}

fn is_picked(entry: &'static Entry, word: &str) -> bool {
    match Selector::parse(word) {
        selector if selector.unknown_token().is_none() => selector.selects(&entry.into(), &[]),
        _ => [entry.token, entry.operator].iter().chain(&entry.tags).any(|text| holds(text, word)),
    }
}

pub fn run(args: &Args) -> Result<Outcome> {
    let is_kept = |entry: &&'static Entry| {
        args.selector.as_ref().is_none_or(|word| is_picked(entry, word))
            && args.category.as_ref().is_none_or(|category| entry.category.eq_ignore_ascii_case(category))
            && args.operator.as_ref().is_none_or(|name| holds(entry.operator, name))
            && args.tag.as_ref().is_none_or(|tag| entry.tags.iter().any(|own| own.eq_ignore_ascii_case(tag)))
    };
    let entries: Vec<&Entry> = catalogue().entries().iter().filter(is_kept).collect();
    if entries.is_empty() {
        let word = args.selector.as_ref().or(args.operator.as_ref()).or(args.tag.as_ref()).map_or("", String::as_str);
        let problem = Problem::error("unknown-bot", format!("no known crawler fits {}", quote(word)));
        return Err(problem.suggest(catalogue().suggest(word), "`robotgate bots` lists them all"));
    }
    output::print(match args.format {
        Format::Json => to_json(&serde_json::json!({ "version": 1, "date": catalogue().date, "bots": entries })) + "\n",
        Format::Text => table(&entries),
    })?;
    Ok(Outcome::Pass)
}

fn remarks(entry: &Entry) -> String {
    let obedience = match entry.obeys {
        Obeys::No => Some("ignores robots.txt"),
        Obeys::Maybe => Some("may not obey"),
        Obeys::Disputed => Some("reported not to obey"),
        Obeys::Yes | Obeys::Unknown => None,
    };
    let words = entry
        .major
        .then_some("major")
        .into_iter()
        .chain(obedience)
        .chain((entry.wildcard == Wildcard::Ignores).then_some("ignores *"));
    let links = [("falls back on", entry.fallback), ("succeeded by", entry.successor)]
        .into_iter()
        .filter_map(|(link, token)| Some(format!("{link} {}", token?)));
    words.chain(entry.tags.iter().copied()).map(str::to_owned).chain(links).collect::<Vec<_>>().join(", ")
}

fn table(entries: &[&Entry]) -> String {
    let width = |cell: fn(&Entry) -> &str| {
        entries.iter().map(|entry| cell(entry).chars().count()).max().unwrap_or_default().clamp(8, 30)
    };
    let (tokens, operators) = (width(|entry| entry.token), width(|entry| entry.operator));
    let row = |token: &str, operator: &str, category: &str, remarks: &str| {
        format!("{token:tokens$}  {operator:operators$}  {category:11}  {remarks}").trim_end().to_owned() + "\n"
    };
    let rows: String =
        entries.iter().map(|entry| row(entry.token, entry.operator, entry.category, &remarks(entry))).collect();
    let source = if let [entry] = entries {
        format!("Dialect: {}. Source: {}\n", entry.dialect.name(), entry.source)
    } else {
        String::new()
    };
    format!(
        "{}{rows}\n{source}{}, as of {}\n",
        row("TOKEN", "OPERATOR", "CATEGORY", "NOTES"),
        count(entries.len(), "crawler"),
        catalogue().date
    )
}
