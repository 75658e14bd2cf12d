//! Visits to sites that answer at random.

use std::collections::HashMap;

use crawlrules_core::bindings::*;
use crawlrules_core::*;
use fastrand::Rng;

use crate::outages::was_watched;

const MINUTE: i64 = 60_000;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
const ORIGINS: [&str; 3] = ["https://a.example", "http://a.example", "https://b.example"];
const SECTIONS: [&str; 3] = ["/x", "/y", "/z"];
/// Each of up to 11 pages may need robots.txt, which may take 6 requests.
const MOST_FETCHES: usize = 11 * 7;

fn any_url(random: &mut Rng) -> String {
    format!("{}{}{}", ORIGINS[random.usize(..3)], SECTIONS[random.usize(..3)], random.u8(..20))
}

/// One answer. Status 0 stands for a timeout.
#[derive(Debug)]
struct Answer {
    status: i64,
    header: (&'static str, String),
    /// The section that the body disallows, if it is read as robots.txt.
    section: &'static str,
    crawl_delay: u8,
}

impl Answer {
    fn any(random: &mut Rng, statuses: &[i64]) -> Self {
        let status = statuses[random.usize(..statuses.len())];
        let number = random.choice(["0", "90", "7200", "400000", "99999999999999999999"]).unwrap();
        let header = match (status, random.u8(..8)) {
            (_, 0) => ("server", "test".into()),
            (301 | 302, _) => ("location", any_url(random)),
            (429 | 503, 1..5) => ("retry-after", number.into()),
            (_, 1) => ("refresh", format!("0; url={}", any_url(random))),
            (_, 2..4) => ("cache-control", format!("max-age={number}")),
            _ => ("server", "test".into()),
        };
        Self { status, header, section: SECTIONS[random.usize(..3)], crawl_delay: random.u8(..3) }
    }

    fn give(&self, visit: &mut Visit, now: i64) {
        let now = Time::from_unix_millis(now);
        let body = format!("User-agent: *\nDisallow: {}\nCrawl-delay: {}", self.section, self.crawl_delay);
        let headers = [(self.header.0.as_bytes(), self.header.1.as_bytes())];
        match self.status {
            0 => visit.fail(now, Failure::Timeout),
            status => {
                visit.respond(now, &Response::new(status).with_headers(&headers).with_body(body.as_bytes()))
            }
        }
        .unwrap();
    }
}

const ANY_STATUS: &[i64] = &[200, 200, 200, 204, 301, 302, 304, 403, 404, 429, 500, 503, 0];

fn any_crawler(random: &mut Rng, max_origins: usize) -> Crawler {
    Crawler::for_agent(Agent::new("FooBot").unwrap(), random.choice(Profile::ALL).copied(), max_origins)
        .unwrap()
}

fn later(random: &mut Rng, now: i64) -> i64 {
    now + random.choice([0, 0, 50, MINUTE, HOUR, 6 * HOUR, DAY, 10 * DAY]).unwrap()
}

#[test]
fn a_visit_ends_whatever_the_answers_and_the_clock() {
    let mut longest = 0;
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let crawler = any_crawler(random, 1 + seed as usize % 3);
        let statuses = if random.bool() { ANY_STATUS } else { &[301, 302] };
        let mut abandoned = Vec::new();
        let mut now = 0;
        for _ in 0..10 {
            abandoned.push(crawler.visit(any_url(random)).unwrap());
            abandoned.last_mut().unwrap().next(Time::from_unix_millis(now));
            let mut visit = crawler.visit(any_url(random)).unwrap();
            let (mut fetches, mut waits) = (0, 0);
            loop {
                match visit.next(Time::from_unix_millis(now)) {
                    Step::Done => break,
                    Step::Wait { until, .. } => {
                        assert!((1..=DAY).contains(&(until.millis() - now)), "seed {seed}");
                        (now, waits) = (until.millis(), waits + 1);
                    }
                    Step::Fetch(_) => {
                        let jump = random.choice([0, 1, -1, DAY, -DAY, 4000 * DAY, -4000 * DAY]).unwrap();
                        Answer::any(random, statuses).give(&mut visit, now + jump);
                        (now, fetches, waits) = (now + random.choice([jump, -jump]).unwrap(), fetches + 1, 0);
                    }
                }
                assert!(fetches <= MOST_FETCHES && waits < 100, "seed {seed}");
            }
            assert!(visit.verdict().is_some(), "seed {seed}");
            longest = longest.max(visit.hops().len());
        }
    }
    assert_eq!(longest, 10);
}

/// Every step and verdict of a crawl. `between` runs after each visit.
fn transcript(seed: u64, mut between: impl FnMut(Crawler) -> Crawler) -> Vec<String> {
    let random = &mut Rng::with_seed(seed);
    let mut crawler = any_crawler(random, if seed.is_multiple_of(2) { 100 } else { 2 });
    let statuses = if random.bool() { ANY_STATUS } else { &[200, 503, 503, 429, 0] };
    let (mut now, mut lines) = (0, Vec::new());
    for _ in 0..30 {
        let mut visit = crawler.visit(any_url(random)).unwrap();
        while !visit.is_done() {
            let step = visit.next(Time::from_unix_millis(now));
            lines.push(format!("{step:?}"));
            match step {
                Step::Fetch(_) => Answer::any(random, statuses).give(&mut visit, now),
                Step::Wait { until, .. } => now = until.millis(),
                Step::Done => {}
            }
        }
        assert_eq!(format!("{:?}", Visit::load(&visit.save().unwrap()).unwrap()), format!("{visit:?}"));
        lines.push(format!("{visit:?}"));
        now = later(random, now);
        crawler = between(crawler);
    }
    lines
}

