//! Which lines of a file speak to one crawler.

use super::lines::{Field, Record};
use crate::agent::{Agent, Closeness};

/// Follows the `User-agent` lines of a file for one crawler.
pub(super) struct Groups<'a> {
    agent: &'a Agent,
    /// The closest that any line has named the crawler so far.
    best: Closeness,
    /// The closest in the current group, which only a rule can end.
    group: Closeness,
    /// The closest in the latest unbroken run of `User-agent` lines.
    run: Closeness,
    group_has_rules: bool,
    run_is_open: bool,
}

/// What a record means for the crawler.
#[derive(PartialEq, Eq)]
pub(super) enum Bearing {
    None,
    /// It applies, unless a closer group turns up.
    Applies,
    /// It opens a closer group, so what applied before no longer does.
    Supersedes,
}

impl<'a> Groups<'a> {
    pub fn new(agent: &'a Agent) -> Self {
        let none = Closeness::UNRELATED;
        Self { agent, best: none, group: none, run: none, group_has_rules: false, run_is_open: false }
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
        let applies = match record.field {
            Field::UserAgent => return self.read_agent(record.value),
            Field::Allow | Field::Disallow => {
                self.read_rule();
                self.in_own_group()
            }
            Field::Sitemap | Field::CrawlDelay | Field::Other => self.is_best(self.run),
        };
        self.run_is_open = false;
        if applies { Bearing::Applies } else { Bearing::None }
    }

    #[inline(always)]
    pub fn read_rule(&mut self) {
        (self.group_has_rules, self.run_is_open) = (true, false);
    }

    #[inline(always)]
    fn read_agent(&mut self, value: &[u8]) -> Bearing {
        let closeness = self.agent.closeness(value);
        self.group = if self.group_has_rules { closeness } else { self.group.max(closeness) };
        self.run = if self.run_is_open { self.run.max(closeness) } else { closeness };
        (self.group_has_rules, self.run_is_open) = (false, true);
        if closeness <= self.best {
            return Bearing::None;
        }
        self.best = closeness;
        Bearing::Supersedes
    }
}
