//! The soft 404 estimate, on pages written for this test and on real ones. All labels are model-labelled.

use std::path::Path;

use crawlrules_core::{Agent, HttpUrl, Outcome, Response, Time, classify_response};

fn is_flagged(body: &[u8]) -> bool {
    let url = HttpUrl::parse("https://example.com/page").unwrap();
    let response = Response::new(200).with_headers(&[(b"Content-Type", b"text/html")]).with_body(body);
    let verdict = classify_response(Time::default(), &url, &response, &Agent::new("Googlebot").unwrap());
    verdict.unwrap().outcome() == Outcome::Soft404
}

fn misjudged(pages: &str, is_error: bool) -> Vec<&str> {
    pages.lines().filter(|page| is_flagged(page.as_bytes()) != is_error).collect()
}

#[test]
fn error_pages_are_caught_in_many_languages() {
    assert_eq!(misjudged(include_str!("pages/errors.txt"), true), [""; 0]);
}

#[test]
fn pages_that_only_resemble_errors_are_not_flagged() {
    assert_eq!(misjudged(include_str!("pages/content.txt"), false), [""; 0]);
}

#[test]
fn real_error_pages_are_mostly_caught_and_real_content_never_is() {
    let pages = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/pages");
    if !pages.exists() {
        return eprintln!("skipped: {} is not there", pages.display());
    }
    let split = |kind| -> (Vec<_>, Vec<_>) {
        let files = pages.join(kind).read_dir().unwrap().map(|entry| entry.unwrap().path());
        files.partition(|file| is_flagged(&std::fs::read(file).unwrap()))
    };
    let ((caught, missed), (false_alarms, passed)) = (split("error"), split("content"));
    println!("caught {}, missed {missed:?}, passed {}", caught.len(), passed.len());
    assert!(false_alarms.is_empty() && !passed.is_empty(), "{false_alarms:?}");
    assert!(caught.len() * 100 >= (caught.len() + missed.len()) * 85, "{missed:?}");
}
