//! The compiled matcher gives the naive one's answer and line.

use crawlrules_core::bindings::Named;
use crawlrules_core::{Profile, Robots};
use fastrand::Rng;

use crate::naive::{AGENT, NaiveRobots};

const PIECES: &[&str] = &[
    "/",
    "/",
    "a",
    "b",
    "ab",
    "shop",
    "index.html",
    ".pdf",
    "?",
    "=",
    "%7E",
    "%7e",
    "~",
    "%2A",
    "$",
    "%24",
    "é",
    "%c3%a9",
    "{",
    "%7B",
    " ",
    "'",
    "%",
    "robots.txt",
    "abcdefghijklmnopq",
];

fn text(random: &mut Rng, pieces: &[&str], count: usize) -> String {
    (0..count).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

fn pattern(random: &mut Rng, pieces: &[&str], most_pieces: usize, stars_in_ten: u8) -> String {
    let mut pattern =
        String::from(if random.u8(..10) < stars_in_ten { ["*", "/*"][random.usize(..2)] } else { "/" });
    for _ in 0..random.usize(..=most_pieces) {
        pattern += if random.u8(..30) < stars_in_ten { "*" } else { pieces[random.usize(..pieces.len())] };
    }
    pattern + if random.u8(..6) == 0 { "$" } else { "" }
}

/// A path that a pattern matches, or misses by one byte.
fn path_near(random: &mut Rng, pattern: &str, pieces: &[&str], filler: usize) -> String {
    let mut path = String::from(if pattern.starts_with('/') { "" } else { "/" });
    for literal in pattern.trim_end_matches('$').split('*') {
        let count = random.usize(..=filler);
        path.extend([literal, &text(random, pieces, count)]);
    }
    let at = random.usize(1..=path.len());
    if random.bool() && path.get(at..at + 1).is_some() {
        path.replace_range(at..=at, ["", "b", "*"][random.usize(..3)]);
    }
    path
}

/// Asserts agreement under every profile, and returns how many of the answers were refusals.
fn compare(body: &str, paths: &[String]) -> usize {
    let mut refusals = 0;
    for &profile in Profile::ALL {
        let robots = Robots::new(body, AGENT, Some(profile)).unwrap();
        let loaded = Robots::load(&robots.save()).unwrap();
        let oracle = NaiveRobots::new(body.as_bytes(), profile);
        for path in paths {
            let expected = oracle.check(path);
            assert_eq!(robots.check(path), Ok(expected), "{path:?} under {profile} by:\n{body}");
            assert_eq!(loaded.check(format!("https://example.com{path}")), Ok(expected), "{path:?}, loaded");
            refusals += usize::from(!expected.0);
        }
    }
    refusals
}

fn compare_group(
    random: &mut Rng,
    patterns: &[String],
    pieces: &[&str],
    filler: usize,
    paths: usize,
) -> usize {
    let mut body = String::from("User-agent: *\n");
    for pattern in patterns {
        body.extend([if random.bool() { "Allow: " } else { "Disallow: " }, pattern, "\n"]);
    }
    let near = |_| {
        let pattern = &patterns[random.usize(..patterns.len())];
        path_near(random, pattern, pieces, filler)
    };
    compare(&body, &(0..paths).map(near).collect::<Vec<_>>())
}

#[test]
fn in_groups_of_every_size() {
    let random = &mut Rng::with_seed(1);
    let mut refusals = 0;
    for size in (1..=20).cycle().take(300).chain([50, 100, 200, 400, 1000]) {
        let stars = random.u8(..5);
        let patterns: Vec<_> = (0..size).map(|_| pattern(random, PIECES, 5, stars)).collect();
        refusals += compare_group(random, &patterns, PIECES, 1, 10 + size / 5);
    }
    assert!(refusals > 2000);
}

#[test]
fn on_long_paths() {
    let random = &mut Rng::with_seed(2);
    let mut refusals = 0;
    for _ in 0..20 {
        let patterns: Vec<_> = (0..20).map(|_| pattern(random, PIECES, 8, 8)).collect();
        refusals += compare_group(random, &patterns, PIECES, 300, 8);
    }
    assert!(refusals > 50);
}

#[test]
fn on_long_literals_that_nearly_match_everywhere() {
    let random = &mut Rng::with_seed(3);
    let runs = ["aaaaaaaaaaaaaaaaaaaaaaa", "aaaaaaaa", "aaaaaaaaaaaaaaaab", "abababababababab", "a"];
    let mut refusals = 0;
    for _ in 0..25 {
        let patterns: Vec<_> = (0..4).map(|_| format!("/*{}", &pattern(random, &runs, 12, 1)[1..])).collect();
        refusals += compare_group(random, &patterns, &runs, 30, 4);
    }
    assert!(refusals > 50);
}

#[test]
fn among_thousands_of_wildcard_rules() {
    let random = &mut Rng::with_seed(4);
    let patterns: Vec<_> = (0..3000).map(|_| pattern(random, PIECES, 7, 9)).collect();
    assert!(compare_group(random, &patterns, PIECES, 2, 40) > 20);
}

#[test]
fn in_files_with_messy_groups() {
    let random = &mut Rng::with_seed(5);
    let keys =
        ["Allow:", "Disallow: ", "disalow ", " ALLOW\t: ", "Crawl-delay: ", "Sitemap:", "# Allow: ", ""];
    let agents = [
        "User-agent: *",
        "user agent: foobot/2",
        "User-agent: FooBot2",
        "useragent Other",
        "User-agent: * x",
    ];
    let mut refusals = 0;
    for _ in 0..1000 {
        let mut body = String::new();
        for _ in 0..random.usize(..12) {
            body += &match random.u8(..10) {
                0..3 => text(random, &agents, 1),
                3 => text(random, &keys, 1),
                _ => text(random, &keys, 1) + &pattern(random, &["a", "/", "#"], 2, 2),
            };
            body += &text(random, &["\n", "\r\n", "\r", "\n\n"], 1);
        }
        refusals += compare(&body, &["/", "/a", "/aa/"].map(String::from));
    }
    assert!(refusals > 300);
}
