//! The pull request comment and the step summary: the outcome, who gains or loses what, then the details.

mod page;

use self::page::{Block, Page, fence, prose, row, table_head};
use super::{Palette, diagnostic, escape, headline};
use crate::compare::{AiCrawler, Comparison, Summary};
use crate::matrix::Matrix;
use crate::outcome::{Command, Outcome, Report, Target};
use crate::page::Inspection;
use crate::problem::{Problem, Severity};
use crate::robots::Access;
use crate::words::{clip, count, crawler_name, crawlers, list, quote};

const MOST_DIFF_ROWS: usize = 400;

pub fn render(report: &Report) -> String {
    let mut page = Page::default();
    let mark = match (report.outcome(), report.command) {
        (Outcome::Pass, _) => "✅",
        (Outcome::Fail, Command::Diff) => "🔀",
        (Outcome::Fail, _) => "❌",
        (Outcome::Error, _) => "⚠️",
    };
    page.paragraph(&format!("### {mark} robots.txt · {}", prose(&headline::of(report))));
    let mut targets: Vec<&Target> = report.targets.iter().collect();
    targets.sort_by_key(|target| std::cmp::Reverse(target.outcome()));
    let (quiet, eventful): (Vec<&Target>, Vec<&Target>) = targets.into_iter().partition(|target| {
        report.targets.len() > 1 && !target.has_news() && target.messages(report.lowest_shown).is_empty()
    });
    for target in eventful {
        if report.targets.len() > 1 {
            page.paragraph(&format!("#### {}: {}", prose(&quote(&target.name)), target.outcome().name()));
        }
        describe(&mut page, report, target);
    }
    if !quiet.is_empty() {
        page.paragraph(&prose(&format!(
            "Nothing to report for {}.",
            list(quiet.iter().map(|target| quote(&target.name)), 12)
        )));
    }
    page.finish()
}

fn describe(page: &mut Page, report: &Report, target: &Target) {
    let messages = target.messages(report.lowest_shown);
    let grave: Vec<&&Problem> = messages
        .iter()
        .filter(|problem| problem.severity == Severity::Error || report.command == Command::Lint)
        .collect();
    page.block(
        &Block { noun: "message", most_rows: 10, ..Block::default() },
        grave.into_iter().map(|problem| bullet(problem)),
    );
    sentences(page, "**⚠️ This change also loosens the policy**", &target.loosened);
    target.not_compared.iter().for_each(|sentence| page.paragraph(&format!("ℹ️ The file was {}.", prose(sentence))));
    if let Some(comparison) = &target.comparison {
        changes(page, report, comparison);
    }
    ai_crawlers(page, &target.ai);
    target.matrix.iter().filter(|_| report.command == Command::Test).for_each(|matrix| verdicts(page, matrix));
    target.pages.iter().filter(|_| report.command == Command::Page).for_each(|inspection| resources(page, inspection));

    if let Some(comparison) = &target.comparison {
        let rows = comparison.lines.rows(&comparison.old.robots, &comparison.new.robots);
        let rows: Vec<String> = rows
            .map(|(mark, text)| escape::line(&format!("{}{}", mark.sign(), clip(&text, 200))).into_owned())
            .collect();
        folded_code(page, "Text diff", "diff", "line", MOST_DIFF_ROWS, rows);
    }
    let notices = target.notices.iter().map(|notice| format!("note: {}", escape::inline(notice)));
    let details: Vec<String> =
        messages.iter().take(20).map(|problem| diagnostic(problem, Palette::Plain)).chain(notices).collect();
    let warnings = messages.iter().filter(|problem| problem.severity == Severity::Warning).count();
    let title = if warnings > 0 { format!("Details and {}", count(warnings, "warning")) } else { "Details".to_owned() };
    folded_code(page, &title, "text", "message", usize::MAX, details);
}

fn bullet(problem: &Problem) -> String {
    // The first of several causes may be that of a minor crawler; the table has them all.
    let has_one_cause = problem.code != "regression" || problem.labels.len() == 1;
    let place = problem.labels.first().filter(|_| has_one_cause).map(|label| {
        let line = format!("{}:{}", label.place.file.name(), label.place.line_number());
        let remark = if label.text == "here" { "" } else { &label.text };
        format!(
            "<br>{}",
            prose(format!("{}: {} {remark}", quote(line), quote(label.place.source_line().trim())).trim_end())
        )
    });
    format!(
        "- {} {}{}",
        ["ℹ️", "⚠️", "❌"][problem.severity as usize],
        prose(&problem.message),
        place.unwrap_or_default()
    )
}

fn sentences(page: &mut Page, title: &str, sentences: &[String]) {
    page.block(
        &Block { open: &format!("{title}\n"), noun: "line", most_rows: 10, ..Block::default() },
        sentences.iter().map(|sentence| format!("- {}", prose(sentence))),
    );
}

