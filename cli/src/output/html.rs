//! The self-contained report: one page that draws itself from the data inside it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Priority, Records, Summary};
use crate::limits;

pub fn write(path: &Path, summary: &Summary, records: &dyn Records) -> Result<()> {
    let mut totals = BTreeMap::<Priority, u64>::new();
    let mut worst = BTreeMap::<(Priority, u64), Value>::new();
    records.each(&mut |priority, cells| {
        let count = totals.entry(priority).or_default();
        *count += 1;
        let key = (priority, *count);
        if worst.len() == limits::HTML_RECORDS {
            if worst.last_key_value().is_some_and(|(mildest, _)| *mildest < key) {
                return Ok(());
            }
            worst.pop_last();
        }
        worst.insert(key, json!({"priority": priority, "cells": cells}));
        Ok(())
    })?;
    let data = json!({
        "version": crawlrules_core::VERSION,
        "summary": summary,
        "totals": totals,
        "columns": records.columns(),
        "records": worst.into_values().collect::<Vec<_>>(),
    });
    let page = format!(
        include_str!("report/page.html"),
        style = include_str!("report/style.css"),
        script = [include_str!("report/timeline.js"), include_str!("report/report.js")].concat(),
        // With no `<`, nothing in the data can end its script element.
        data = data.to_string().replace('<', "\\u003c"),
    );
    Ok(std::fs::write(path, page)?)
}
