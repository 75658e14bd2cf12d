//! Parsing and matching.

use std::hint::black_box;

use crawlrules_core::{Profile, Robots};

use crate::measure::{heap_of, race, row};
use crate::{File, ORIGIN};

fn ours(file: &File) -> Robots {
    Robots::new(&file.body, &file.agent, Some(Profile::Google)).unwrap()
}

fn robotxt(file: &File) -> robotxt::Robots {
    robotxt::Robots::parse(&file.body, file.agent.as_str())
}

fn texting(file: &File) -> Option<texting_robots::Robot> {
    texting_robots::Robot::new(&file.agent, &file.body).ok()
}

/// A pass that compiles each file and checks its first URL.
fn first_answers<T>(
    files: &[File],
    compile: impl Fn(&File) -> T,
    check: impl Fn(&T, &str) -> bool,
) -> impl FnMut() {
    move || files.iter().for_each(|file| _ = black_box(check(&compile(file), file.urls[0])))
}

/// A pass that checks every URL of every file, compiled beforehand.
fn checks<T>(
    files: &[&File],
    compile: impl Fn(&File) -> T,
    check: impl Fn(&T, &str) -> bool,
) -> impl FnMut() {
    let compiled: Vec<_> = files.iter().map(|file| compile(file)).collect();
    move || {
        for (file, robots) in files.iter().zip(&compiled) {
            file.urls.iter().for_each(|url| _ = black_box(check(robots, url)));
        }
    }
}

fn ask_ours(robots: &Robots, url: &str) -> bool {
    robots.allowed(url).unwrap()
}

fn ask_robotxt(robots: &robotxt::Robots, url: &str) -> bool {
    robots.is_allowed(&url[ORIGIN.len()..])
}

fn ask_texting(robots: &Option<texting_robots::Robot>, url: &str) -> bool {
    robots.as_ref().is_none_or(|robots| robots.allowed(url))
}

fn url_count(files: &[&File]) -> usize {
    files.iter().map(|file| file.urls.len()).sum()
}

pub fn real_files(files: &[File]) {
    let [first, robotxt_first, texting_first] = race(
        files.len(),
        [
            &mut first_answers(files, ours, ask_ours),
            &mut first_answers(files, robotxt, ask_robotxt),
            &mut first_answers(files, texting, ask_texting),
        ],
    );
    let files: Vec<_> = files.iter().collect();
    let by_rfc = |file: &File| Robots::new(&file.body, &file.agent, Some(Profile::Rfc9309)).unwrap();
    let [check, rfc_check, robotxt_check, texting_check] = race(
        url_count(&files),
        [
            &mut checks(&files, ours, ask_ours),
            &mut checks(&files, by_rfc, ask_ours),
            &mut checks(&files, robotxt, ask_robotxt),
            &mut checks(&files, texting, ask_texting),
        ],
    );
    row("first answer", "ns", first, "robotxt", robotxt_first, 4.0);
    row("each check", "ns", check, "robotxt", robotxt_check, 10.0);
    row("each check, rfc9309", "ns", rfc_check, "robotxt", robotxt_check, 10.0);
    row("first answer", "ns", first, "texting_robots", texting_first, 2.0);
    row("each check", "ns", check, "texting_robots", texting_check, 2.0);
}

pub fn large_files(files: &[File]) {
    let large: Vec<_> = files.iter().filter(|file| ours(file).rule_count() >= 500).collect();
    let [check, rival] = race(
        url_count(&large),
        [&mut checks(&large, ours, ask_ours), &mut checks(&large, robotxt, ask_robotxt)],
    );
    row("each check, real files of 500 rules or more", "ns", check, "robotxt", rival, 30.0);

    // The rules are the workload's own paths, so a third of the URLs meet one.
    let mut seen = std::collections::HashSet::new();
    let urls: Vec<_> = files
        .iter()
        .flat_map(|file| file.urls.iter().copied())
        .filter(|url| seen.insert(*url))
        .filter(|url| url.len() < 44 && !url.contains(['*', '$']))
        .collect();
    let [small, big] = [500, 20_000].map(|rules| {
        let lines = urls.iter().take(rules).map(|url| format!("Allow:{}\n", &url[ORIGIN.len()..]));
        let body = format!("User-agent: *\n{}", lines.collect::<String>()).into();
        let pick = |at: usize| urls[if at.is_multiple_of(3) { at * 7919 % rules } else { 20_000 + at }];
        File { body, agent: "Googlebot".into(), urls: (0..20_000).map(pick).collect() }
    });
    assert_eq!(ours(&big).rule_count(), 20_000, "the file must fit in 500 KiB");
    let [small, big] =
        race(20_000, [&mut checks(&[&small], ours, ask_ours), &mut checks(&[&big], ours, ask_ours)]);
    row("each check, 20,000 plain rules", "ns", big, "500 plain rules", small, 0.0);
}

pub fn heap(files: &[File]) {
    let ours = heap_of(|| files.iter().map(ours).collect::<Vec<_>>());
    let theirs = heap_of(|| files.iter().map(robotxt).collect::<Vec<_>>());
    row("heap for each file", "B", ours / files.len() as f64, "robotxt", theirs / files.len() as f64, 1.5);
}
