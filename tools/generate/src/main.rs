//! Writes every generated file. With `--check`, it writes nothing, and fails if one is out of date.

mod languages;
mod rules_page;

use std::error::Error;
use std::fs;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = [
        ("bindings-python/python/crawlrules/names.py", languages::python()),
        ("bindings-node/lib/names.ts", languages::typescript()),
        ("docs/rules.md", rules_page::markdown()),
    ];
    let checks_only = std::env::args().any(|argument| argument == "--check");
    let mut stale = Vec::new();
    for (name, wanted) in files {
        let path = root.join(name);
        if fs::read_to_string(&path).is_ok_and(|found| found == wanted) {
            continue;
        }
        if checks_only {
            stale.push(name);
        } else {
            fs::write(path, wanted)?;
        }
    }
    if stale.is_empty() {
        Ok(())
    } else {
        Err(format!("run `make generate` to update {}", stale.join(", ")).into())
    }
}
