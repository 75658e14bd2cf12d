//! Header values, one to a line. A line's first byte picks the header's name.
#![no_main]

use crawlrules_core::bindings::*;
use crawlrules_core::*;

const NAMES: [&str; 7] =
    ["X-Robots-Tag", "Link", "Refresh", "Retry-After", "Cache-Control", "Content-Type", "Location"];
const DAY_MILLIS: i64 = 86_400_000;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let lines = input.split(|&byte| byte == b'\n').filter_map(<[u8]>::split_first);
    let headers: Vec<Header<'_>> =
        lines.map(|(&name, value)| (NAMES[usize::from(name) % NAMES.len()].as_bytes(), value)).collect();
    let now = Time::from_unix_millis(1_800_000_000_000);
    let url = HttpUrl::parse("https://example.com/a/b?c").unwrap();
    let googlebot = Agent::new("Googlebot-News").unwrap();
    for status in [200, 301, 503] {
        let response = Response::new(status).with_headers(&headers).with_body(b"<p>caf\xe9");
        let verdict = classify_response(now, &url, &response, &googlebot).unwrap();
        assert_eq!(Verdict::load(&verdict.save()), Ok(verdict));

        let mut cache = RobotsCache::new("Googlebot", None).unwrap();
        cache.respond(now, &response).unwrap();
        let longest = if status == 503 { DAY_MILLIS } else { 7 * DAY_MILLIS };
        assert!((60_000..=longest).contains(&(cache.due_at().unwrap().millis() - now.millis())));
    }

    // The same bytes as a `User-Agent` header, a client's error and an address.
    let text = String::from_utf8_lossy(input);
    if let Ok(crawler) = Crawler::new(&text, None) {
        assert_eq!(Crawler::load(&crawler.save()).unwrap().agent(), crawler.agent());
    }
    let _ = (ClientError::from_name(&text), parse_address(&text), header_bytes(&text));
});