fn folded_code(page: &mut Page, title: &str, language: &str, noun: &str, most_rows: usize, rows: Vec<String>) {
    let fence = fence(rows.iter().take(most_rows).map(String::as_str));
    let (open, close) =
        (format!("<details><summary>{title}</summary>\n\n{fence}{language}"), format!("{fence}\n\n</details>"));
    page.block(&Block { open: &open, close: &close, noun, most_rows }, rows.into_iter());
}

fn changes(page: &mut Page, report: &Report, comparison: &Comparison) {
    if comparison.summaries.is_empty() && report.command == Command::Check {
        page.paragraph(&prose(&format!("{} since {}.", headline::changes(0, None), quote(comparison.old.name()))));
    }
    let describe = |summary: &Summary| {
        let effect = format!(
            "**{}** {}",
            if summary.to == Access::Allowed { "Gain" } else { "Lose" },
            prose(&summary.what_with_example())
        );
        let causes: Vec<String> = summary.describe_causes().iter().map(|cause| prose(cause)).collect();
        row([prose(&crawlers(summary.bots.iter().map(String::as_str))), effect, causes.join("<br>")])
    };
    let head = table_head(&["Crawlers", "Change", "Cause"]);
    page.block(
        &Block { open: &head, noun: "change", most_rows: 30, ..Block::default() },
        comparison.summaries.iter().map(describe),
    );
    sentences(page, "**Lines that decide no verdict**", &comparison.records);
    sentences(page, "**Drift**", &comparison.drift);
}

/// Those whose standing changed, then all of them folded.
fn ai_crawlers(page: &mut Page, all: &[AiCrawler]) {
    let is_compared = all.iter().any(|crawler| crawler.before.is_some());
    let head = table_head(if is_compared { &["AI crawlers", "Before", "After"] } else { &["AI crawlers", "Standing"] });
    let rows = |changed: bool| {
        let mut alike = std::collections::BTreeMap::<_, Vec<String>>::new();
        for crawler in
            all.iter().filter(|crawler| crawler.before.is_some_and(|before| before != crawler.standing) == changed)
        {
            let name =
                crawler.caveat.map_or(crawler.token.to_owned(), |caveat| format!("{} ({caveat})", crawler.token));
            alike.entry((crawler.before, crawler.standing)).or_default().push(name);
        }
        alike.into_iter().map(move |((before, after), names)| {
            let after = if changed { format!("**{}**", after.name()) } else { after.name().to_owned() };
            row([Some(prose(&names.join(", "))), before.map(|before| before.name().to_owned()), Some(after)]
                .into_iter()
                .flatten())
        })
    };
    page.block(&Block { open: &head, noun: "row", most_rows: usize::MAX, ..Block::default() }, rows(true));
    let open = format!(
        "<details><summary>AI crawlers{}</summary>\n\n{head}",
        if is_compared { " that keep their standing" } else { "" }
    );
    page.block(&Block { open: &open, close: "\n</details>", noun: "row", most_rows: usize::MAX }, rows(false));
}

fn verdicts(page: &mut Page, matrix: &Matrix) {
    let titles: Vec<String> =
        ["URL".to_owned()].into_iter().chain(matrix.bots.iter().map(|bot| prose(&crawler_name(bot)))).collect();
    let describe = |position: usize| {
        let (url, cells) = &matrix.rows[position];
        let cells = cells.iter().map(|&cell| &matrix.traces[cell as usize]).map(|trace| {
            let verdict = trace.ruling.verdict.name();
            trace.rule.as_ref().map_or(verdict.to_owned(), |rule| format!("{verdict} (line {})", rule.line))
        });
        row([prose(&quote(url))].into_iter().chain(cells))
    };
    let head = table_head(&titles.iter().map(String::as_str).collect::<Vec<_>>());
    page.block(
        &Block { open: &head, noun: "URL", most_rows: matrix.rows.len(), ..Block::default() },
        (0..matrix.rows.len() + matrix.omitted).map(describe),
    );
}

fn resources(page: &mut Page, inspection: &Inspection) {
    let open = format!(
        "{}\n\n{}",
        prose(&format!("{} as {}:", quote(&inspection.url), crawler_name(&inspection.bot))),
        table_head(&["Resource", "Type", "Verdict", "Line"])
    );
    let rows = inspection.resources.iter().map(|resource| {
        let line = resource.rule.as_ref().map(|rule| rule.line.to_string()).unwrap_or_default();
        row([&prose(&quote(&resource.url)), resource.kind.name(), resource.verdict.name(), &line])
    });
    page.block(&Block { open: &open, noun: "resource", most_rows: 200, ..Block::default() }, rows);
}
