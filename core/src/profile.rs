//! What differs between profiles, as rows of data.

use crate::time::{DAY, HOUR, Millis};
use crate::{Profile, Rule};

/// A point at which an outage can move to its next phase.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Milestone {
    TwelveHours,
    ThirtyDays,
}

impl Milestone {
    pub const ALL: [Self; 2] = [Self::TwelveHours, Self::ThirtyDays];

    pub fn length(self) -> Millis {
        match self {
            Self::TwelveHours => 12 * HOUR,
            Self::ThirtyDays => 30 * DAY,
        }
    }

    /// The most that one stretch with no fetch counts towards it (inferred).
    pub fn longest_gap(self) -> Millis {
        self.length() / 4
    }
}

pub(crate) struct Policy {
    /// Until when nothing is crawled once robots.txt becomes unreachable.
    pub hold: Milestone,
    /// The rule behind that hold.
    pub hold_rule: Rule,
    /// When an outage ends the use of the last good copy, if it ever does.
    pub forget_copy_after: Option<Milestone>,
    /// The cap on `Cache-Control: max-age`.
    pub longest_cache: Millis,
    pub applies_crawl_delay: bool,
    /// Whether different spellings of one character are equal (RFC 9309 §2.2.2).
    pub unifies_escapes: bool,
    /// Whether `Allow: /dir/index.html` also allows `/dir/`.
    pub index_allows_directory: bool,
    pub always_allows_robots_txt: bool,
    pub decodes_utf16: bool,
    /// The longest delay, in seconds, of a refresh that is a redirect. A session's time-out has a longer one.
    pub longest_refresh: u32,
}

const GOOGLE: Policy = Policy {
    hold: Milestone::TwelveHours,
    hold_rule: Rule::RobotsOutage,
    forget_copy_after: Some(Milestone::ThirtyDays),
    // Inferred: Google says that max-age may lengthen the 24 hours, but not how far.
    longest_cache: 7 * DAY,
    applies_crawl_delay: false,
    unifies_escapes: false,
    index_allows_directory: true,
    always_allows_robots_txt: false,
    decodes_utf16: false,
    longest_refresh: u32::MAX,
};

const GOOGLE_2021: Policy = Policy { hold: Milestone::ThirtyDays, forget_copy_after: None, ..GOOGLE };

const RFC_9309: Policy = Policy {
    hold: Milestone::ThirtyDays,
    hold_rule: Rule::RobotsOutageRfc,
    forget_copy_after: None,
    longest_cache: DAY,
    applies_crawl_delay: true,
    unifies_escapes: true,
    index_allows_directory: false,
    always_allows_robots_txt: true,
    decodes_utf16: true,
    // Inferred.
    longest_refresh: 60,
};

impl Profile {
    #[inline]
    pub(crate) fn policy(self) -> &'static Policy {
        match self {
            Self::Google => &GOOGLE,
            Self::Google2021 => &GOOGLE_2021,
            Self::Rfc9309 => &RFC_9309,
        }
    }
}
