//! How compiled rules are saved: as the rules themselves, so that the compiled layout is free to change.

use alloc::{borrow::Cow, vec::Vec};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::matcher::builder::Builder;
use super::syntax::pattern::starts_as_paths_do;
use super::{Robots, Unread};
use crate::Profile;
use crate::limits::{ROBOTS_BYTES, ROBOTS_LINE_BYTES};

/// Escaping makes at most three bytes of one.
const LONGEST_PATTERN: usize = 3 * ROBOTS_LINE_BYTES;
/// A UTF-16 unit can become three bytes, each then escaped.
const MOST_PATTERN_BYTES: usize = 5 * ROBOTS_BYTES;

#[derive(Serialize, Deserialize)]
struct StoredRobots<'a> {
    profile: Profile,
    verbatim: bool,
    unread: Option<Unread>,
    crawl_delay: Option<f64>,
    #[serde(borrow)]
    sitemaps: Cow<'a, str>,
    #[serde(borrow)]
    rules: Vec<StoredRule<'a>>,
}

#[derive(Serialize, Deserialize)]
struct StoredRule<'a> {
    line: u32,
    allows: bool,
    #[serde(borrow)]
    pattern: Cow<'a, str>,
}

impl StoredRule<'_> {
    fn is_valid(&self) -> bool {
        let pattern = self.pattern.as_bytes();
        starts_as_paths_do(pattern)
            && pattern.len() <= LONGEST_PATTERN
            && pattern.is_ascii()
            && memchr::memchr3(0, b'\n', b'\r', pattern).is_none()
    }
}

impl Serialize for Robots {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = |entry| StoredRule {
            pattern: self.matcher.pattern(entry).into(),
            line: entry.line,
            allows: entry.is_allow(),
        };
        let mut rules: Vec<_> = self.matcher.stated().map(stored).collect();
        rules.sort_by_key(|rule| rule.line);
        let Self { profile, verbatim, unread, crawl_delay, .. } = *self;
        StoredRobots { profile, verbatim, unread, crawl_delay, sitemaps: self.sitemap_lines().into(), rules }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Robots {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredRobots { profile, verbatim, unread, crawl_delay, sitemaps, rules } =
            Deserialize::deserialize(deserializer)?;
        let is_valid = rules.iter().all(StoredRule::is_valid)
            && rules.iter().map(|rule| rule.pattern.len() + 1).sum::<usize>() <= MOST_PATTERN_BYTES
            && crawl_delay.is_none_or(|delay| delay.is_finite() && delay >= 0.0);
        if !is_valid {
            return Err(de::Error::custom("no robots.txt file compiles to these rules"));
        }
        let mut builder = Builder::new(profile.policy());
        rules.iter().for_each(|rule| builder.add_respelt(rule.pattern.as_bytes(), rule.allows, rule.line));
        Ok(Self {
            matcher: builder.finish(),
            sitemaps: sitemaps.as_bytes().into(),
            crawl_delay,
            profile,
            verbatim,
            unread,
        })
    }
}
