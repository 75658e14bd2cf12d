//! Which lines of a file speak to one crawler.

use super::lines::{Field, Record};
use crate::agent::{Agent, Closeness};

/// Where a file's groups start. Only a rule ends a group, and any other field ends a run of `User-agent` lines.
#[derive(Default)]
pub struct Boundaries {
    group_is_open: bool,
    run_is_open: bool,
}

impl Boundaries {
    /// Whether the field starts a group, and whether it starts a run.
    #[inline(always)]
    pub fn read(&mut self, field: Field) -> (bool, bool) {
        let is_agent = field == Field::UserAgent;
        let starts = (is_agent && !self.group_is_open, is_agent && !self.run_is_open);
        self.group_is_open =
            is_agent || self.group_is_open && !matches!(field, Field::Allow | Field::Disallow);
        self.run_is_open = is_agent;
        starts
    }
}

/// Follows the `User-agent` lines of a file for one crawler.
pub struct Groups<'a> {
    agent: &'a Agent,
    /// The closest that any line has named the crawler so far.
    best: Closeness,
    /// The closest in the current group, which only a rule can end.
    group: Closeness,
    /// The closest in the latest unbroken run of `User-agent` lines.
    run: Closeness,
    boundaries: Boundaries,
}

/// What a record means for the crawler.
#[derive(PartialEq, Eq)]
pub enum Bearing {
    None,
    /// It applies, unless a closer group turns up.
    Applies,
    /// It opens a closer group, so what applied before no longer does.
    Supersedes,
}

impl<'a> Groups<'a> {
    pub fn new(agent: &'a Agent) -> Self {
        let none = Closeness::UNRELATED;
        Self { agent, best: none, group: none, run: none, boundaries: Boundaries::default() }
    }

    /// Whether rules apply here. Where they do not, they need not be shown to [`Self::read`].
    #[inline]
    pub fn in_own_group(&self) -> bool {
        self.is_best(self.group)
    }

    #[inline]
    fn is_best(&self, closeness: Closeness) -> bool {
        closeness == self.best && closeness != Closeness::UNRELATED
    }

    #[inline(always)]
    pub fn read(&mut self, record: &Record<'_>) -> Bearing {
        let (starts_group, starts_run) = self.boundaries.read(record.field);
        let closeness = match record.field {
            Field::UserAgent => self.agent.closeness(record.value),
            Field::Allow | Field::Disallow if self.in_own_group() => return Bearing::Applies,
            Field::Sitemap | Field::CrawlDelay | Field::Other if self.is_best(self.run) => {
                return Bearing::Applies;
            }
            _ => return Bearing::None,
        };
        self.group = if starts_group { closeness } else { self.group.max(closeness) };
        self.run = if starts_run { closeness } else { self.run.max(closeness) };
        if closeness <= self.best {
            return Bearing::None;
        }
        self.best = closeness;
        Bearing::Supersedes
    }

    /// Takes a rule without reading it.
    #[inline(always)]
    pub fn pass_rule(&mut self) {
        self.boundaries.read(Field::Disallow);
    }
}
