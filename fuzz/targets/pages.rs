//! A page's body. The first byte picks its `Content-Type`.
#![no_main]

use crawlrules_core::{Agent, HttpUrl, Outcome, Response, Time, Verdict, classify_response};

const TYPES: [&str; 5] =
    ["text/html", "", "text/plain", "text/html; charset=shift_jis", "text/html;charset=utf-16"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, body)) = input.split_first() else { return };
    let headers = [(b"content-type".as_slice(), TYPES[usize::from(choice) % TYPES.len()].as_bytes())];
    let mut response = Response::new(200).with_headers(&headers).with_body(body);
    response.body_is_text = choice > 200;
    let url = HttpUrl::parse("https://example.com/a/b?c").unwrap();
    let verdict =
        classify_response(Time::default(), &url, &response, &Agent::new("Googlebot").unwrap()).unwrap();

    let details = verdict.details();
    match verdict.outcome() {
        Outcome::Ok => assert!(!details.directives.noindex),
        Outcome::Noindex => {
            assert!(details.directives.noindex || details.directives.unavailable_after.is_some())
        }
        Outcome::Soft404 => assert!(details.evidence.as_ref().is_some_and(|evidence| evidence.len() < 1024)),
        Outcome::Redirect => assert_ne!(HttpUrl::parse(details.target.as_ref().unwrap()).unwrap(), url),
        outcome => panic!("a 200 cannot be {outcome}"),
    }
    assert_eq!(Verdict::load(&verdict.save()), Ok(verdict));
});
