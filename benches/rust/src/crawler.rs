//! Visits, and a crawler's table as it fills.

use std::hint::black_box;

use crawlrules_core::{Crawler, FetchKind, Response, Step, Time, classify};

use crate::measure::{race, resident_bytes, row};
use crate::{File, ORIGIN};

fn visit(crawler: &Crawler, url: &str, robots_txt: &[u8]) {
    let now = Time::default();
    let mut visit = crawler.visit(url).unwrap();
    while let Step::Fetch(fetch) = visit.next(now) {
        let body = (fetch.kind == FetchKind::Robots).then_some(robots_txt);
        let mut response = Response::new(200);
        response.body = body;
        visit.respond(now, &response).unwrap();
    }
    black_box(visit.verdict().unwrap());
}

fn on_site(site: usize, url: &str) -> String {
    format!("https://site{site}.example.com{}", &url[ORIGIN.len()..])
}

pub fn visits(files: &[File]) {
    let crawler = Crawler::new("Googlebot", None).unwrap();
    let sites = files.iter().enumerate();
    let urls: Vec<_> = sites
        .flat_map(|(site, file)| file.urls.iter().map(move |url| (on_site(site, url), &file.body)))
        .collect();
    let [ours, parse] = race(
        urls.len(),
        [&mut || urls.iter().for_each(|(url, body)| visit(&crawler, url, body)), &mut || {
            urls.iter().for_each(|(url, _)| _ = black_box(url::Url::parse(url)));
        }],
    );
    row("a visit to a known origin", "ns", ours, "3 `Url::parse` calls", 3.0 * parse, 1.0);

    let [ours] = race(
        900_000,
        [&mut || (0..900_000).for_each(|at| _ = black_box(classify(black_box(100 + at % 900))))],
    );
    row("`classify`", "ns", ours, "", 0.0, 0.0);
}

pub fn million_origins(files: &[File]) {
    let crawler = Crawler::new("Googlebot", None).unwrap();
    crawler.set_max_bytes(usize::MAX);
    let before = resident_bytes();
    let file = |site: usize| &files[site % files.len()];
    // The same thousand origins are asked each time, and then any at all.
    let time_visits = |spread: usize| {
        let site = |at: usize| at * 7919 % spread;
        let urls: Vec<_> = (0..200_000).map(|at| on_site(site(at), file(site(at)).urls[0])).collect();
        race(urls.len(), [&mut || urls.iter().for_each(|url| visit(&crawler, url, b""))])[0]
    };
    let fill = |sites: std::ops::Range<usize>| {
        sites.for_each(|site| visit(&crawler, &on_site(site, file(site).urls[0]), &file(site).body))
    };
    fill(0..1000);
    let nearly_empty = time_visits(1000);
    fill(1000..1_000_000);
    assert_eq!(crawler.origin_count(), 1_000_000);
    row("resident memory, a million origins", "B", resident_bytes() - before, "2 GB", 2e9, 1.0);
    row("visits to 1,000 origins of a million", "ns", time_visits(1000), "1,000 of 1,000", nearly_empty, 0.8);
    row("visits to any of a million origins", "ns", time_visits(1_000_000), "", 0.0, 0.0);
}
