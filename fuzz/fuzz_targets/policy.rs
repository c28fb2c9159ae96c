//! Any policy: it loads or is refused, and its expectations are judged. Lists are left out, so nothing is read or fetched.
#![no_main]

use std::path::Path;
use std::sync::Arc;

use robotgate::gate::Gate;
use robotgate::report::{Palette, diagnostic};
use robotgate::source::files::Fence;
use robotgate::source::{Document, Web};
use robotgate::text::Text;

const ROBOTS: &str = "User-agent: *\nDisallow: /admin/\nAllow: /*.css$\n\nUser-agent: GPTBot\nDisallow: /\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let draw = |problem: &robotgate::problem::Problem| {
        assert!(!diagnostic(problem, Palette::Plain).contains("Failed to read contents"))
    };
    match robotgate::policy::load(Some(Path::new("robotgate.yml")), &[], &|_| Ok(Text::new("robotgate.yml", bytes))) {
        Err(problem) => draw(&problem),
        Ok(mut targets) => {
            targets[0].demands.expectations.retain(|expectation| expectation.entry.lists.is_empty());
            let document = Arc::new(Document::new(Text::new("robots.txt", ROBOTS)).unwrap());
            let report =
                Gate::new(&Fence::around(Path::new(".")).unwrap(), &Web::default()).try_out(&targets[0], &document);
            report.errors.iter().chain(&report.failures).for_each(|problem| draw(problem));
        }
    }
});
