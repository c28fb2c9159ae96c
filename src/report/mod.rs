//! One file for each format. Each renders the same [`Report`], and owns its escaping.

mod annotations;
mod diagnostic;
pub mod escape;
mod headline;
pub mod html;
mod json;
mod junit;
mod markdown;
mod palette;
pub mod rows;
mod sarif;
pub mod text;

pub use annotations::annotations;
pub use diagnostic::diagnostic;
pub use json::to_text as to_json;
pub use palette::Palette;

use crate::outcome::Report;
use crate::source::web::Secrets;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Junit,
    #[value(alias = "md")]
    Markdown,
    Sarif,
    Github,
    Html,
    Csv,
}

impl Format {
    /// Whether it shows the matrix or the table of AI crawlers, which cost extra work.
    pub fn is_detailed(self) -> bool {
        matches!(self, Self::Markdown | Self::Html)
    }
}

/// For `test`, the text, JSON and CSV that follow the streamed [`rows`].
pub fn render(report: &Report, format: Format, palette: Palette, secrets: &Secrets) -> String {
    let text = match format {
        Format::Text => text::render(report, palette),
        Format::Json => json::render(report),
        Format::Junit => junit::render(report),
        Format::Markdown => markdown::render(report),
        Format::Sarif => sarif::render(report),
        Format::Github => format!("{}{}\n", annotations(report), escape::line(&headline::of(report))),
        Format::Html => return html::render(report, secrets),
        Format::Csv => String::new(),
    };
    secrets.mask(text)
}