#[test]
fn saving_and_loading_changes_no_later_answer() {
    for seed in 0..100 {
        let expected = transcript(seed, |crawler| crawler);
        assert_eq!(
            transcript(seed, |crawler| Crawler::load(&crawler.save()).unwrap()),
            expected,
            "seed {seed}"
        );
        let origin_by_origin = |old: Crawler| {
            let new = Crawler::new("FooBot", Some(old.profile())).unwrap();
            ORIGINS.iter().for_each(|origin| new.load_origin(&old.save_origin(origin).unwrap()).unwrap());
            new
        };
        // One origin's data does not say which origin a full table forgets first.
        assert!(!seed.is_multiple_of(2) || transcript(seed, origin_by_origin) == expected, "seed {seed}");
    }
}

/// What the rules say of one origin, worked out from its answers alone.
#[derive(Default)]
struct Model {
    /// The section that the last good copy disallows.
    copy: Option<&'static str>,
    lifetime: i64,
    good_until: Option<i64>,
    failures: Vec<i64>,
    page_failed_at: Option<i64>,
}

impl Model {
    fn robots_answered(&mut self, now: i64, answer: &Answer, profile: Profile) {
        match answer.status {
            200 | 204 => (self.copy, self.lifetime) = (Some(answer.section), DAY),
            304 if self.copy.is_some() => {}
            403 | 404 => (self.copy, self.lifetime) = (None, DAY),
            _ => return self.failures.push(now),
        }
        if let Some(seconds) = answer.header.1.strip_prefix("max-age=") {
            let longest = if profile == Profile::Rfc9309 { DAY } else { 7 * DAY };
            self.lifetime =
                seconds.parse().map_or(longest, |seconds: i64| (seconds * 1000).clamp(MINUTE, longest));
        }
        (self.good_until, self.failures) = (Some(now + self.lifetime), Vec::new());
    }

    /// `None` if the page may be fetched.
    fn objection(&self, now: i64, path: &str, profile: Profile) -> Option<Outcome> {
        let by_copy = self.copy.filter(|section| path.starts_with(section)).map(|_| Outcome::Blocked);
        let Some(since) = self.failures.first() else { return by_copy };
        let hold = Some(Outcome::RobotsUnreachable);
        let has_lasted = |length, drops_rules| match drops_rules {
            true => was_watched(&self.failures, now, length),
            false => now - since >= length,
        };
        let is_google = profile == Profile::Google;
        if !has_lasted(if is_google { 12 * HOUR } else { 30 * DAY }, self.copy.is_none()) {
            hold
        } else if is_google && has_lasted(30 * DAY, self.copy.is_some()) {
            hold.filter(|_| self.page_failed_at.is_some_and(|at| now - at < DAY))
        } else {
            by_copy
        }
    }
}

fn origin_and_path(url: &str) -> (String, String) {
    let (origin, path) = url.split_at(url.rfind('/').unwrap());
    (origin.into(), path.into())
}

#[test]
fn a_page_is_fetched_exactly_when_the_rules_in_force_allow_it() {
    let mut fetched_in_outage = 0;
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let crawler = any_crawler(random, 100);
        let profile = crawler.profile();
        let mut models = HashMap::<String, Model>::new();
        let mut now = 0;
        for turn in 0..60 {
            let robots_statuses: &[_] =
                if (10..50).contains(&turn) { &[429, 500, 0] } else { &[200, 200, 204, 304, 403, 404, 503] };
            let mut visit = crawler.visit(any_url(random)).unwrap();
            let mut asked = Vec::new();
            loop {
                let fetch = match visit.next(Time::from_unix_millis(now)) {
                    Step::Fetch(fetch) => fetch,
                    Step::Wait { until, .. } => {
                        now = until.millis();
                        continue;
                    }
                    Step::Done => break,
                };
                let (kind, (origin, path)) = (fetch.kind, origin_and_path(fetch.url));
                let model = models.entry(origin.clone()).or_default();
                let answer =
                    Answer::any(random, if kind == FetchKind::Robots { robots_statuses } else { ANY_STATUS });
                if kind == FetchKind::Robots {
                    let is_due = !model.failures.is_empty() || model.good_until.is_none_or(|end| now >= end);
                    assert!(is_due, "seed {seed}: a good copy was fetched again");
                    model.robots_answered(now, &answer, profile);
                    asked.push(origin);
                } else {
                    let is_current =
                        !model.failures.is_empty() || model.good_until.is_some_and(|end| now < end);
                    assert!(is_current || asked.contains(&origin), "seed {seed}: no current copy");
                    assert_eq!(model.objection(now, &path, profile), None, "seed {seed}");
                    model.page_failed_at = matches!(answer.status, 0 | 429 | 500..).then_some(now);
                    fetched_in_outage += usize::from(!model.failures.is_empty());
                }
                answer.give(&mut visit, now);
            }
            let outcome = visit.verdict().unwrap().outcome();
            if matches!(outcome, Outcome::Blocked | Outcome::RobotsUnreachable) {
                let (origin, path) = origin_and_path(visit.final_url());
                assert_eq!(models[&origin].objection(now, &path, profile), Some(outcome), "seed {seed}");
            }
            now = later(random, now);
        }
    }
    assert!(fetched_in_outage > 1000);
}
