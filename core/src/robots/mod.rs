//! robots.txt: a file compiled for one crawler.

mod builder;
mod diff;
mod entry;
mod extras;
mod filters;
mod groups;
mod lines;
mod lint;
mod matcher;
mod path;
mod search;
mod spelling;
mod stored;
mod trie;
mod wildcard;

use alloc::{boxed::Box, format, string::String, vec::Vec};

use builder::Builder;
pub use diff::{Flip, diff};
use entry::Entry;
pub use extras::{Extras, RequestRate, TimeWindow};
use groups::{Bearing, Groups};
use lines::{Field, Lines};
pub use lint::{Finding, lint};
use matcher::Matcher;
use percent_encoding::{CONTROLS, percent_encode};
use serde::{Deserialize, Serialize};

use crate::http_url::check_length;
use crate::saved::{self, Kind};
use crate::{Agent, Error, HttpUrl, Profile};

/// A robots.txt file, compiled for one crawler. Parsing never fails.
#[derive(Clone, Debug)]
pub struct Robots {
    matcher: Matcher,
    /// Each followed by a line feed.
    sitemaps: Box<str>,
    crawl_delay: Option<f64>,
    profile: Profile,
    verbatim: bool,
    unread: Option<Unread>,
}

/// Why a file's rules went unread.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Unread {
    Utf16,
    IgnoredByCrawler,
}

/// An answer, and the line behind it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Explanation {
    /// Whether the URL may be fetched.
    pub allowed: bool,
    /// The deciding line, from 1, if a rule matched.
    pub line: Option<u32>,
    /// That rule, such as `Disallow: /cart`, with its pattern spelt as it was matched.
    pub rule: Option<String>,
    /// The cause, in a few words.
    pub reason: &'static str,
}

impl Robots {
    /// Compiles `body` for a crawler's name or `User-Agent` header. With no profile, the crawler's default applies.
    pub fn new(body: impl AsRef<[u8]>, agent: &str, profile: Option<Profile>) -> Result<Self, Error> {
        Ok(Self::for_agent(body.as_ref(), &Agent::new(agent)?, profile))
    }

    /// The same, taking the name and every URL exactly as Google's parser takes them.
    pub fn verbatim(body: impl AsRef<[u8]>, agent: &str, profile: Option<Profile>) -> Result<Self, Error> {
        Ok(Self { verbatim: true, ..Self::for_agent(body.as_ref(), &Agent::verbatim(agent)?, profile) })
    }

    /// Compiles `body` for a crawler that is already known.
    pub fn for_agent(body: &[u8], agent: &Agent, profile: Option<Profile>) -> Self {
        let profile = profile.unwrap_or_else(|| agent.default_profile());
        let policy = profile.policy();
        let text = lines::readable(body, policy.decodes_utf16);
        let text = &*text;
        let mut groups = Groups::new(agent);
        let mut rules = Builder::new(policy);
        let mut sitemaps = String::new();
        let mut crawl_delay = None::<f64>;
        for line in Lines::new(text) {
            if !groups.in_own_group() && line.is_at_most_a_rule() {
                continue;
            }
            let Some(record) = line.record() else { continue };
            match (groups.read(&record), record.field) {
                (Bearing::Applies, Field::Allow | Field::Disallow) => {
                    let rest = &text[record.value.as_ptr().addr() - text.as_ptr().addr()..];
                    rules.add(rest, record.value.len(), record.field == Field::Allow, line.number);
                }
                (Bearing::Applies, Field::CrawlDelay) => {
                    crawl_delay =
                        crawl_delay.into_iter().chain(extras::decimal(record.value)).reduce(f64::max);
                }
                (Bearing::Supersedes, _) => {
                    rules.clear();
                    crawl_delay = None;
                }
                (_, Field::Sitemap) if !record.value.is_empty() => {
                    sitemaps.reserve(record.value.len() + 1);
                    match str::from_utf8(record.value) {
                        Ok(url) => sitemaps.push_str(url),
                        Err(_) => sitemaps.extend(percent_encode(record.value, CONTROLS)),
                    }
                    sitemaps.push('\n');
                }
                _ => {}
            }
        }
        let unread = if agent.obeys_robots() {
            (lines::is_utf16(body) && !policy.decodes_utf16).then_some(Unread::Utf16)
        } else {
            rules.clear();
            crawl_delay = None;
            Some(Unread::IgnoredByCrawler)
        };
        Self {
            matcher: rules.finish(),
            sitemaps: sitemaps.into(),
            crawl_delay,
            profile,
            verbatim: false,
            unread,
        }
    }

    /// Whether a full URL, or a path that starts with `/`, may be fetched.
    #[inline]
    pub fn allowed(&self, url: impl AsRef<[u8]>) -> Result<bool, Error> {
        Ok(self.decide_url(url.as_ref())?.permits())
    }

    /// The answer and the deciding line, without the text that [`Self::explain`] adds.
    #[inline]
    pub fn check(&self, url: impl AsRef<[u8]>) -> Result<(bool, Option<u32>), Error> {
        let decision = self.decide_url(url.as_ref())?;
        Ok((decision.permits(), decision.entry().map(|entry| entry.line)))
    }

