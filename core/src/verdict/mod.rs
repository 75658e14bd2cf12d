//! Verdicts, and the one for each status and failure.

pub(crate) mod client_errors;
pub(crate) mod judged;
pub(crate) mod names;
pub(crate) mod recorded;
pub(crate) mod rules;

use alloc::{string::String, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::saved::{self, Kind};
use crate::{Basis, Canonical, CrawlRate, Directives, Error, Failure, IndexEffect, Outcome, Rule};

/// What a crawler does with a URL, and why.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Verdict {
    rule: Rule,
    canonical: Canonical,
    #[serde(default, deserialize_with = "valid_status")]
    status: Option<u16>,
    failure: Option<Failure>,
    details: Option<Arc<Details>>,
}

fn valid_status<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u16>, D::Error> {
    let status = Option::<u16>::deserialize(deserializer)?;
    status.map(|status| classify(status.into())).transpose().map_err(de::Error::custom)?;
    Ok(status)
}

/// What a verdict knows beyond its rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Details {
    /// What decided it: the error message found, the robots.txt line, the refused target.
    pub evidence: Option<String>,
    /// Where a redirect points.
    pub target: Option<String>,
    /// The page's `rel=canonical`, unless it names several different ones.
    pub canonical_url: Option<String>,
    /// The robots meta tags and `X-Robots-Tag` headers that bind this crawler.
    pub directives: Directives,
    /// Whether the response reached the crawler's size limit, so that only its start counts.
    pub size_limited: bool,
}

static NO_DETAILS: Details = Details {
    evidence: None,
    target: None,
    canonical_url: None,
    directives: Directives::NONE,
    size_limited: false,
};

/// The verdict for an HTTP status alone.
#[inline]
pub fn classify(status: i64) -> Result<Verdict, Error> {
    let rule = match status {
        0 => return Err(Error::NoStatus),
        100..=199 => Rule::Informational,
        200 => Rule::Success,
        201 | 202 => Rule::Accepted,
        204 => Rule::NoContent,
        205 => Rule::ResetContent,
        203 | 206..=299 => Rule::OtherSuccess,
        301 | 308 => Rule::PermanentRedirect,
        302 | 303 | 307 => Rule::TemporaryRedirect,
        304 => Rule::NotModified,
        300 | 305 | 306 | 309..=399 => Rule::OtherRedirect,
        401 => Rule::Unauthorized,
        403 => Rule::Forbidden,
        404 | 410 => Rule::NotFound,
        429 => Rule::TooManyRequests,
        400..=499 => Rule::OtherClientError,
        500..=599 => Rule::ServerError,
        600..=999 => Rule::NonStandardStatus,
        _ => return Err(Error::BadStatus(status)),
    };
    Ok(Verdict { status: Some(status as u16), ..Verdict::from(rule) })
}

impl From<Rule> for Verdict {
    #[inline]
    fn from(rule: Rule) -> Self {
        let canonical = match rule {
            Rule::PermanentRedirect | Rule::InstantRefresh => Canonical::Strong,
            Rule::TemporaryRedirect | Rule::OtherRedirect | Rule::DelayedRefresh => Canonical::Weak,
            _ => Canonical::None,
        };
        Self { rule, canonical, status: None, failure: None, details: None }
    }
}

impl From<Failure> for Verdict {
    fn from(failure: Failure) -> Self {
        use Failure::*;
        let rule = match failure {
            Dns | DnsNotFound | DnsTemporary => Rule::DnsError,
            Timeout => Rule::Timeout,
            Refused | Unreachable | Reset => Rule::ConnectionError,
            Tls | Certificate => Rule::TlsError,
            EmptyReply | Truncated | Protocol | Decoding | Other => Rule::BrokenResponse,
        };
        Self { failure: Some(failure), ..Self::from(rule) }
    }
}

impl Verdict {
    /// What happened.
    pub fn outcome(&self) -> Outcome {
        self.rule.outcome()
    }

    /// What it does to the URL's place in the index.
    pub fn index(&self) -> IndexEffect {
        self.effects().0
    }

    /// What it does to the host's crawl rate.
    pub fn crawl_rate(&self) -> CrawlRate {
        self.effects().1
    }

    fn effects(&self) -> (IndexEffect, CrawlRate) {
        use Outcome::*;
        match self.outcome() {
            Ok => (IndexEffect::Eligible, CrawlRate::Recover),
            Soft404 | Noindex => (IndexEffect::Remove, CrawlRate::Recover),
            Redirect => (IndexEffect::Target, CrawlRate::Unchanged),
            NotModified => (IndexEffect::Unchanged, CrawlRate::Recover),
            RedirectError | ClientError => (IndexEffect::Remove, CrawlRate::Unchanged),
            ServerError | NetworkError => (IndexEffect::KeepForNow, CrawlRate::SlowDown),
            Blocked => (IndexEffect::UrlOnly, CrawlRate::Unchanged),
            RobotsUnreachable => (IndexEffect::Unchanged, CrawlRate::SlowDown),
            Informational => (IndexEffect::Unchanged, CrawlRate::Unchanged),
        }
    }

    /// The redirect's signal or, for a visit, that of its whole chain.
    pub fn canonical(&self) -> Canonical {
        self.canonical
    }

    /// The response's status. For `robots_unreachable`, that of robots.txt.
    pub fn status(&self) -> Option<u16> {
        self.status
    }

    /// The kind of network error. For `robots_unreachable`, that of robots.txt.
    pub fn failure(&self) -> Option<Failure> {
        self.failure
    }

    /// The rule that decided.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// How well that rule is known.
    pub fn basis(&self) -> Basis {
        self.rule.basis()
    }

    /// Search Console's wording, where it is known to have one.
    pub fn label(&self) -> Option<&'static str> {
        self.rule.label()
    }

    /// What it means, and what to do about it.
    pub fn explanation(&self) -> &'static str {
        self.rule.meaning()
    }

    /// The evidence, the redirect's target, and what the page says.
    pub fn details(&self) -> &Details {
        self.details.as_deref().unwrap_or(&NO_DETAILS)
    }

    /// A verdict that a binding has taken apart.
    #[doc(hidden)]
    pub fn from_parts(
        rule: Rule,
        canonical: Canonical,
        status: Option<u16>,
        failure: Option<Failure>,
    ) -> Self {
        Self { rule, canonical, status, failure, details: None }
    }

    pub(crate) fn with_details(self, details: Details) -> Self {
        Self { details: (details != NO_DETAILS).then(|| Arc::new(details)), ..self }
    }

    /// As bytes that [`Self::load`] reads, in any language.
    pub fn save(&self) -> alloc::vec::Vec<u8> {
        saved::save(Kind::Verdict, self)
    }

    /// Reads what [`Self::save`] wrote.
    pub fn load(data: &[u8]) -> Result<Self, Error> {
        saved::load(Kind::Verdict, data)
    }

    /// The same status or failure, decided by another rule.
    pub(crate) fn under(&self, rule: Rule) -> Self {
        Self { status: self.status, failure: self.failure, ..Self::from(rule) }
    }

    pub(crate) fn with_canonical(self, canonical: Canonical) -> Self {
        Self { canonical, ..self }
    }

    /// The same verdict with only the target of its redirect, as an export may record it.
    pub fn with_target(self, target: Option<String>) -> Self {
        self.with_details(Details { target, ..Details::default() })
    }

    /// The same verdict with only what decided it.
    pub fn with_evidence(self, evidence: String) -> Self {
        self.with_details(Details { evidence: Some(evidence), ..Details::default() })
    }
}
