//! What `check` sends, and where it refuses to go.

use crate::harness::{Folder, fields};
use crate::server::{Server, check, page, redirect, reply};

#[test]
fn secrets_stay_on_the_first_origin_and_out_of_the_report() {
    let other = Server::start(|_| page());
    let elsewhere = other.url("/c");
    let first = Server::start(move |path| match path {
        "/a" => reply(302, "Location: /b\r\nSet-Cookie: planted=1", ""),
        "/b" => redirect(&elsewhere),
        _ => page(),
    });
    let url = first.url("/a").replace("//", "//name:secret@");
    let records =
        check([url], "-H Authorization:secret -H Cookie:secret -H X-Key:secret -H Accept-Language:de");
    assert_eq!(fields(&records, "outcome hops"), ["ok 2"]);
    assert!(!records.to_string().contains("secret"));
    assert_eq!((first.heads().len(), other.heads().len()), (3, 2));
    for head in first.heads() {
        assert!(head.matches("secret").count() == 3 && !head.contains("planted"), "{head}");
    }
    for head in other.heads() {
        assert!(!head.contains("secret") && !head.contains("Authorization"), "{head}");
        assert!(head.contains("Accept-Language: de"), "{head}");
    }
}

#[test]
fn headers_that_describe_a_page_do_not_go_with_robots_txt() {
    let site = Server::start(|_| page());
    check([site.url("/")], "-H Range:bytes=0-9 -H If-None-Match:7");
    let sent = |head: &String| (head.contains("Range:"), head.contains("If-None-Match:"));
    assert_eq!(site.heads().iter().map(sent).collect::<Vec<_>>(), [(false, false), (true, true)]);
}

#[test]
fn a_bad_header_is_refused_without_being_shown() {
    let site = Server::start(|_| page());
    let ran = Folder::with(&[]).run(&format!("check http://127.0.0.1:{}/ -H secret", site.port));
    assert!(ran.code == 2 && !ran.err.contains("secret") && site.heads().is_empty(), "{}", ran.err);
}

#[test]
fn it_never_poses_as_googlebot_unless_told_to() {
    for (options, sent) in [("--agent Googlebot", "crawlrules/"), ("--user-agent Mine/1", "Mine/1")] {
        let site = Server::start(|_| page());
        check([site.url("/")], options);
        assert_eq!(site.heads().concat().matches(&format!("User-Agent: {sent}")).count(), 2);
    }
}

#[test]
fn a_hop_to_a_name_with_a_private_address_is_refused_even_with_a_connection_open() {
    let inner = Server::start(|_| page());
    let inner_url = |path: &str| inner.url(path).replace("site.test", "inner.test");
    let target = inner_url("/admin");
    let outer = Server::start(move |path| if path == "/out" { redirect(&target) } else { page() });

    assert_eq!(fields(&check([outer.url("/out")], ""), "rule"), ["redirect.private_target"]);
    assert!(inner.paths().is_empty());

    let records = check([inner_url("/chosen"), outer.url("/out")], "--concurrency 1");
    assert_eq!(fields(&records, "rule"), ["status.success", "redirect.private_target"]);
    assert_eq!(inner.paths(), ["/robots.txt", "/chosen"]);

    assert_eq!(fields(&check([outer.url("/out")], "--private"), "outcome hops"), ["ok 1"]);
}
