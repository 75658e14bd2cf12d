//! Live visits to a scripted site, and each way that a server can fail.

use std::io::{Read, Write};
use std::net::TcpListener;

use crate::harness::{Folder, fields, gzip};
use crate::server::{Reply, Server, check, listen, page, redirect, reply, self_signed_site};

fn site() -> Server {
    Server::start(|path| match path {
        "/robots.txt" => reply(200, "", "User-agent: *\nDisallow: /private"),
        "/old" => redirect("/temporary"),
        "/temporary" => reply(302, "Location: /gone", ""),
        "/gone" => reply(404, "", ""),
        "/loop" => redirect("/loop"),
        "/to-private" => redirect("/private"),
        "/latin1" => reply(301, b"Location: /caf\xE9", ""),
        "/hidden" => reply(200, "X-Robots-Tag: noindex", "Thank you."),
        // It never ends, so only a reader that stops at the size limit gets an answer.
        "/bomb" => Reply::Keep(
            [b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n", &gzip(vec![b'a'; 32 << 20])[..30_000]]
                .concat(),
        ),
        "/truncated" => Reply::Close("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort".into()),
        "/stalled" => Reply::Keep("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort".into()),
        "/silent" => Reply::Keep(Vec::new()),
        "/empty" => Reply::Close(Vec::new()),
        "/not-http" => Reply::Close("SSH-2.0-server\r\n".into()),
        "/bad-chunks" => Reply::Close("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n".into()),
        "/bad-gzip" => reply(200, "Content-Encoding: gzip", "this is not gzip"),
        _ => page(),
    })
}

#[test]
fn chains_end_in_the_verdict_on_their_last_url() {
    let site = site();
    let paths = ["/old", "/loop", "/to-private", "/latin1", "/hidden", "/bomb"];
    assert_eq!(
        fields(&check(paths.map(|path| site.url(path)), ""), "outcome canonical hops"),
        [
            "client_error weak 2",
            "redirect_error none 0",
            "blocked strong 1",
            "ok strong 1",
            "noindex none 0",
            "ok none 0"
        ]
    );
    let paths = site.paths();
    assert!(paths.contains(&"/caf%E9".into()) && !paths.contains(&"/private".into()), "{paths:?}");
}

#[test]
fn the_text_shows_each_hop() {
    let origin = format!("http://127.0.0.1:{}", site().port);
    let ran = Folder::with(&[]).run(&format!("check {origin}/old --fail-on error"));
    let hops = format!("{origin}/old\n  301 -> {origin}/temporary\n  302 -> {origin}/gone\n  client_error");
    assert!(ran.code == 1 && ran.out.starts_with(&hops), "{}", ran.out);
}

#[test]
fn a_failure_outranks_the_status() {
    for (path, failure) in [
        ("/truncated", "truncated"),
        ("/stalled", "timeout"),
        ("/silent", "timeout"),
        ("/empty", "empty_reply"),
        ("/not-http", "protocol"),
        ("/bad-chunks", "protocol"),
        ("/bad-gzip", "decoding"),
    ] {
        let site = site();
        let records = check([site.url(path)], "--timeout 1 --retries 0");
        assert_eq!(fields(&records, "outcome failure"), [format!("network_error {failure}")], "{path}");
    }
}

#[test]
fn a_dead_host_shows_as_unreachable_robots_txt_with_its_cause() {
    // Closing a socket with unread bytes resets it.
    let resets = listen(|mut stream| stream.read_exact(&mut [0]));
    let plain = listen(|mut stream| {
        stream.write_all(b"HTTP/1.1 400 Bad Request\r\n\r\n")?;
        stream.read_to_end(&mut Vec::new()).map(drop)
    });
    let (self_signed, _) = self_signed_site();
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let cases = [
        (format!("http://site.test:{closed}/"), "refused"),
        (format!("http://site.test:{resets}/"), "reset"),
        (format!("https://site.test:{plain}/"), "tls"),
        (format!("https://site.test:{self_signed}/"), "certificate"),
        ("http://nowhere.test/".into(), "dns"),
    ];
    let expected = cases.each_ref().map(|(_, failure)| format!("robots_unreachable {failure}"));
    assert_eq!(fields(&check(cases.map(|(url, _)| url), "--retries 0"), "outcome failure"), expected);
}

#[test]
#[cfg(target_os = "linux")]
fn https_works_once_the_certificate_is_trusted() {
    let (port, certificate) = self_signed_site();
    let folder = Folder::with(&[("site.pem", &certificate)]);
    let mut command = folder.command(&format!("check https://127.0.0.1:{port}/"));
    let text = String::from_utf8(command.env("SSL_CERT_FILE", "site.pem").output().unwrap().stdout).unwrap();
    assert!(text.contains("client_error (status.not_found)"), "{text}");
}

#[test]
fn a_fault_of_ours_starts_no_outage() {
    let urls = ["http://no-handles.test/a", "http://no-handles.test/b", "not-a-url"];
    let found = fields(&check(urls.map(String::from), "--timeout 0.1"), "outcome retry_at reason");
    for (found, cause) in found.iter().zip(["not the site's", "not the site's", "no scheme"]) {
        assert!(found.starts_with("unknown -") && found.contains(cause), "{found}");
    }
}

#[test]
fn concurrent_visits_fetch_robots_txt_once_and_keep_their_order() {
    let site = site();
    let urls: Vec<_> = (0..500).map(|number| site.url(&format!("/{number}"))).collect();
    let expected: Vec<_> = urls.iter().map(|url| format!("{url} ok")).collect();
    assert_eq!(fields(&check(urls, "--concurrency 50"), "url outcome"), expected);
    assert_eq!(site.paths().iter().filter(|path| *path == "/robots.txt").count(), 1);
}

#[test]
fn no_page_is_fetched_while_robots_txt_answers_503() {
    let site = Server::start(|_| reply(503, "", ""));
    let records = check([site.url("/a"), site.url("/b")], "");
    assert_eq!(fields(&records, "outcome status"), ["robots_unreachable 503"; 2]);
    assert_eq!(site.paths(), ["/robots.txt"; 3]);
}

#[test]
fn a_wait_past_the_limit_ends_at_once_with_a_time_to_come_back() {
    let site = Server::start(|_| reply(200, "", "User-agent: *\nCrawl-delay: 86400"));
    let records = check([site.url("/a"), site.url("/b")], "--agent ExampleBot --concurrency 1");
    assert_eq!(fields(&records, "outcome"), ["ok", "unknown"]);
    let retry_at: jiff::Timestamp = fields(&records, "retry_at")[1].parse().unwrap();
    assert_eq!(jiff::Timestamp::now().duration_until(retry_at).as_hours(), 23);
    assert_eq!(site.paths(), ["/robots.txt", "/a"]);
}
