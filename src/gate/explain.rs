//! Gathers broken expectations by cause, and words each cause once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::{Claims, Violation};
use super::cohort::Cohort;
use crate::crawler::{Route, View};
use crate::fix::Step;
use crate::lint::site_blocker;
use crate::matrix::Hits;
use crate::policy::Placed;
use crate::problem::{Place, Problem};
use crate::robots::request::Request;
use crate::robots::{Access, RuleId};
use crate::source::list::Location;
use crate::source::{Document, managed};
use crate::words::{agree, count, crawler_name, crawlers, list, quote, quote_whole};

const MOST_POLICY_LABELS: usize = 3;

/// One claim or list that a cause breaks.
#[derive(Clone)]
struct Breach {
    entry: usize,
    place: Place,
    subject: Subject,
    hits: Hits,
}

#[derive(Clone)]
enum Subject {
    Url,
    Pattern(String),
    List(String),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Culprit {
    /// No rule matches what this entry demands blocked; `None` where the file has no rules at all.
    Gap(Option<usize>),
    Line(u32),
}

#[derive(Default)]
struct Cause<'a> {
    /// By case, with a view for which its examples hold.
    breaches: BTreeMap<usize, (Breach, View<'a>)>,
    views: Vec<View<'a>>,
    /// The cohorts whose members are already among `views`.
    cohorts: FxHashSet<*const View<'a>>,
}

pub struct Causes<'a> {
    document: &'a Document,
    claims: &'a Claims<'a>,
    has_rules: bool,
    /// What a CDN added to a served file.
    managed: Vec<managed::Block>,
    all: BTreeMap<(Culprit, Access), Cause<'a>>,
}

pub type ByCase = FxHashMap<usize, Vec<Arc<Problem>>>;

