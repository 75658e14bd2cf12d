//! `status` and the `robots` gates.

use crate::harness::{Folder, fields, utf16};

fn site() -> Folder {
    Folder::with(&[
        (
            "old",
            &"User-agent: *\nDisallow: /cart\nDisallow: /~a\n\nUser-agent: Googlebot-News\nDisallow: /news\n",
        ),
        ("closed", &"User-agent: *\nDisallow: /\n"),
        ("wide", &utf16("User-agent: *\nDisallow: /cart\n")),
        ("list", &utf16("/a\r\n\r\n# a comment\r\n/cart\r\n")),
    ])
}

#[test]
fn status_explains_codes_and_errors() {
    let verdict =
        |subject| fields(&site().json(&format!("status {subject}"))["records"], "outcome index failure");
    assert_eq!(verdict("429"), ["server_error keep_for_now -"]);
    assert_eq!(verdict("ECONNREFUSED"), ["network_error keep_for_now refused"]);
    for (subject, cause) in [("0", "no response"), ("1000", "outside"), ("EMFILE", "not the site's")] {
        site().assert_refuses(&format!("status {subject}"), cause);
    }
}

#[test]
fn exit_codes_make_a_gate() {
    for (arguments, code) in [
        ("test old /a https://a.example/b", 0),
        ("test old /a /cart", 1),
        ("test old --urls list", 1),
        ("test old /cart --agent Googlebot-News", 0),
        ("test old /%7Ea", 0),
        ("test old /%7Ea --profile rfc9309", 1),
        ("test old /a/../cart", 1),
        ("test old /a/../cart --verbatim", 0),
        ("test old /cart a.example/b", 2),
        ("test old", 2),
        ("test absent /a", 2),
        ("test old /a --profile bing", 2),
        ("lint old", 0),
        ("lint wide", 1),
        ("diff old closed /cart", 0),
        ("diff old closed --urls list", 1),
        ("diff old closed cart", 2),
    ] {
        assert_eq!(site().run(&format!("robots {arguments}")).code, code, "{arguments}");
    }
}

#[test]
fn answers_name_the_deciding_line() {
    assert!(site().run("robots test old /cart").out.contains("line 2: Disallow: /cart"));
    let flips = site().run("robots diff old closed /a /cart --format csv").out;
    assert_eq!(flips.lines().skip(1).collect::<Vec<_>>(), ["error,/a,Googlebot,true,,,false,2,Disallow: /"]);
}
