//! A robots.txt file, whose comments that start with `#/` are also the paths to check.
#![no_main]

#[path = "../../core/tests/properties/naive.rs"]
mod naive;

use crawlrules_core::bindings::{Extras, Named};
use crawlrules_core::{Agent, Profile, Robots, lint};
use naive::{AGENT, NaiveRobots};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let text = String::from_utf8_lossy(body);
    let paths = text.lines().filter_map(|line| line.strip_prefix('#')).filter(|path| path.starts_with('/'));
    let paths: Vec<_> = paths.filter(|path| path.len() < 4096).take(8).chain(["/"]).collect();
    let is_utf16 = matches!(body, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    for &profile in Profile::ALL.iter().filter(|&&profile| profile != Profile::Google2021) {
        let robots = Robots::new(body, AGENT, Some(profile)).unwrap();
        let loaded = Robots::load(&robots.save()).unwrap();
        let oracle = NaiveRobots::new(body, profile);
        for path in &paths {
            let answer = robots.check(path).unwrap();
            assert!(is_utf16 || answer == oracle.check(path), "{path:?} under {profile}: {answer:?}");
            assert_eq!(robots.check(format!("https://example.com{path}")), Ok(answer));
            assert_eq!(loaded.explain(path), robots.explain(path));
        }
        assert!(loaded.sitemaps().eq(robots.sitemaps()));
        assert_eq!(loaded.crawl_delay(), robots.crawl_delay());
    }

    let verbatim = Robots::verbatim(body, "Googlebot", None).unwrap();
    body.split(|&byte| byte == b'\n').take(8).for_each(|url| drop(verbatim.explain(url)));
    Extras::read(body, &Agent::new("MJ12bot").unwrap(), None);
    let findings = lint(body);
    assert!(findings.is_sorted_by_key(|finding| finding.line));
    assert!(findings.iter().all(|finding| (1..=body.len() + 1).contains(&(finding.line as usize))));
});