impl<'a> Causes<'a> {
    pub fn new(document: &'a Document, claims: &'a Claims<'a>) -> Self {
        let has_rules = document
            .robots
            .lines()
            .iter()
            .any(|line| matches!(line.lenient, Some(crate::robots::Key::Rule(_))) && !line.value.is_empty());
        let managed = if document.fetched.is_some() { managed::blocks(&document.robots) } else { Vec::new() };
        Self { document, claims, has_rules, managed, all: BTreeMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn add_violation(&mut self, cohort: &Cohort<'a>, violation: &Violation) {
        let claim = cohort.scope.claim(violation.claim);
        let subject =
            if claim.urls.path.contains('*') { Subject::Pattern(claim.urls.path.clone()) } else { Subject::Url };
        let hits = Hits { count: 1, examples: vec![violation.witness.example.clone()] };
        self.add(
            cohort,
            violation.rule,
            claim.access,
            violation.claim as usize,
            &Breach { entry: claim.entry, place: claim.urls.place.clone(), subject, hits },
        );
    }

    pub fn add_listed(
        &mut self,
        cohort: &Cohort<'a>,
        rule: Option<RuleId>,
        entry: usize,
        list: &(Access, Placed<Location>),
        case: usize,
        hits: Hits,
    ) {
        self.add(
            cohort,
            rule,
            list.0,
            case,
            &Breach { entry, place: list.1.place.clone(), subject: Subject::List(list.1.value.name()), hits },
        );
    }

    fn add(&mut self, cohort: &Cohort<'a>, rule: Option<RuleId>, wanted: Access, case: usize, breach: &Breach) {
        let gap = Culprit::Gap(self.has_rules.then_some(breach.entry));
        let culprit = |view: &View<'_>| rule.map_or(gap, |id| Culprit::Line(view.matcher().rule(id).line));
        // Members share ranks, but may read them from different lines.
        for alike in cohort.members.chunk_by(|a, b| rule.is_none() || std::ptr::eq(a.matcher(), b.matcher())) {
            let cause = self.all.entry((culprit(&alike[0]), wanted)).or_default();
            if cause.cohorts.insert(alike.as_ptr()) {
                cause.views.extend(alike);
            }
            let (known, view) = cause.breaches.entry(case).or_insert_with(|| (breach.clone(), alike[0]));
            if (breach.hits.count, view.crawler.prominence()) > (known.hits.count, alike[0].crawler.prominence()) {
                (*known, *view) = (breach.clone(), alike[0]);
            }
        }
    }

    /// One problem for each cause, and the problems of each case.
    pub fn explain(mut self, advice: Option<&[Step]>, is_wrong_kind: bool) -> (Vec<Arc<Problem>>, ByCase) {
        let (mut problems, mut by_case) = (Vec::new(), ByCase::default());
        let mut causes: Vec<_> = std::mem::take(&mut self.all).into_iter().collect();
        causes.sort_by_key(|(_, cause)| cause.breaches.keys().next().copied());
        for ((culprit, wanted), mut cause) in causes {
            cause.views.sort_by_key(|view| (view.crawler.prominence(), view.crawler.key()));
            cause.views.dedup_by_key(|view| view.crawler.key());
            let Some((first, view)) = cause.breaches.values().next() else { continue };
            let problem =
                self.label(Problem::error("expectation", headline(&cause, first, wanted)), &cause, first, view, wanted);
            let problem = Arc::new(problem.help(self.help(&cause, culprit, wanted, advice, is_wrong_kind)));
            cause.breaches.keys().for_each(|&case| by_case.entry(case).or_default().push(Arc::clone(&problem)));
            problems.push(problem);
        }
        (problems, by_case)
    }

    fn label(
        &self,
        mut problem: Problem,
        cause: &Cause<'_>,
        first: &Breach,
        view: &View<'_>,
        wanted: Access,
    ) -> Problem {
        let (robots, example) = (&self.document.robots, &first.hits.examples[0]);
        let (decision, bot) = (view.decide(&Request::new(example)), crawler_name(view.crawler.token()));
        let [winner, beaten] = [decision.winner, decision.beaten].map(|id| id.map(|id| view.matcher().rule(id)));
        match (winner, view.agent_line) {
            (Some(rule), _) => {
                problem = problem.label(
                    &Place::line(robots, rule.line),
                    format!("{} {}", if wanted == Access::Allowed { "blocks" } else { "allows" }, quote(example)),
                )
            }
            (None, Some(line)) => {
                problem = problem
                    .label(&Place::line(robots, line), format!("no rule of this group matches {}", quote(example)))
            }
            (None, None) => {}
        }
        if let (Some(winner), Some(beaten)) = (winner, beaten) {
            let reason =
                if winner.octets == beaten.octets { "loses: Allow wins a tie" } else { "loses to the longer rule" };
            problem = problem.label(&Place::line(robots, beaten.line), reason);
        }
        let mut entries = BTreeSet::new();
        for (breach, _) in cause.breaches.values().take(MOST_POLICY_LABELS) {
            let name =
                self.claims.expectations[breach.entry].entry.name.as_ref().filter(|_| entries.insert(breach.entry));
            problem = problem.label(
                &breach.place,
                format!(
                    "must be {}{}",
                    wanted.name(),
                    name.map(|name| format!(": {}", quote(name))).unwrap_or_default()
                ),
            );
        }
        let unlabelled = cause.breaches.len().saturating_sub(MOST_POLICY_LABELS);
        problem
            .notes
            .extend((unlabelled > 0).then(|| format!("this also breaks {}", count(unlabelled, "more expectation"))));
        let is_merged = view.groups().count() > 1;
        if self.document.exists && (is_merged || !matches!(view.route, Route::Own | Route::Wildcard)) {
            let lines = list(view.groups().map(|group| group.agent_lines[0]), 4);
            problem.notes.push(if is_merged {
                format!("{bot} reads the groups at lines {lines} as one")
            } else {
                format!("{bot} reads {}", view.explain_route())
            });
        }
        problem
    }

    fn help(
        &self,
        cause: &Cause<'_>,
        culprit: Culprit,
        wanted: Access,
        advice: Option<&[Step]>,
        is_wrong_kind: bool,
    ) -> String {
        if !self.document.exists {
            return "serve a robots.txt with status 200: with none, everything is allowed".to_owned();
        }
        if is_wrong_kind {
            return "mend the error above first: crawlers cannot read this file as it is meant".to_owned();
        }
        if let Culprit::Line(line) = culprit
            && cause
                .views
                .iter()
                .any(|view| matches!(view.crawler.key(), "googlebot" | "bingbot") && site_blocker(view) == Some(line))
        {
            return format!(
                "line {line} shuts search engines out of the whole site: if it is a staging rule, keep it out of this build"
            );
        }
        if let Some(block) =
            self.managed.iter().find(|block| matches!(culprit, Culprit::Line(line) if block.lines.contains(&line)))
        {
            return format!(
                "that line is in the block \"{}\", which no deploy changes: change the setting at Cloudflare",
                block.name
            );
        }
        // Line numbers in a served file with such a block are not those of its source.
        let advice = advice.filter(|_| self.managed.is_empty());
        let keys: FxHashSet<&str> = cause.views.iter().map(|view| view.crawler.key()).collect();
        let is_for_it = |step: &&Step| step.crawlers.iter().any(|key| keys.contains(key.as_str()));
        let steps: Vec<String> =
            advice.unwrap_or_default().iter().filter(is_for_it).take(3).map(Step::describe).collect();
        match (steps.is_empty(), culprit, wanted) {
            (false, ..) => format!("`robotgate fix` would {}", steps.join("\nand ")),
            (_, Culprit::Gap(_), _) => {
                "add a `Disallow` rule to that group or, if the policy is wrong, an `except` to the entry".to_owned()
            }
            (_, Culprit::Line(line), Access::Allowed) => format!(
                "narrow line {line}, or add a longer `Allow`; if the block is meant, add an `except` to the entry"
            ),
            (_, Culprit::Line(line), Access::Blocked) => format!(
                "narrow line {line}, or add a longer `Disallow`; if the opening is meant, add an `except` to the entry"
            ),
        }
    }
}

fn headline(cause: &Cause<'_>, first: &Breach, wanted: Access) -> String {
    let who = crawlers(cause.views.iter().map(|view| view.crawler.token()));
    let does = if wanted == Access::Allowed {
        agree(cause.views.len(), "is blocked from", "are blocked from")
    } else {
        "may crawl"
    };
    let (example, wanted) = (quote_whole(&first.hits.examples[0]), wanted.name());
    match &first.subject {
        _ if cause.breaches.len() > 1 => format!("{who} {does} URLs that must be {wanted}, such as {example}"),
        Subject::Url => format!("{who} {does} {example}, which must be {wanted}"),
        Subject::Pattern(pattern) => format!("{who} {does} {example}, but all of {} must be {wanted}", quote(pattern)),
        Subject::List(name) => format!(
            "{who} {does} {} in {} that must be {wanted}{}",
            count(first.hits.count, "URL"),
            quote(name),
            first.hits.for_example()
        ),
    }
}
