//! The engine against a naive matcher and every short URL.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use robotgate::compare::Comparison;
use robotgate::crawler::{Crawler, View};
use robotgate::gate::Gate;
use robotgate::outcome::Outcome;
use robotgate::proof::Depth;
use robotgate::robots::{Access, Robots};
use robotgate::source::files::Fence;
use robotgate::source::{Document, Web};
use robotgate::text::Text;

use crate::support::naive::{self, Rule};

/// `z` is in no rule.
static URLS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let longer = |urls: &Vec<String>| {
        Some(urls.iter().flat_map(|url| "ab/z".chars().map(move |letter| format!("{url}{letter}"))).collect())
    };
    std::iter::successors(Some(vec!["/".to_owned()]), longer).take(5).flatten().collect()
});

fn rules(most: usize) -> impl Strategy<Value = Vec<Rule>> {
    prop::collection::vec((any::<bool>(), "[//*][ab/*]{0,4}\\$?"), 0..most)
}

fn document(text: &str) -> Arc<Document> {
    Arc::new(Document::new(Text::new("robots.txt", text)).unwrap())
}

fn gate(robots: &str, yaml: &str) -> (robotgate::policy::Target, robotgate::outcome::Target) {
    let target =
        robotgate::policy::load(Some("p.yml".as_ref()), &[], &|_| Ok(Text::new("p.yml", yaml))).unwrap().remove(0);
    let report = Gate::new(&Fence::around(".".as_ref()).unwrap(), &Web::default()).try_out(&target, &document(robots));
    (target, report)
}

fn is_allowed(robots: &Robots, bot: &str, url: &str) -> bool {
    View::new(robots, &Crawler::named(bot)).access(url.as_bytes()) == Access::Allowed
}

proptest! {
    #![proptest_config(Config { cases: 120, rng_seed: RngSeed::Fixed(9309), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_matcher_agrees(rules in prop::collection::vec((any::<bool>(), "[//*][aab/*]{0,7}\\$?"), 0..40), urls in prop::collection::vec("/[ab/z]{0,10}", 60)) {
        let (robots, anyone) = (Robots::parse("", naive::file(&rules)), Crawler::named("*"));
        let matcher = View::new(&robots, &anyone).matcher();
        for url in urls {
            let winner = matcher.winner(url.as_bytes());
            prop_assert_eq!((matcher.access(winner) == Access::Allowed, winner.map(|id| matcher.rule(id).line)), naive::judge(&rules, &url), "{}", url);
        }
    }

    #[test]
    fn the_diff_misses_no_change_and_each_example_is_true(shared in rules(4), removed in rules(3), added in rules(3)) {
        let (old, new) = ([removed, shared.clone()].concat(), [shared, added].concat());
        let comparison = Comparison::for_all(&document(&naive::file(&old)), &document(&naive::file(&new)), Depth::Every).unwrap();
        prop_assert!(comparison.is_complete);
        let mut pairs = BTreeSet::new();
        for change in comparison.changes.iter().filter(|change| change.bots.iter().any(|bot| bot == "*")) {
            let [was, is] = [&change.old_rule, &change.new_rule].map(|rule| rule.as_ref().map(|rule| rule.line));
            prop_assert_eq!(naive::judge(&old, &change.example), (change.from == Access::Allowed, was));
            prop_assert_eq!(naive::judge(&new, &change.example), (change.to == Access::Allowed, is));
            prop_assert!(change.from != change.to && pairs.insert((was, is)));
        }
        for url in URLS.iter() {
            let (before, after) = (naive::judge(&old, url), naive::judge(&new, url));
            prop_assert!(before.0 == after.0 || pairs.contains(&(before.1, after.1)), "missed {}", url);
        }
    }

    #[test]
    fn a_pattern_passes_only_if_every_url_does(rules in rules(6), allows in any::<bool>(), pattern in "/[ab/*]{0,2}\\*[ab]?", except in "/[ab/*]{1,3}a") {
        prop_assume!(!naive::glob_matches(&except, &pattern.replace('*', "z")));
        let key = if allows { "allowed" } else { "blocked" };
        let (_, report) = gate(&naive::file(&rules), &format!("expect: {{ bots: '*', {key}: '{pattern}', except: '{except}' }}"));
        let breaks = |url: &str| naive::glob_matches(&pattern, url) && !naive::glob_matches(&except, url) && naive::judge(&rules, url).0 != allows;
        prop_assert!(report.errors.is_empty());
        prop_assert!(!report.failures.is_empty() || !URLS.iter().any(|url| breaks(url)));
        for failure in &report.failures {
            prop_assert!(breaks(failure.message.split('`').nth(1).unwrap()), "{}", failure.message);
        }
    }

    #[test]
    fn a_fix_meets_the_policy_or_changes_nothing_and_moves_no_other_verdict(rules in rules(5), allows in any::<bool>(), pattern in "/[ab/]{0,3}\\*?") {
        let yaml = format!("expect: {{ bots: GPTBot, {}: '{pattern}' }}", if allows { "allowed" } else { "blocked" });
        let old = Robots::parse("", naive::file(&rules));
        let new = robotgate::fix::repair(&old, None, &gate("", &yaml).0.demands).unwrap().robots;
        prop_assert!(new.bytes() == old.bytes() || gate(str::from_utf8(new.bytes()).unwrap(), &yaml).1.outcome() == Outcome::Pass);
        for url in URLS.iter() {
            for bot in ["Googlebot", "YandexBot", "GPTBot"].into_iter().filter(|bot| *bot != "GPTBot" || !naive::glob_matches(&pattern, url)) {
                prop_assert_eq!(is_allowed(&old, bot, url), is_allowed(&new, bot, url), "{} {}", bot, url);
            }
        }
    }
}
