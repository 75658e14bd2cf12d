//! What a person reads first: findings, worst first.

use std::io;

use crawlrules_core::{Basis, Outcome, Rule};
use indexmap::IndexMap;
use serde::Serialize;
use thousands::Separable;

use super::{Cell, Priority, Records, Shown, Sink};
use crate::logs::Timeline;

/// Examples that the HTML report shows of one finding.
const EXAMPLES: usize = 8;

/// What a person reads first.
#[derive(Default, Serialize)]
pub struct Summary {
    /// Lines that only the text format has, before all else.
    #[serde(skip)]
    pub listing: Vec<Shown>,
    /// What was done.
    pub title: Shown,
    /// What was read, in figures.
    pub facts: Vec<Shown>,
    /// Worst first.
    pub findings: Vec<Finding>,
    /// The worst record, for a job that lists its records in place of findings.
    #[serde(skip)]
    pub(crate) worst: Option<Priority>,
    /// Whether the job left URLs unfetched, or judged nothing. No gate passes then.
    #[serde(skip)]
    pub is_incomplete: bool,
    pub(crate) timeline: Option<Timeline>,
    /// What the input cannot show, and what was assumed.
    pub notes: Vec<Shown>,
    /// The columns that the HTML report's table shows.
    pub(crate) main_columns: &'static [&'static str],
    /// Further arrays for the JSON format.
    #[serde(skip)]
    pub tables: Vec<(&'static str, Table)>,
}

impl Summary {
    /// The title, facts, findings and notes, among what the HTML report draws.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a summary has only string keys")
    }
}

/// A kind of finding.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Topic {
    pub priority: Priority,
    pub title: &'static str,
    pub advice: &'static str,
    /// What is counted.
    pub unit: &'static str,
}

impl Topic {
    pub const UNJUDGED: Self = Self {
        priority: Priority::Unknown,
        title: "Could not be judged",
        advice: "Each is kept in the records, with its line and the reason.",
        unit: "line",
    };

    pub const fn of_urls(priority: Priority, title: &'static str, advice: &'static str) -> Self {
        Self { priority, title, advice, unit: "URL" }
    }
}

impl From<Rule> for Topic {
    fn from(rule: Rule) -> Self {
        let title = match (rule, rule.outcome()) {
            (Rule::TooManyRequests, _) => "Too many requests (429)",
            (Rule::RedirectLoop, _) => "Redirect loop",
            (Rule::TooManyHops, _) => "Too many redirects",
            (Rule::PermanentRedirect, _) => "Permanent redirect",
            (Rule::TemporaryRedirect, _) => "Temporary redirect",
            (_, outcome) => rule.label().unwrap_or_else(|| outcome_title(outcome)),
        };
        Self::of_urls(rule.outcome().into(), title, rule.meaning())
    }
}

fn outcome_title(outcome: Outcome) -> &'static str {
    outcome.meaning().trim_end_matches('.')
}

/// A verdict's outcome, with a warning where the rule is not Google's word.
pub fn headline(rule: Rule) -> String {
    let caveat = if rule.basis() == Basis::Inferred { ", inferred" } else { "" };
    format!("{} ({rule}{caveat})", rule.outcome())
}

/// One kind of problem, with how often it was found.
#[derive(Serialize)]
pub struct Finding {
    /// How soon to fix it.
    pub priority: Priority,
    /// Its name.
    pub title: &'static str,
    /// What it means, and what to do.
    pub advice: &'static str,
    /// How many cases there are.
    pub count: u64,
    /// The count with its unit.
    pub amount: String,
    /// The first few cases.
    pub examples: Vec<Shown>,
}

/// Counts cases by topic, and keeps the first few of each.
#[derive(Default)]
pub struct Findings(IndexMap<Topic, (u64, Vec<Shown>), foldhash::fast::RandomState>);

impl Findings {
    pub fn add(&mut self, topic: Topic, example: impl FnOnce() -> String) {
        let (count, examples) = self.0.entry(topic).or_default();
        *count += 1;
        if examples.len() < EXAMPLES && topic.priority != Priority::Ok {
            examples.push(example().into());
        }
    }

    /// By priority, then with topics about the whole site before those about URLs, then by count.
    pub fn worst_first(self) -> Vec<Finding> {
        let mut topics: Vec<_> = self.0.into_iter().collect();
        topics.sort_by_key(|(topic, (count, _))| (topic.priority, topic.unit == "URL", !count, topic.title));
        let finding = |(Topic { priority, title, advice, unit }, (count, examples))| Finding {
            priority,
            title,
            advice,
            count,
            amount: counted(count, unit),
            examples,
        };
        topics.into_iter().map(finding).collect()
    }
}

pub fn counted(count: u64, unit: &str) -> String {
    format!("{} {unit}{}", count.separate_with_commas(), if count == 1 { "" } else { "s" })
}

/// Records that are few enough to hold.
pub struct Table {
    columns: Vec<&'static str>,
    rows: Vec<(Priority, Vec<Cell<'static>>)>,
}

impl Table {
    pub(crate) fn new(columns: &[&'static str]) -> Self {
        Self { columns: columns.into(), rows: Vec::new() }
    }

    pub(crate) fn push(&mut self, priority: Priority, cells: impl IntoIterator<Item = Cell<'static>>) {
        self.rows.push((priority, cells.into_iter().collect()));
    }

    pub(crate) fn worst(&self) -> Option<Priority> {
        self.rows.iter().map(|(priority, _)| *priority).min()
    }
}

impl Records for Table {
    fn columns(&self) -> Vec<&'static str> {
        self.columns.clone()
    }

    fn each(&self, sink: &mut Sink<'_>) -> io::Result<()> {
        self.rows.iter().try_for_each(|(priority, cells)| sink(*priority, cells))
    }
}
