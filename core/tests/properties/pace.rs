//! Simulated crawls of one host, on a simulated clock.

use std::collections::VecDeque;
use std::ops::Range;

use crawlrules_core::{Crawler, FetchKind, Response, Step, Time};

const SECOND: i64 = 1000;
const MINUTE: i64 = 60 * SECOND;

/// When each page was requested, and its status.
struct Log(Vec<(i64, i64)>);

impl Log {
    fn per_second(&self, span: Range<i64>, counts: impl Fn(i64) -> bool) -> f64 {
        let requests = self.0.iter().filter(|(time, status)| span.contains(time) && counts(*status)).count();
        requests as f64 * SECOND as f64 / (span.end - span.start) as f64
    }
}

/// Each worker fetches one page after another, as soon as its visit permits.
fn crawl(workers: usize, latency: i64, end: i64, mut host: impl FnMut(i64) -> i64) -> Log {
    let crawler = Crawler::new("Googlebot", None).unwrap();
    let mut pages = 0..;
    let mut new_visit = || crawler.visit(format!("https://example.com/{}", pages.next().unwrap())).unwrap();
    let mut workers: Vec<_> = (0..workers).map(|worker| (worker as i64, new_visit(), None)).collect();
    let mut log = Vec::new();
    while let Some((clock, visit, pending)) =
        workers.iter_mut().min_by_key(|(clock, ..)| *clock).filter(|(clock, ..)| *clock < end)
    {
        let now = Time::from_unix_millis(*clock);
        if let Some(status) = pending.take() {
            visit.respond(now, &Response::new(status)).unwrap();
        }
        match visit.next(now) {
            Step::Done => *visit = new_visit(),
            Step::Wait { until, .. } => *clock = until.millis(),
            Step::Fetch(fetch) if fetch.kind == FetchKind::Robots => *pending = Some(404),
            Step::Fetch(_) => {
                let status = host(*clock);
                log.push((*clock, status));
                (*clock, *pending) = (*clock + latency, Some(status));
            }
        }
    }
    Log(log)
}

/// Admits a request if, counting refused ones too, the last `span` holds no more than its share.
fn window(rate: f64, span: i64) -> Box<dyn FnMut(i64) -> bool> {
    let mut recent = VecDeque::new();
    Box::new(move |now| {
        recent.push_back(now);
        while recent[0] <= now - span {
            recent.pop_front();
        }
        recent.len() as f64 <= rate * (span / SECOND) as f64
    })
}

fn token_bucket(rate: f64, burst: f64) -> Box<dyn FnMut(i64) -> bool> {
    let (mut tokens, mut filled_at) = (burst, 0);
    Box::new(move |now| {
        tokens = burst.min(tokens + rate * (now - filled_at) as f64 / SECOND as f64);
        filled_at = now;
        let admits = tokens >= 1.0;
        tokens -= f64::from(admits);
        admits
    })
}

#[test]
fn a_crawl_settles_at_the_hosts_limit_and_recovers_with_it() {
    let (settled, limit_ends, recovered, end) = (5 * MINUTE, 15 * MINUTE, 20 * MINUTE, 21 * MINUTE);
    let mut misses = Vec::new();
    for (rate, workers, latency) in [
        (0.2, 1, 500),
        (0.2, 8, 900),
        (1.0, 1, 200),
        (1.0, 16, 2000),
        (5.0, 1, 100),
        (5.0, 8, 400),
        (2.0, 4, 50),
        (10.0, 1, 20),
        (20.0, 16, 400),
    ] {
        let limiters = [
            ("short window", window(rate, if rate < 1.0 { 5 * SECOND } else { SECOND })),
            ("10 s window", window(rate, 10 * SECOND)),
            ("bucket of 1", token_bucket(rate, 1.0)),
            ("1 s bucket", token_bucket(rate, rate.max(1.0))),
            ("deep bucket", token_bucket(rate, 10.0)),
        ];
        for (limiter, mut admits) in limiters {
            // Where refusals use up the limit too, slowing down at first gains nothing, so it takes a 429 to tell.
            let refusal = if limiter.ends_with("window") { 429 } else { 503 };
            let log =
                crawl(
                    workers,
                    latency,
                    end,
                    |now| if now >= limit_ends || admits(now) { 200 } else { refusal },
                );
            let share_of_limit = log.per_second(settled..limit_ends, |_| true) / rate;
            let failing =
                log.per_second(settled..limit_ends, |status| status == refusal) / rate / share_of_limit;
            let full_pace = workers as f64 * SECOND as f64 / latency as f64;
            let share_of_full = log.per_second(recovered..end, |_| true) / full_pace;
            if !((0.2..1.2).contains(&share_of_limit) && failing < 0.5 && share_of_full > 0.97) {
                misses.push(format!(
                    "{rate}/s, {limiter}, {workers} workers: {share_of_limit:.2} of the limit, \
                     {failing:.2} failing, then {share_of_full:.2} of full pace"
                ));
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn a_host_of_only_403_or_404_is_never_slowed() {
    for status in [403, 404] {
        assert_eq!(crawl(4, 100, MINUTE, |_| status).0.len(), 4 * 600);
    }
}

#[test]
fn the_more_urls_fail_the_slower_the_crawl() {
    let requests = [200, 10, 4, 1].map(|one_in| {
        let mut random = fastrand::Rng::with_seed(1);
        crawl(2, 200, 30 * MINUTE, |_| if random.u32(..one_in) == 0 { 500 } else { 200 }).0.len()
    });
    assert!(requests.is_sorted_by(|faster, slower| faster > slower), "{requests:?}");
    assert!(requests[0] > 2 * 5 * 1800 * 8 / 10, "a few broken URLs must not stall a host: {requests:?}");
}
