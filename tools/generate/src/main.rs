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
        ("include/crawlrules.h", header(&root)?),
        ("package.json", with_version(&fs::read_to_string(root.join("package.json"))?)),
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

fn header(root: &Path) -> Result<String, Box<dyn Error>> {
    let mut config = cbindgen::Config::from_file(root.join("bindings-c/cbindgen.toml"))?;
    config.after_includes = Some(languages::c());
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(root.join("bindings-c/src/lib.rs"))
        .generate()?
        .write(&mut header);
    Ok(String::from_utf8(header)?)
}

/// npm cannot read the version from Cargo.toml, where it is set.
fn with_version(package_json: &str) -> String {
    let version_line = format!("  \"version\": \"{}\",\n", crawlrules_core::VERSION);
    let lines = package_json.split_inclusive('\n');
    lines.map(|line| if line.starts_with("  \"version\":") { &version_line } else { line }).collect()
}
