//! Times the core beside its rivals. Arguments: a folder of robots.txt files, its workload, and a part to run.

mod crawler;
mod measure;
mod robots;

use std::path::Path;

const ORIGIN: &str = "https://www.example.com";

type Part = fn(&[File]);

pub struct File {
    body: Vec<u8>,
    agent: String,
    urls: Vec<&'static str>,
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let workload: &str = std::fs::read_to_string(&arguments[2]).unwrap().leak();
    let rows: Vec<Vec<_>> = workload.lines().map(|row| row.split('\t').collect()).collect();
    let read = |rows: &[Vec<&'static str>]| File {
        body: std::fs::read(Path::new(&arguments[1]).join(rows[0][0])).unwrap(),
        agent: rows[0][1].into(),
        urls: rows.iter().map(|row| row[2]).collect(),
    };
    let files: Vec<_> = rows.chunk_by(|left, right| left[0] == right[0]).map(read).collect();
    let parts: [(&str, Part); 5] = [
        ("real", robots::real_files),
        ("large", robots::large_files),
        ("heap", robots::heap),
        ("visit", crawler::visits),
        ("origins", crawler::million_origins),
    ];
    for (name, run) in parts {
        if arguments.get(3).is_none_or(|wanted| wanted == name) {
            run(&files);
        }
    }
}
