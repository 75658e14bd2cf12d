//! The order in which to fix things. It is ours, not Google's.

use clap::ValueEnum;
use crawlrules_core::{Outcome, Severity};
use serde::Serialize;

/// Worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ValueEnum)]
#[serde(into = "&str")]
pub enum Priority {
    Error,
    Warning,
    Unknown,
    Note,
    #[value(skip)]
    Ok,
}

impl From<Priority> for &str {
    fn from(priority: Priority) -> Self {
        match priority {
            Priority::Error => "error",
            Priority::Warning => "warning",
            Priority::Unknown => "unknown",
            Priority::Note => "note",
            Priority::Ok => "ok",
        }
    }
}

impl From<Outcome> for Priority {
    fn from(outcome: Outcome) -> Self {
        use Outcome::*;
        match outcome {
            RobotsUnreachable | ServerError | NetworkError | RedirectError => Self::Error,
            ClientError | Soft404 => Self::Warning,
            Blocked | Noindex | Redirect | Informational => Self::Note,
            Ok | NotModified => Self::Ok,
        }
    }
}

impl From<Severity> for Priority {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Error,
            Severity::Warning => Self::Warning,
            Severity::Note => Self::Note,
        }
    }
}
