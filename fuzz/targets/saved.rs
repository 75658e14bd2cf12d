//! Saved data. Its checksum is put right so that the payload is reached, and whatever loads is then used.
#![no_main]

use crawlrules_core::*;

const URLS: [&str; 2] = ["https://example.com/", "https://example.com/private/a.html?b"];

fn times() -> [Time; 4] {
    [1_800_000_000_000, 0, i64::MAX, i64::MIN].map(Time::from_unix_millis)
}

fn use_verdict(verdict: &Verdict) {
    assert_eq!(Verdict::load(&verdict.save()).as_ref(), Ok(verdict));
}

fn use_crawler(crawler: &Crawler) {
    for (mut now, status) in times().into_iter().zip([503, 200, 304, 404]) {
        for url in URLS {
            let mut visit = crawler.visit(url).unwrap();
            for _ in 0..8 {
                match visit.next(now) {
                    Step::Fetch(_) => visit.respond(now, &Response::new(status).with_body(b"")).unwrap(),
                    Step::Wait { until, .. } => {
                        assert!(until > now);
                        now = until;
                    }
                    Step::Done => break,
                }
            }
            use_verdict(visit.verdict().expect("the visit ends"));
        }
    }
    assert!(crawler.origin_count() <= crawler.max_origins());
    Crawler::load(&crawler.save()).unwrap();
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut data = input[..input.len().saturating_sub(4)].to_vec();
    data.extend(crc32fast::hash(&data).to_le_bytes());

    if let Ok(crawler) = Crawler::load(&data) {
        use_crawler(&crawler);
    }
    for agent in ["Googlebot", "FooBot"] {
        let crawler = Crawler::new(agent, None).unwrap();
        if crawler.load_origin(&data).is_ok() {
            use_crawler(&crawler);
        }
    }
    if let Ok(robots) = Robots::load(&data) {
        let again = Robots::load(&robots.save()).unwrap();
        URLS.iter().for_each(|url| assert_eq!(again.allowed(url), Ok(robots.explain(url).unwrap().allowed)));
    }
    if let Ok(mut cache) = RobotsCache::load(&data) {
        for now in times() {
            let _ = (cache.is_due(now), cache.phase(now), cache.check(now, URLS[1]));
            cache.fail(now, Failure::Timeout).unwrap();
            cache.respond(now, &Response::new(304)).unwrap();
        }
    }
    if let Ok(history) = History::load(&data) {
        times().map(Some).into_iter().chain([None]).for_each(|now| drop(history.status(now)));
    }
    if let Ok(verdict) = Verdict::load(&data) {
        use_verdict(&verdict);
    }
    if let Ok(mut visit) = Visit::load(&data) {
        assert_eq!(visit.next(Time::default()), Step::Done);
        visit.own_verdict().into_iter().for_each(use_verdict);
        assert_eq!(Visit::load(&visit.save().unwrap()).unwrap().final_url(), visit.final_url());
    }
    if let Ok(mut chain) = RedirectChain::load(&data) {
        use_verdict(&chain.follow(301, Some(b"../next")).unwrap());
        let _ = (chain.public_only(), chain.send_credentials(), chain.canonical());
    }
});
