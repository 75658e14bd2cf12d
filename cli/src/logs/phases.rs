//! One origin's robots.txt phases, replayed through the core's cache.

use crawlrules_core::{Outcome, Phase, Response, RobotsCache, Time, Verdict};

/// One log often holds an http origin that redirects and the https one that answers. So a redirect this soon
/// after a direct answer is taken to be the other origin's, and ends no outage. The figure is ours.
const SHARED_LOG_MILLIS: i64 = 24 * 3_600_000;

/// A stretch of time in one phase.
pub struct Span {
    pub phase: Phase,
    pub from: Time,
    /// `None` if it lasts to the end of the log.
    pub until: Option<Time>,
    pub outage_since: Option<Time>,
    /// The answer to the latest fetch of robots.txt when it began.
    pub status: u16,
    /// Whether the log shows what Google had before the outage.
    pub knows_last_fetch: bool,
    pub robots_requests: u64,
    pub page_requests: u64,
}

pub struct Phases {
    pub spans: Vec<Span>,
    pub skipped_redirects: bool,
    answered_at: Option<Time>,
    cache: RobotsCache,
    blank_cache: RobotsCache,
    status: u16,
    knows_last_fetch: bool,
    now: Time,
}

impl Phases {
    pub fn new(cache: RobotsCache) -> Self {
        let blank_cache = cache.clone();
        Self {
            spans: Vec::new(),
            skipped_redirects: false,
            answered_at: None,
            cache,
            blank_cache,
            status: 0,
            knows_last_fetch: false,
            now: Time::default(),
        }
    }

    pub fn record_robots(&mut self, time: Time, status: u16, verdict: &Verdict) {
        self.advance(time);
        if verdict.outcome() != Outcome::Redirect {
            self.answered_at = Some(time);
        } else if self
            .answered_at
            .is_some_and(|answered| time.millis() - answered.millis() <= SHARED_LOG_MILLIS)
        {
            self.skipped_redirects = true;
            return;
        }
        let recorded = match (verdict.outcome(), verdict.failure()) {
            (_, Some(failure)) => self.cache.fail(time, failure),
            // The file is wherever the redirect led, which the log does not say.
            (Outcome::Redirect, _) => {
                self.cache = self.blank_cache.clone();
                Ok(())
            }
            // A 304 shows that Google has a copy, though the log may begin after it was fetched.
            (Outcome::NotModified, _) => self.cache.respond(time, &Response::new(200).with_body(b"")),
            // The log has no body, and no phase depends on what the rules say.
            _ => self.cache.respond(time, &Response::new(status.into()).with_body(b"")),
        };
        recorded.expect("the status was checked on intake, and the response has a body");
        if self.cache.outage_since().is_none() {
            self.knows_last_fetch = self.cache.phase(time) != Phase::Unknown;
        }
        self.status = status;
        self.mark(time).robots_requests += 1;
    }

    pub fn record_page(&mut self, time: Time, verdict: &Verdict) {
        self.advance(time);
        self.cache.record_page(time, verdict);
        if let Some(span) = self.spans.last_mut() {
            span.page_requests += 1;
            self.mark(time);
        }
    }

    /// Passes through the changes that time alone brings.
    pub fn advance(&mut self, time: Time) {
        while let Some(milestone) = self.cache.next_milestone(self.now).filter(|&milestone| milestone <= time)
        {
            self.now = milestone;
            self.mark(milestone);
        }
        self.now = time;
    }

    /// The span at `time`, which is a new one if the phase has changed.
    fn mark(&mut self, time: Time) -> &mut Span {
        let phase = self.cache.phase(time);
        if self.spans.last().is_none_or(|span| span.phase != phase) {
            if let Some(ended) = self.spans.last_mut() {
                ended.until = Some(time);
            }
            self.spans.push(Span {
                phase,
                from: time,
                until: None,
                outage_since: self.cache.outage_since(),
                status: self.status,
                knows_last_fetch: self.knows_last_fetch,
                robots_requests: 0,
                page_requests: 0,
            });
        }
        self.spans.last_mut().expect("there is a span by now")
    }
}
