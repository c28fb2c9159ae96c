//! Any two files, parted by a zero byte: lint, fix, diff, and every format. Each example must be true.
#![no_main]

use std::sync::Arc;

use robotgate::compare::Comparison;
use robotgate::crawler::{Crawler, View};
use robotgate::outcome::{Command, Report, Target};
use robotgate::problem::Severity;
use robotgate::proof::Depth;
use robotgate::report::{Format, Palette, render};
use robotgate::robots::request::Request;
use robotgate::source::Document;
use robotgate::text::Text;
use robotgate::{fix, lint, policy};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut files = bytes.splitn(2, |&byte| byte == 0);
    let [old, new] =
        ["old", "new"].map(|name| Arc::new(Document::new(Text::new(name, files.next().unwrap_or_default())).unwrap()));
    let mut target = Target::named("fuzz");
    target.lint(
        lint::run(&old.robots, None, &lint::Levels::new()).into_iter().map(|finding| finding.problem),
        Severity::Note,
    );
    target.comparison = Comparison::for_all(&old, &new, Depth::Every).ok();
    for change in target.comparison.iter().flat_map(|comparison| &comparison.changes) {
        let crawler = Crawler::named(&change.bots[0]);
        for (document, access, rule) in [(&old, change.from, &change.old_rule), (&new, change.to, &change.new_rule)] {
            let view = View::new(&document.robots, &crawler);
            let winner = view.decide(&Request::new(&change.example)).winner;
            assert_eq!(view.matcher().access(winner), access);
            assert_eq!(winner.map(|id| view.matcher().rule(id).line), rule.as_ref().map(|rule| rule.line));
        }
    }
    let demands = policy::of_presets(&["block-ai-training".to_owned()]).unwrap().demands;
    if let Ok(once) = fix::repair(&old.robots, None, &demands) {
        assert!(
            fix::repair(&once.robots, None, &demands).is_ok_and(|twice| twice.robots.bytes() == once.robots.bytes())
        );
    }

    let report = Report { lowest_shown: Severity::Note, ..Report::new(Command::Diff, vec![target]) };
    for format in [Format::Text, Format::Markdown, Format::Github, Format::Junit, Format::Sarif] {
        let text = render(&report, format, Palette::Plain, &Default::default());
        assert!(!text.contains("##[") && !text.contains('\x1b') && !text.contains("Failed to read contents"));
        assert!(format == Format::Github || text.lines().all(|line| !line.trim_start().starts_with("::")));
        assert!(format != Format::Junit || roxmltree::Document::parse(&text).is_ok());
        assert!(format != Format::Sarif || serde_json::from_str::<serde_json::Value>(&text).is_ok());
    }
});
