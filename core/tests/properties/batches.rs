//! What a batch promises, against many kinds of host.

use crawlrules_core::{BatchOptions, Outcome};

use crate::hosts::*;

/// A host with no robots.txt, whose pages get the status that `status` gives.
fn one_host(count: usize, latency: i64, mut status: impl FnMut(&Request<'_>) -> i64) -> Run {
    let host = |request: Request<'_>| reply(if request.is_robots { 404 } else { status(&request) }, latency);
    run(&urls("a.example", count), BatchOptions::default(), host)
}

#[test]
fn broken_urls_and_random_failures_cost_little() {
    for (count, latency, seed) in
        [(1000, 1, 1), (1000, 20, 2), (1000, 300, 3), (10_000, 1, 4), (10_000, 150, 5)]
    {
        let allowed = 2 * one_host(count, latency, |_| 200).millis + 10 * SECOND;
        for status in [500, 502, 503] {
            let mut random = fastrand::Rng::with_seed(seed);
            let wanted: Vec<_> =
                (0..count).map(|_| if random.u8(..10) == 0 { status } else { 200 }).collect();
            let broken = one_host(count, latency, |request| wanted[request.id as usize].into());
            assert_eq!(broken.statuses(), wanted.iter().copied().map(Some).collect::<Vec<_>>());
            let attempts = broken.visits.iter().map(|(_, visit)| visit.attempts());
            assert!(attempts.eq(wanted.iter().map(|&status| if status == 200 { 1 } else { 3 })));
            let flaky = one_host(count, latency, |_| if random.u8(..20) == 0 { status.into() } else { 200 });
            assert!(flaky.statuses().iter().filter(|&&found| found != Some(200)).count() <= count / 1000);
            let times = [broken.millis, flaky.millis];
            assert!(
                times.iter().all(|&time| time <= allowed),
                "{count} at {latency} ms: {times:?} of {allowed}"
            );
        }
    }
}

#[test]
fn failures_that_no_pace_stops_do_not_stall_a_crawl() {
    for (percent, longest_mean_gap) in [(10, 10), (20, 40), (30, 120), (50, 1000)] {
        for seed in 0..5 {
            let mut random = fastrand::Rng::with_seed(seed);
            let run = one_host(3000, 10, |_| if random.u8(..100) < percent { 503 } else { 200 });
            let mean_gap = run.millis / run.pages.len() as i64;
            assert!(mean_gap <= longest_mean_gap, "{percent}%: {mean_gap} ms a request");
        }
    }
}

#[test]
fn thirty_broken_in_a_row_cost_under_a_minute() {
    for (count, first) in [(1000, 0), (1000, 500), (1000, 970), (60, 0), (60, 30)] {
        let run =
            one_host(count, 5, |request| if (first..first + 30).contains(&request.id) { 500 } else { 200 });
        assert!(run.millis < 60 * SECOND, "from {first} of {count}: {} ms", run.millis);
        assert!(run.statuses().iter().all(Option::is_some));
    }
}

#[test]
fn a_large_broken_section_does_not_hide_the_rest() {
    let run = one_host(2000, 5, |request| if (200..1000).contains(&request.id) { 500 } else { 200 });
    assert!(run.statuses().iter().filter(|&&status| status == Some(200)).count() > 1200 * 95 / 100);
}

#[test]
fn behind_a_rate_limit_every_url_gets_its_verdict_near_that_rate() {
    let mut misses = Vec::new();
    for (status, most_refused) in [(429, 0.25), (503, 0.33)] {
        for (rate, count) in
            [(0.5, 200), (2.0, 200), (10.0, 300), (20.0, 300), (50.0, 300), (50.0, 1000), (200.0, 2000)]
        {
            for (burst, latency) in [(0.0, 1), (5.0, 1), (20.0, 1), (100.0, 1), (0.0, 30), (10.0, 30)] {
                let mut admits = limit_req(rate, burst);
                let host = |request: Request<'_>| match (admits(request.now), request.is_robots) {
                    (true, true) => reply(404, latency),
                    (true, false) => reply(200, latency),
                    (false, _) => reply(status, latency),
                };
                let run = run(&urls("a.example", count), BatchOptions::default(), host);
                let (of_limit, refused) =
                    (count as f64 / rate / (run.millis as f64 / 1000.0), run.share_with(status));
                let wrong = run.statuses().iter().filter(|&&found| found != Some(200)).count();
                if of_limit < 0.7 || refused > most_refused || wrong > 0 {
                    misses.push(format!("{status} at {rate}/s, burst {burst}, {latency} ms: {of_limit:.2}, {refused:.2}, {wrong}"));
                }
            }
        }
    }
    assert!(misses.is_empty(), "share of the limit, share refused, wrong verdicts: {misses:#?}");
}

