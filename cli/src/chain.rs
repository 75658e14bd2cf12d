//! How a chain of redirects ended, for `audit` and `check` alike.

use crawlrules_core::{Named, Outcome, Rule, Verdict};

use crate::output::{Priority, Topic};

/// From this many hops a chain is worth shortening. The figure is ours.
const LONG_HOPS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChainEnd {
    Complete,
    Long,
    Incomplete,
    BlockedHop,
    EndsInError,
    Broken(Rule),
}

impl ChainEnd {
    /// `last` is the verdict on the last URL, if that is known.
    pub fn of(hops: usize, last: Option<&Verdict>) -> Self {
        use Outcome::*;
        match last.map(|verdict| (verdict.outcome(), verdict.rule())) {
            Some((RedirectError, rule)) => Self::Broken(rule),
            Some((Blocked, _)) => Self::BlockedHop,
            Some((ClientError | Soft404 | ServerError | NetworkError | RobotsUnreachable, _)) => {
                Self::EndsInError
            }
            _ if hops >= LONG_HOPS => Self::Long,
            None => Self::Incomplete,
            Some(_) => Self::Complete,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Long => "long",
            Self::Incomplete => "incomplete",
            Self::BlockedHop => "blocked_hop",
            Self::EndsInError => "ends_in_error",
            Self::Broken(rule) => rule.name().trim_start_matches("redirect."),
        }
    }

    /// `first` is the rule of the chain's first hop.
    pub fn topic(self, first: Rule) -> Topic {
        let (priority, title, advice) = match self {
            Self::Complete => return first.into(),
            Self::Broken(rule) => return rule.into(),
            Self::Long => (
                Priority::Warning,
                "Long redirect chain",
                "Each hop costs a request, and the chain is only as strong as its weakest hop. Redirect straight to the final URL.",
            ),
            Self::Incomplete => (
                Priority::Note,
                "Redirect whose end is not known",
                "The input has no answer for where the chain leads. Crawl the target too, or run crawlrules check on it.",
            ),
            Self::BlockedHop => {
                (Priority::Warning, "Redirect to a blocked URL", Rule::DisallowedHop.meaning())
            }
            Self::EndsInError => (
                Priority::Error,
                "Redirect that ends in an error",
                "The crawler follows the chain and gets no content. Fix the target, or redirect to a page that works.",
            ),
        };
        Topic::of_urls(priority, title, advice)
    }
}
