//! Runs the shared vectors against the core.

mod world;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crawlrules_core::bindings::Named;
use crawlrules_core::{LintCode, Rule};
use serde_json::Value;

fn vectors() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/vectors")
}

fn cases() -> Vec<Value> {
    let files = vectors().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = files.filter(|file| file.extension().is_some_and(|extension| extension == "json"));
    files.flat_map(|file| serde_json::from_slice::<Vec<Value>>(&fs::read(file).unwrap()).unwrap()).collect()
}

fn fits(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::String(text), Value::Object(wanted)) => text.contains(wanted["contains"].as_str().unwrap()),
        (Value::Object(found), Value::Object(wanted)) => {
            wanted.iter().all(|(name, value)| found.get(name).is_some_and(|field| fits(field, value)))
        }
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len() && found.iter().zip(wanted).all(|(item, value)| fits(item, value))
        }
        (Value::Number(found), Value::Number(wanted)) => found.as_f64() == wanted.as_f64(),
        _ => actual == expected,
    }
}

#[test]
fn every_vector_holds() {
    let mut failures = Vec::new();
    for case in cases() {
        let mut world = world::World::default();
        for step in case["steps"].as_array().unwrap() {
            let result = world.call(step);
            let holds = match (&result, step["refused"].as_str()) {
                (Err(error), Some(cause)) => error.to_string().contains(cause),
                (Ok(found), None) => step.get("expect").is_none_or(|wanted| fits(found, wanted)),
                _ => false,
            };
            if !holds {
                failures.push(format!("{}\n{step}\ngave {result:?}", case["name"]));
                break;
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn every_rule_and_lint_code_has_a_vector() {
    let text = Value::from(cases()).to_string();
    let rules = Rule::ALL.iter().map(|rule| format!(r#""rule":"{rule}""#));
    let codes = LintCode::ALL.iter().map(|code| format!(r#""code":"{code}""#));
    let missing: BTreeSet<_> = rules.chain(codes).filter(|wanted| !text.contains(wanted)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
