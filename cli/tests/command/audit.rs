//! Chains and verdicts from an export's rows.

use crate::harness::{Folder, fields};

/// `rows` are `path,status,target,redirect type`, on one origin.
fn audit(rows: &str, options: &str, names: &str) -> Vec<String> {
    let rows: String = rows.split_whitespace().map(|row| format!("https://a.example{row}\n")).collect();
    let export = format!("Address,Status Code,Redirect URL,Redirect Type\n{}", rows.replace('_', " "));
    let folder = Folder::with(&[("export", &export), ("robots", &"User-agent: *\nDisallow: /private")]);
    fields(&folder.json(&format!("audit export {options}"))["records"], names)
}

#[test]
fn a_row_has_its_own_verdict_and_the_chains_end_beside_it() {
    let names = "outcome canonical chain hops final_outcome final_canonical";
    assert_eq!(
        audit("/a,301,/b /b,302,/c /c,200 /d,308,/e /e,503 /f,301,/absent /g,301,", "", names),
        [
            "redirect strong complete 2 ok weak",
            "redirect weak complete 1 ok weak",
            "ok none - 0 ok none",
            "redirect strong ends_in_error 1 server_error strong",
            "server_error none - 0 server_error none",
            "redirect strong incomplete 1 unknown -",
            "redirect strong incomplete 0 unknown -",
        ]
    );
}

#[test]
fn loops_and_bad_targets_are_redirect_errors() {
    assert_eq!(
        audit(
            "/a,301,/b /b,301,/a /c,302,/c /d,301,ftp://a.example/ /e,301,http://10.0.0.1/",
            "",
            "final_rule"
        ),
        [
            "redirect.loop",
            "redirect.loop",
            "redirect.loop",
            "redirect.bad_location",
            "redirect.private_target"
        ]
    );
}

#[test]
fn ten_hops_are_followed_and_an_eleventh_is_an_error() {
    let rows: String = (0..11).map(|hop| format!("/{hop},301,/{} ", hop + 1)).collect();
    let found = audit(&format!("{rows} /11,200"), "", "chain final_outcome");
    assert_eq!(found[..2], ["too_many_hops redirect_error", "long ok"]);
}

#[test]
fn robots_txt_blocks_rows_and_hops_on_its_own_origin_only() {
    let rows = "/private/a,200 /b,301,/private/absent /c,301,https://b.example/private :8443/private,200";
    let names = "outcome robots_allowed robots_line final_rule";
    assert_eq!(
        audit(rows, "--robots robots", names),
        [
            "blocked false 2 robots.disallowed",
            "redirect true - robots.disallowed_hop",
            "redirect true - -",
            "ok - - status.success"
        ]
    );
    assert_eq!(
        audit(rows, "--robots robots --origin https://b.example", "final_outcome"),
        ["ok", "unknown", "blocked", "ok"]
    );
}

#[test]
fn redirects_that_the_server_did_not_send_are_told_apart() {
    let rows = "/a,307,/c,HSTS_Policy /b,200,/c,Meta_Refresh_Redirect /c,200";
    assert_eq!(audit(rows, "", "outcome final_outcome"), ["unknown unknown", "redirect ok", "ok ok"]);
}

#[test]
fn the_summary_is_worst_first_and_can_gate() {
    let export = "url,status\nhttps://a.example/a,200\nhttps://a.example/b,404\n";
    let folder = Folder::with(&[("mild", &export), ("bad", &format!("{export}https://a.example/c,500"))]);
    let text = folder.run("audit bad").out;
    assert!(text.find("/c (500)").unwrap() < text.find("/b (404)").unwrap(), "{text}");
    let codes = ["bad", "bad --fail-on error", "mild --fail-on error", "mild --fail-on warning"];
    assert_eq!(codes.map(|rest| folder.run(&format!("audit {rest}")).code), [0, 1, 0, 1]);
}
