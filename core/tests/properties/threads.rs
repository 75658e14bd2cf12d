//! One crawler shared by several threads.

use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crawlrules_core::{Crawler, FetchKind, Outcome, Response, Step, Time};

const THREADS: usize = 8;
const ORIGINS: usize = 50;

#[test]
fn each_origins_robots_txt_is_fetched_once_and_obeyed_by_all() {
    let crawler = Crawler::new("Googlebot", None).unwrap();
    let fetches = [const { AtomicUsize::new(0) }; ORIGINS];
    let start = Barrier::new(THREADS);
    let now = Time::default();
    let outcome = |origin: usize, path: &str| {
        let mut visit = crawler.visit(format!("https://site{origin}.example{path}")).unwrap();
        loop {
            match visit.next(now) {
                Step::Done => return visit.verdict().unwrap().outcome(),
                Step::Wait { .. } => std::thread::yield_now(),
                Step::Fetch(fetch) => {
                    fetches[origin].fetch_add(usize::from(fetch.kind == FetchKind::Robots), Relaxed);
                    std::thread::yield_now();
                    visit
                        .respond(now, &Response::new(200).with_body(b"User-agent: *\nDisallow: /cart"))
                        .unwrap();
                }
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..THREADS {
            scope.spawn(|| {
                start.wait();
                for origin in 0..ORIGINS {
                    assert_eq!(
                        [outcome(origin, "/cart"), outcome(origin, "/")],
                        [Outcome::Blocked, Outcome::Ok]
                    );
                }
            });
        }
    });
    assert_eq!(fetches.map(AtomicUsize::into_inner), [1; ORIGINS]);
}
