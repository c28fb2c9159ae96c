//! The data that the page draws, already judged and worded. `src/ui/model.d.ts` has its types.

use serde_json::{Value, json};

use crate::compare::{Comparison, Summary};
use crate::outcome::{Report, Status, Target};
use crate::problem::Severity;
use crate::report::headline;
use crate::robots::READ_LIMIT;
use crate::source::Document;
use crate::words::clip;

/// Of each kind of row. The page says how many more there are.
const MOST_ROWS: usize = 5_000;
const MOST_CHARACTERS_IN_LINE: usize = 500;

fn some<T>(items: impl Iterator<Item = T>, row: impl FnMut(T) -> Value) -> Value {
    let mut items = items.fuse();
    let rows: Vec<Value> = items.by_ref().take(MOST_ROWS).map(row).collect();
    json!({ "rows": rows, "omitted": items.count() })
}

pub fn report(report: &Report) -> Value {
    let mut value = json!({
    "command": report.command,
    "outcome": report.outcome(),
    "headline": headline::of(report),
    "policy": report.policy.as_ref().map(|policy| policy.name()),
    });
    // `json!` would copy them.
    value["targets"] = report.targets.iter().map(|own| target(own, Severity::Note, true)).collect();
    value
}

pub fn target(target: &Target, lowest: Severity, with_lines: bool) -> Value {
    let mut cases: Vec<_> = target.cases.iter().collect();
    cases.sort_by_key(|case| case.status == Status::Pass);
    json!({
        "name": target.name,
        "outcome": target.outcome(),
        "source": target.document.as_ref().map(|document| document.name()),
        "lines": target.document.as_deref().filter(|_| with_lines).map(lines),
        "notices": target.notices,
        "loosened": target.loosened,
        "messages": some(target.messages(lowest).into_iter(), |problem| json!(problem)),
        "cases": some(cases.into_iter(), |case| json!(case)),
        "comparison": target.comparison.as_ref().map(comparison),
        "ai": target.ai,
        "matrix": target.matrix,
        "pages": target.pages,
    })
}

/// The lines that crawlers read, and a few past them.
fn lines(document: &Document) -> Vec<String> {
    let robots = &document.robots;
    let read = robots.text().lines().iter().take_while(|line| line.start < READ_LIMIT + 4096);
    read.map(|&line| clip(&String::from_utf8_lossy(robots.slice(line)), MOST_CHARACTERS_IN_LINE).into_owned()).collect()
}

fn comparison(comparison: &Comparison) -> Value {
    let change = |summary: &Summary| {
        let causes = summary.causes.iter().map(
            |cause| json!({ "text": cause.describe(), "line": cause.is_in_new.then(|| cause.place.line_number()) }),
        );
        let others = summary.describe_other_causes().map(|text| json!({ "text": text, "line": null }));
        json!({ "who": summary.who(), "to": summary.to, "what": summary.what_with_example(), "causes": causes.chain(others).collect::<Vec<_>>() })
    };
    json!({
        "base": comparison.old.name(),
        "headline": headline::changes(comparison.summaries.len(), None),
        "changes": some(comparison.summaries.iter(), change),
        "remarks": comparison.records.iter().take(MOST_ROWS).chain(&comparison.drift).collect::<Vec<_>>(),
        "diff": some(comparison.lines.rows(&comparison.old.robots, &comparison.new.robots), |(mark, text)| json!([mark, clip(&text, MOST_CHARACTERS_IN_LINE)])),
    })
}