#[test]
fn a_limit_for_each_minute_and_broken_urls_behind_a_limit_get_true_verdicts() {
    for status in [429, 503] {
        let mut used = [0; 1000];
        let windowed = one_host(1000, 20, |request| {
            let used = &mut used[(request.now / (60 * SECOND)) as usize];
            *used += 1;
            if *used > 100 { status } else { 200 }
        });
        // A minute of 503s looks like a host that is down, so there some URLs run out of tries.
        let wrong = windowed.statuses().iter().filter(|&&found| found != Some(200)).count();
        assert!(status == 503 || wrong == 0 && windowed.millis < 2 * 600 * SECOND);

        let mut admits = limit_req(10.0, 200.0);
        let truth = |id| if id % 20 == 7 { 500 } else { 200 };
        let mixed =
            one_host(1000, 5, |request| if admits(request.now) { truth(request.id).into() } else { status });
        assert_eq!(mixed.statuses(), (0..1000).map(|id| Some(truth(id))).collect::<Vec<_>>());
    }
}

#[test]
fn a_host_where_everything_fails_is_asked_about_once_a_second_then_less_and_is_given_up() {
    let run = one_host(1000, 5, |_| 500);
    let requests =
        |from, to| run.pages.iter().filter(|page| (from * SECOND..to * SECOND).contains(&page.0)).count();
    assert!(requests(0, 5) < 25 && (15..=30).contains(&requests(5, 25)) && requests(60, 120) < 20);
    assert!(run.millis <= 121 * SECOND);
    for (_, visit) in &run.visits {
        assert!(visit.retry_at().is_some() && visit.verdict().is_some() == (visit.attempts() > 0));
    }
    for (status, latency) in [(429, 5), (504, 30 * SECOND)] {
        let millis = one_host(1000, latency, |_| status).millis;
        assert!(millis <= 121 * SECOND + 3 * latency, "{status}: {millis} ms");
    }
}

#[test]
fn a_rate_caps_each_host_and_replaces_the_gap_for_broken_urls() {
    for (rate, status) in [(0.5, 200), (40.0, 200), (40.0, 500), (700.0, 200)] {
        let urls = [urls("a.example", 400), urls("b.example", 400)].concat();
        let options = options(|options| (options.rate, options.retries) = (Some(rate), 0));
        let run = run(&urls, options, |request| reply(if request.is_robots { 404 } else { status }, 2));
        let seconds = run.millis as f64 / 1000.0;
        assert!((0.99..1.02).contains(&(seconds * rate / 400.0)), "{rate}/s took {seconds} s");
    }
}

#[test]
fn a_crawl_delay_is_kept_for_every_url_and_holds_up_no_other_host() {
    let urls = [urls("slow.example", 30), urls("quick.example", 200)].concat();
    let run = run(&urls, BatchOptions::default(), |request| match request.url {
        "https://slow.example/robots.txt" => {
            Reply { body: "User-agent: *\nCrawl-delay: 10", ..reply(200, 10) }
        }
        _ => reply(200, 10),
    });
    assert!(run.statuses().iter().all(|&status| status == Some(200)));
    let slow: Vec<_> = run.pages.iter().filter(|page| page.1 < 30).map(|page| page.0).collect();
    assert!(slow.windows(2).all(|pair| pair[1] - pair[0] == 10 * SECOND), "{slow:?}");
    assert!(run.visits[30..].iter().all(|(ended, _)| *ended < SECOND));
}

#[test]
fn hosts_that_hang_hold_up_no_other_for_long() {
    let hanging = (0..3).flat_map(|host| urls(&format!("hangs{host}.example"), 20));
    let urls: Vec<_> = hanging.chain(urls("quick.example", 500)).collect();
    let hangs = |request: &Request<'_>| request.id < 60 && !request.is_robots;
    let run = run(&urls, BatchOptions::default(), |request| {
        reply(200, if hangs(&request) { 30 * SECOND } else { 10 })
    });
    assert!(run.visits[60..].iter().all(|(ended, _)| *ended < 4 * SECOND));
    assert_eq!(one_host(100, 30 * SECOND, |_| 200).most_at_once, 8);
}

#[test]
fn robots_txt_is_tried_again_seconds_apart_before_an_outage_starts() {
    for (failures, outcome) in [(2, Outcome::Ok), (3, Outcome::RobotsUnreachable)] {
        let mut asked = Vec::new();
        let run = run(&urls("a.example", 1000), BatchOptions::default(), |request| {
            asked.extend(request.is_robots.then_some(request.now));
            reply(if request.is_robots && asked.len() <= failures { 503 } else { 200 }, 0)
        });
        assert_eq!(asked, [0, SECOND, 3 * SECOND]);
        assert!(run.visits.iter().all(|(_, visit)| visit.verdict().unwrap().outcome() == outcome));
    }
}

#[test]
fn a_retry_after_is_waited_out_up_to_max_wait() {
    for (retry_after, unfetched) in [("50", 0), ("61", 98)] {
        let run = run(&urls("a.example", 100), options(|options| options.concurrency = 1), |request| {
            let refuses = request.id == 1 && request.now < SECOND;
            if refuses { Reply { retry_after: Some(retry_after), ..reply(429, 1) } } else { reply(200, 1) }
        });
        assert!(run.pages.iter().all(|page| page.0 < 5 || page.0 >= 50 * SECOND));
        assert_eq!(run.statuses().iter().filter(|status| status.is_none()).count(), unfetched);
        assert_eq!(run.statuses()[1], Some(if unfetched == 0 { 200 } else { 429 }));
    }
}
