//! Every lint's code, level and documentation.

use std::fmt::Write;

use crate::problem::Severity::{self, Error, Note, Warning};

#[derive(serde::Serialize)]
pub struct Lint {
    pub code: &'static str,
    /// The usual level. A finding may be milder, as `details` says.
    pub severity: Severity,
    pub summary: &'static str,
    pub details: &'static str,
    /// A file that triggers it, if a short one does.
    pub example: Option<&'static str>,
}

pub const LINTS: &[Lint] = &[
    Lint {
        code: "html-body",
        severity: Error,
        summary: "The file is HTML or XML.",
        details: "A catch-all route, a login or an error page answered in its place. Crawlers read any directive \
            that stands alone on a line and drop the rest.",
        example: Some("<!doctype html>\n<title>Shop</title>"),
    },
    Lint {
        code: "no-directives",
        severity: Error,
        summary: "The file has text, but no directive.",
        details: "An error message, a login prompt or JSON answered in its place. Everything is allowed.",
        example: Some("Please sign in"),
    },
    Lint {
        code: "merge-conflict",
        severity: Error,
        summary: "The markers of a merge conflict are left in the file.",
        details: "Crawlers skip the markers, and read the rules of both sides.",
        example: Some("User-agent: *\n<<<<<<< HEAD\nDisallow: /cart/"),
    },
    Lint {
        code: "empty-file",
        severity: Warning,
        summary: "The file is empty.",
        details: "Everything is allowed. A failed build step often leaves such a file.",
        example: Some(""),
    },
    Lint {
        code: "encoding",
        severity: Error,
        summary: "The file is UTF-16, or a line is not valid UTF-8.",
        details: "Crawlers read bytes as UTF-8 and transcode nothing. Bad bytes are an error in a rule, a warning \
            elsewhere, and not reported in a comment.",
        example: Some("User-agent: *\nDisallow: /caf\u{FFFD}/"),
    },
    Lint {
        code: "bom",
        severity: Warning,
        summary: "The file starts with a byte order mark.",
        details: "Major crawlers skip it. Simple parsers read it as part of the first key.",
        example: Some("\u{FEFF}User-agent: *\nDisallow: /cart/"),
    },
    Lint {
        code: "escaped-newlines",
        severity: Error,
        summary: "A backslash and `n` stand where line ends belong.",
        details: "The whole file is one line, so it has no rules.",
        example: Some("User-agent: *\\nDisallow: /cart/"),
    },
    Lint {
        code: "template-placeholder",
        severity: Error,
        summary: "A template was not rendered.",
        details: "The other lines still count. Inside a path, a placeholder without spaces is a warning, since \
            sites block such links on purpose.",
        example: Some("Sitemap: {{ base }}/sitemap.xml"),
    },
    Lint {
        code: "too-large",
        severity: Error,
        summary: "The file is over 500 KiB.",
        details: "Most crawlers ignore the rest, and Yandex allows everything. It is a warning if no rule is lost.",
        example: None,
    },
    Lint {
        code: "invisible-character",
        severity: Error,
        summary: "A line holds an invisible or look-alike character.",
        details: "It comes from a word processor or a web page, and crawlers read it as text. `fix` never repairs \
            it, since a path may really hold one.",
        example: Some("User\u{2011}agent: *\nDisallow: /cart/"),
    },
    Lint {
        code: "misspelled-directive",
        severity: Error,
        summary: "A key is misspelled.",
        details: "Google obeys a few misspellings, and any key that starts with a real one. Other crawlers ignore \
            the line.",
        example: Some("User-agent: *\nDisalow: /cart/"),
    },
    Lint {
        code: "missing-colon",
        severity: Error,
        summary: "A key has no colon.",
        details: "Google obeys a line of exactly two words. Other crawlers ignore it.",
        example: Some("User-agent: *\nDisallow /cart/"),
    },
    Lint {
        code: "unknown-directive",
        severity: Warning,
        summary: "No crawler is known to read a line.",
        details: "It is often a comment without its `#`, or the rest of a wrapped line.",
        example: Some("User-agent: *\nBlock: /cart/"),
    },
    Lint {
        code: "noindex-directive",
        severity: Warning,
        summary: "`Noindex` or `Nofollow` is used as a key.",
        details: "Google stopped reading these in 2019. Use a header or a meta tag on the page.",
        example: Some("User-agent: *\nNoindex: /cart/"),
    },
    Lint {
        code: "nonstandard-directive",
        severity: Note,
        summary: "A key is read by only some crawlers.",
        details: "The finding says who reads `Crawl-delay`, `Host`, `Clean-param` and the like.",
        example: Some("User-agent: *\nCrawl-delay: 5"),
    },
    Lint {
        code: "invalid-signal",
        severity: Warning,
        summary: "`Content-Signal`, `Content-Usage` or `License` is malformed.",
        details: "Readers take a malformed preference as no preference. The two vocabularies are easy to mix up.",
        example: Some("User-agent: *\nContent-Signal: train-ai=n"),
    },
    Lint {
        code: "orphan-rule",
        severity: Error,
        summary: "A rule comes before any `User-agent` line.",
        details: "It belongs to no group, so no crawler reads it.",
        example: Some("Disallow: /cart/\nUser-agent: *\nDisallow: /admin/"),
    },
    Lint {
        code: "invalid-path",
        severity: Error,
        summary: "A rule cannot match what it names.",
        details: "It has no leading slash, is a full URL, or holds a space or control character. A bad escape, a \
            dot segment or a `#` is a warning.",
        example: Some("User-agent: *\nDisallow: cart/"),
    },
    Lint {
        code: "regex-syntax",
        severity: Warning,
        summary: "A rule uses regular-expression syntax, or `$` before its end.",
        details: "Only `*` and a final `$` are special.",
        example: Some("User-agent: *\nDisallow: /page/[0-9]+"),
    },
    Lint {
        code: "invalid-agent",
        severity: Error,
        summary: "A `User-agent` value is empty, a list or a request header.",
        details: "Crawlers compare the whole value with their token. A request header that names no major crawler \
            is a note.",
        example: Some("User-agent: GPTBot, ClaudeBot\nDisallow: /"),
    },
    Lint {
        code: "unknown-agent",
        severity: Warning,
        summary: "A token is a near miss of a major crawler's.",
        details: "That crawler reads the `*` group instead.",
        example: Some("User-agent: GTPBot\nDisallow: /"),
    },
    Lint {
        code: "retired-agent",
        severity: Warning,
        summary: "A token is retired.",
        details: "It is a warning when the token is blocked and its successor, a major AI training crawler, is \
            not. Otherwise it is a note.",
        example: Some("User-agent: anthropic-ai\nDisallow: /"),
    },
    Lint {
        code: "joined-groups",
        severity: Error,
        summary: "Two groups are read as one.",
        details: "Only `Allow` or `Disallow` ends a run of `User-agent` lines, except for Bing. It is a warning \
            unless `*` or a major crawler is affected.",
        example: Some("User-agent: *\nCrawl-delay: 5\n\nUser-agent: BadBot\nDisallow: /"),
    },
    Lint {
        code: "group-drops-rules",
        severity: Warning,
        summary: "A crawler's own group opens what `*` blocks.",
        details: "Groups do not stack. It is a warning when a major search or AI crawler's group blocks nothing, \
            and otherwise a note.",
        example: Some("User-agent: *\nDisallow: /account/\n\nUser-agent: GPTBot\nAllow: /"),
    },
    Lint {
        code: "unenforceable-block",
        severity: Note,
        summary: "A blocked crawler may not obey.",
        details: "Its operator says so, or others have reported it.",
        example: Some("User-agent: ChatGPT-User\nDisallow: /"),
    },
    Lint {
        code: "site-blocked",
        severity: Warning,
        summary: "Googlebot or bingbot is blocked from the site.",
        details: "The `production` preset makes this an error, and `staging` turns it off.",
        example: Some("User-agent: *\nDisallow: /"),
    },
    Lint {
        code: "dead-rule",
        severity: Warning,
        summary: "A rule of the other kind beats a rule on every URL.",
        details: "The longer rule wins, and Allow wins a tie.",
        example: Some("User-agent: *\nDisallow: /cart/\nAllow: /cart/"),
    },
    Lint {
        code: "redundant-rule",
        severity: Note,
        summary: "Deleting a rule changes no verdict for any crawler.",
        details: "This is proven for each rule alone. Two rules can each be safe to delete, and not both.",
        example: Some("User-agent: *\nDisallow: /cart/\nDisallow: /cart/items/"),
    },
    Lint {
        code: "dialects-disagree",
        severity: Warning,
        summary: "Major crawlers judge a URL differently from one group.",
        details: "The finding gives the URL. It is a note when only Yandex differs.",
        example: Some("User-agent: *\nDisallow: /%7Eana/"),
    },
    Lint {
        code: "blocked-assets",
        severity: Warning,
        summary: "Googlebot is blocked from styles or scripts.",
        details: "It renders pages to index them. A folder that only may hold such files is a note.",
        example: Some("User-agent: *\nDisallow: /*.js$"),
    },
    Lint {
        code: "broad-prefix",
        severity: Note,
        summary: "A short prefix catches more than its folder.",
        details: "`/p` also blocks `/pricing`.",
        example: Some("User-agent: *\nDisallow: /p"),
    },
    Lint {
        code: "query-escapes-anchor",
        severity: Note,
        summary: "A query string gets past a final `$`.",
        details: "`/*.pdf$` does not match `/a.pdf?download`.",
        example: Some("User-agent: *\nDisallow: /*.pdf$"),
    },
    Lint {
        code: "private-path",
        severity: Note,
        summary: "A rule advertises something private.",
        details: "Anyone can read robots.txt.",
        example: Some("User-agent: *\nDisallow: /backups/"),
    },
    Lint {
        code: "sitemap-relative",
        severity: Error,
        summary: "A sitemap is not an absolute URL.",
        details: "Crawlers ignore it.",
        example: Some("Sitemap: /sitemap.xml"),
    },
    Lint {
        code: "sitemap-dev-host",
        severity: Warning,
        summary: "A sitemap is on a development host.",
        details: "The build ran with a local or staging address. The URL is not fetched.",
        example: Some("Sitemap: http://localhost:3000/sitemap.xml"),
    },
    Lint {
        code: "sitemap-blocked",
        severity: Warning,
        summary: "The file blocks its own sitemap.",
        details: "Google fetches a sitemap only if the rules allow it.",
        example: Some("User-agent: *\nDisallow: /*.xml\nSitemap: https://example.com/sitemap.xml"),
    },
    Lint {
        code: "sitemap-missing",
        severity: Note,
        summary: "The file names no sitemap.",
        details: "Crawlers that have no webmaster console learn of sitemaps here.",
        example: Some("User-agent: *\nDisallow: /cart/"),
    },
    Lint {
        code: "undecided",
        severity: Warning,
        summary: "The proofs behind some lints ran out of steps.",
        details: "Findings on the effect of rules may be missing. Expectations and diffs have their own budget, \
            and exit 2 past it.",
        example: None,
    },
];

/// The text of `docs/lints.md`.
pub fn manual() -> String {
    let mut page = String::from(
        "# Lints\n\n\
         <!-- Generated: robotgate lint --list --format markdown > docs/lints.md -->\n\n\
         An *error* means that the file does not do what it says. A *warning* is a likely mistake. A *note* is shown\n\
         only with `--notes`, and in JSON. Set levels under `lint:` in the [policy](policy.md).\n\n\
         | Code | Level | Finding |\n|---|---|---|\n",
    );
    for Lint { code, severity, summary, .. } in LINTS {
        let _ = writeln!(page, "| [`{code}`](#{code}) | {} | {summary} |", severity.name());
    }
    for Lint { code, summary, details, example, .. } in LINTS {
        let _ = write!(page, "\n## {code}\n\n{summary} {details}\n");
        if let Some(example) = example.filter(|example| !example.is_empty()) {
            let _ = write!(page, "\n```text\n{example}\n```\n");
        }
    }
    page
}
