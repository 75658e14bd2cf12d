//! Every status against the table of verdicts.

use crawlrules_core::{Error, classify};

#[test]
fn every_status_has_its_row() {
    for status in 100..=999 {
        let expected = match status {
            100..=199 => "informational unchanged unchanged none",
            204 | 205 => "soft_404 remove recover none",
            200..=299 => "ok eligible recover none",
            301 | 308 => "redirect target unchanged strong",
            304 => "not_modified unchanged recover none",
            300..=399 => "redirect target unchanged weak",
            429 | 500.. => "server_error keep_for_now slow_down none",
            _ => "client_error remove unchanged none",
        };
        let verdict = classify(status).unwrap();
        let row = [
            verdict.outcome().name(),
            verdict.index().name(),
            verdict.crawl_rate().name(),
            verdict.canonical().name(),
        ];
        assert_eq!(row.join(" "), expected, "status {status}");
        assert_eq!(verdict.status(), u16::try_from(status).ok());
    }
}

#[test]
fn any_other_number_is_the_callers_error() {
    assert_eq!(classify(0), Err(Error::NoStatus));
    for status in [i64::MIN, -200, 1, 99, 1000, 65_536 + 200, i64::MAX] {
        assert_eq!(classify(status), Err(Error::BadStatus(status)));
    }
}
