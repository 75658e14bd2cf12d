//! A batch against simulated hosts, on a simulated clock.

use std::collections::BTreeMap;

use crawlrules_core::{BatchOptions, Crawler, FetchKind, Response, Step, Time, Turn, Visit};

pub const SECOND: i64 = 1000;

pub struct Request<'a> {
    pub now: i64,
    pub url: &'a str,
    /// The place of its URL in the list.
    pub id: u64,
    pub is_robots: bool,
}

pub struct Reply {
    pub status: i64,
    pub millis: i64,
    pub body: &'static str,
    pub retry_after: Option<&'static str>,
}

pub fn reply(status: i64, millis: i64) -> Reply {
    Reply { status, millis, body: "Tents and boots", retry_after: None }
}

#[derive(Default)]
pub struct Run {
    /// When each page was requested, its URL's place, and the status.
    pub pages: Vec<(i64, u64, i64)>,
    /// In the order of the URLs, each with the time at which it ended.
    pub visits: Vec<(i64, Visit)>,
    pub millis: i64,
    pub most_at_once: usize,
}

impl Run {
    pub fn statuses(&self) -> Vec<Option<u16>> {
        self.visits.iter().map(|(_, visit)| visit.verdict()?.status()).collect()
    }

    pub fn share_with(&self, status: i64) -> f64 {
        self.pages.iter().filter(|page| page.2 == status).count() as f64 / self.pages.len() as f64
    }
}

pub fn urls(host: &str, count: usize) -> Vec<String> {
    (0..count).map(|page| format!("https://{host}/{page}")).collect()
}

pub fn options(change: impl FnOnce(&mut BatchOptions)) -> BatchOptions {
    let mut options = BatchOptions::default();
    change(&mut options);
    options
}

pub fn run(urls: &[String], options: BatchOptions, mut host: impl FnMut(Request<'_>) -> Reply) -> Run {
    let mut batch = Crawler::new("ExampleBot", None).unwrap().batch(options).unwrap();
    (0..).zip(urls).for_each(|(id, url)| batch.add(id, url).unwrap());
    let (mut run, mut under_way, mut finished) = (Run::default(), BTreeMap::new(), BTreeMap::new());
    loop {
        let now = Time::from_unix_millis(run.millis);
        match batch.next(now) {
            Turn::Done => return Run { visits: finished.into_values().collect(), ..run },
            Turn::Finished { id, visit } => assert!(finished.insert(id, (run.millis, visit)).is_none()),
            Turn::Fetch { id, mut visit } => {
                let Step::Fetch(fetch) = visit.next(now) else { panic!("a lent visit has a fetch") };
                let is_robots = fetch.kind == FetchKind::Robots;
                let reply = host(Request { now: run.millis, url: fetch.url, id, is_robots });
                run.pages.extend((!is_robots).then_some((run.millis, id, reply.status)));
                under_way.insert((run.millis + reply.millis, id), (visit, reply));
                run.most_at_once = run.most_at_once.max(under_way.len());
            }
            Turn::Wait(until) => {
                assert!(until.is_none_or(|until| until > now));
                let until = until.map_or(i64::MAX, Time::millis);
                let Some(next) = under_way.first_entry().filter(|next| next.key().0 <= until) else {
                    assert!(until < i64::MAX, "the batch waits for nothing");
                    run.millis = until;
                    continue;
                };
                let ((time, id), (mut visit, reply)) = next.remove_entry();
                let header = reply.retry_after.map(|value| (b"retry-after".as_slice(), value.as_bytes()));
                let response = Response::new(reply.status).with_headers(header.as_slice());
                visit
                    .respond(Time::from_unix_millis(time), &response.with_body(reply.body.as_bytes()))
                    .unwrap();
                batch.resume(id, visit).unwrap();
                run.millis = time;
            }
        }
    }
}

/// nginx's `limit_req` with `nodelay`: a leaky bucket, in which refused requests do not count.
pub fn limit_req(rate: f64, burst: f64) -> impl FnMut(i64) -> bool {
    let (mut excess, mut last) = (0.0, None);
    move |now| {
        let next =
            last.map_or(0.0, |last: i64| (excess + 1.0 - rate * (now - last) as f64 / 1000.0).max(0.0));
        if next <= burst {
            (excess, last) = (next, Some(now));
        }
        next <= burst
    }
}
