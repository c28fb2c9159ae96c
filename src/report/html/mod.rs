//! One self-contained page, for a report or for the tester. The scripts in `src/ui` draw its data.

pub mod model;

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::escape::escape;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::escape::inline;
use super::{headline, to_json};
use crate::outcome::Report;
use crate::source::web::Secrets;

const STYLE: &str = concat!(include_str!("../../ui/base.css"), include_str!("../../ui/views.css"));
const VIEWS: &str =
    concat!(include_str!("../../ui/dom.js"), include_str!("../../ui/matrix.js"), include_str!("../../ui/views.js"));
const REPORT: &str = concat!(include_str!("../../ui/listing.js"), include_str!("../../ui/report.js"));
const TESTER: &str =
    concat!(include_str!("../../ui/editor.js"), include_str!("../../ui/picker.js"), include_str!("../../ui/tester.js"));

pub(super) fn render(report: &Report, secrets: &Secrets) -> String {
    let title = secrets.mask(format!("robotgate: {}", escape(&*inline(&headline::of(report)))));
    let body = format!("<noscript><h1>{title}</h1><p>The details need JavaScript.</p></noscript>");
    page(&title, &body, &secrets.mask(to_json(&model::report(report))), (STYLE, REPORT), "'none'")
}

pub fn tester(start: &Value) -> String {
    let style = [STYLE, include_str!("../../ui/tester.css")].concat();
    page("robotgate tester", include_str!("../../ui/tester.html"), &to_json(start), (&style, TESTER), "'self'")
}

fn page(title: &str, body: &str, json: &str, (style, script): (&str, &str), may_connect_to: &str) -> String {
    // Browsers hash what they have parsed, in which every line ends in LF.
    let [style, script] =
        [style.to_owned(), format!("\"use strict\";\n{VIEWS}{script}")].map(|text| text.replace('\r', ""));
    let [style_hash, script_hash] = [&style, &script].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    let policy = format!(
        "default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; img-src data:; connect-src {may_connect_to}; base-uri 'none'; form-action 'none'"
    );
    let data = json.replace('<', "\\u003c");
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
<body>
{body}
<script type="application/json" id="data">{data}</script>
<script>{script}</script>
"#
    )
}