    /// The answer with its deciding line, rule and cause.
    pub fn explain(&self, url: impl AsRef<[u8]>) -> Result<Explanation, Error> {
        let decision = self.decide_url(url.as_ref())?;
        let reason = match (&decision, self.unread) {
            (Decision::Rule(entry), _) if entry.is_implied() => {
                "an allowed index page also allows its directory"
            }
            (Decision::Rule(entry), _) if entry.permits() != entry.is_allow() => {
                "an empty Disallow forbids nothing"
            }
            (Decision::Rule(_), _) => "the longest matching rule decides",
            (Decision::RobotsTxt, _) => "robots.txt itself is always allowed",
            (_, Some(Unread::Utf16)) => {
                "the file is UTF-16, so Google finds no rules in it: save it as UTF-8"
            }
            (_, Some(Unread::IgnoredByCrawler)) => "this crawler ignores robots.txt",
            (_, None) => "no rule for this crawler matches",
        };
        Ok(Explanation {
            allowed: decision.permits(),
            line: decision.entry().map(|entry| entry.line),
            rule: decision.entry().map(|entry| self.rule_text(entry)),
            reason,
        })
    }

    /// The `Sitemap` values, in order. They belong to no group.
    pub fn sitemaps(&self) -> impl Iterator<Item = &str> {
        self.sitemaps.split_terminator('\n')
    }

    /// The same as one text, each followed by a line feed.
    pub fn sitemap_lines(&self) -> &str {
        &self.sitemaps
    }

    /// This crawler's `Crawl-delay` in seconds. Only `rfc9309` applies it.
    pub fn crawl_delay(&self) -> Option<f64> {
        self.crawl_delay
    }

    /// The profile in use.
    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// How many rules can match for this crawler.
    pub fn rule_count(&self) -> usize {
        self.matcher.stated().count()
    }

    /// As bytes that [`Self::load`] reads, in any language.
    pub fn save(&self) -> Vec<u8> {
        saved::save(Kind::Robots, self)
    }

    /// Reads what [`Self::save`] wrote.
    pub fn load(data: &[u8]) -> Result<Self, Error> {
        saved::load(Kind::Robots, data)
    }

    /// The line that disallows a URL, as evidence for a verdict.
    pub fn objection(&self, url: &HttpUrl) -> Option<String> {
        let unify = self.profile.policy().unifies_escapes;
        let decision = match path::if_normal(url.as_str().as_bytes(), unify) {
            Some(start) => self.decide(url.as_str().as_bytes(), start),
            None => self.decide(&path::respelt(url.path().as_bytes(), unify), 0),
        };
        let entry = decision.entry().filter(|entry| !entry.permits())?;
        Some(format!("robots.txt line {}: Disallow: {}", entry.line, self.matcher.pattern(entry)))
    }

    fn rule_text(&self, entry: &Entry) -> String {
        let field = if entry.is_allow() { "Allow:" } else { "Disallow:" };
        match self.matcher.pattern(entry) {
            "" => field.into(),
            pattern => [field, pattern].join(" "),
        }
    }

    #[inline]
    fn decide_url(&self, url: &[u8]) -> Result<Decision<'_>, Error> {
        check_length(url)?;
        match path::if_normal(url, self.profile.policy().unifies_escapes) {
            Some(start) if !self.verbatim => Ok(self.decide_inline(url, start)),
            _ => self.decide_unusual_url(url),
        }
    }

    #[inline(never)]
    fn decide_unusual_url(&self, url: &[u8]) -> Result<Decision<'_>, Error> {
        let unify = self.profile.policy().unifies_escapes;
        Ok(match (self.verbatim, unify) {
            (true, false) => self.decide(&path::verbatim(url), 0),
            (true, true) => self.decide(&path::respelt(&path::verbatim(url), unify), 0),
            (false, _) => self.decide(&path::normalised(url, unify)?, 0),
        })
    }

    /// For the path `url[start..]`.
    #[inline(never)]
    fn decide(&self, url: &[u8], start: usize) -> Decision<'_> {
        self.decide_inline(url, start)
    }

    #[inline(always)]
    fn decide_inline(&self, url: &[u8], start: usize) -> Decision<'_> {
        if self.profile.policy().always_allows_robots_txt && url[start..] == *b"/robots.txt" {
            return Decision::RobotsTxt;
        }
        self.matcher.deciding(url, start).map_or(Decision::NoRule, Decision::Rule)
    }
}

enum Decision<'a> {
    NoRule,
    /// RFC 9309 §2.2.2: `/robots.txt` is implicitly allowed.
    RobotsTxt,
    Rule(&'a Entry),
}

impl Decision<'_> {
    #[inline]
    fn entry(&self) -> Option<&Entry> {
        if let Self::Rule(entry) = self { Some(entry) } else { None }
    }

    #[inline]
    fn permits(&self) -> bool {
        self.entry().is_none_or(Entry::permits)
    }
}
