//! A URL, a line feed, and a `Location`. The short cuts of `HttpUrl` must agree with the `url` crate.
#![no_main]

use crawlrules_core::{FetchKind, HttpUrl, Profile, RedirectChain, Robots, limits};
use url::{Position, Url};

fn by_url_crate(text: &[u8], base: Option<&Url>) -> Option<Url> {
    let escape =
        |&byte: &u8| if byte.is_ascii() { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    let text = String::from_utf8(text.into()).unwrap_or_else(|_| text.iter().map(escape).collect());
    let mut url = Url::options().base_url(base).parse(&text).ok()?;
    url.set_fragment(None);
    (matches!(url.scheme(), "http" | "https") && url.as_str().len() <= limits::URL_BYTES).then_some(url)
}

fn assert_parts_agree(ours: &HttpUrl, theirs: &Url) {
    let origin = theirs.origin().ascii_serialization();
    assert_eq!((ours.host(), ours.path()), (theirs.host_str().unwrap(), &theirs[Position::BeforePath..]));
    assert_eq!(ours.origin(), origin);
    assert_eq!(HttpUrl::parse(origin + "/robots.txt"), Ok(ours.robots_url()));
    // Saved data holds URLs as text.
    assert_eq!(HttpUrl::parse(ours.as_str()).as_ref(), Ok(ours));
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |&byte| byte == b'\n');
    let (text, location) = (parts.next().unwrap(), parts.next().unwrap_or_default());
    let robots =
        Robots::new("User-agent: *\nDisallow: /a\nAllow: /*.b$", "FooBot", Some(Profile::Rfc9309)).unwrap();
    let answer = robots.check(text);

    let (ours, theirs) = (HttpUrl::parse(text).ok(), by_url_crate(text, None));
    assert_eq!(ours.as_ref().map(HttpUrl::as_str), theirs.as_ref().map(Url::as_str));
    let Some((base, their_base)) = ours.zip(theirs) else { return };
    assert_parts_agree(&base, &their_base);
    assert_eq!(answer, robots.check(base.path()));

    let (ours, theirs) = (base.join(location).ok(), by_url_crate(location, Some(&their_base)));
    assert_eq!(ours.is_some(), theirs.is_some());
    if let Some((target, mut their_target)) = ours.zip(theirs) {
        if their_target.origin() != their_base.origin() {
            their_target.set_username("").and(their_target.set_password(None)).unwrap();
        }
        assert_eq!(target.as_str(), their_target.as_str());
        assert_parts_agree(&target, &their_target);
    }

    let mut chain = RedirectChain::new(base, FetchKind::Page);
    chain.follow(302, Some(location)).unwrap();
    assert_eq!(RedirectChain::load(&chain.save()).unwrap().hops(), chain.hops());
});
