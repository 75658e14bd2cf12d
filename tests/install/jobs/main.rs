use crawlrules_core::{Crawler, Error, FetchKind, Response, Step, Time, VERSION};

fn main() -> Result<(), Error> {
    println!("{VERSION}");
    let (crawler, now) = (Crawler::new("Googlebot", None)?, Time::default());
    for path in ["/cart", "/busy"] {
        let mut visit = crawler.visit(format!("https://example.com{path}"))?;
        while let Step::Fetch(fetch) = visit.next(now) {
            let status = if fetch.kind == FetchKind::Robots { 200 } else { 503 };
            visit.respond(now, &Response::new(status).with_body(b"User-agent: *\nDisallow: /cart"))?;
        }
        println!("{}", visit.verdict().expect("no wait is due").outcome());
    }
    Ok(())
}
