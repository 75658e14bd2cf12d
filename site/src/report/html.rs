//! The self-contained report: one page that draws itself from the data inside it.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Priority, Records, Summary};
use crate::limits;

pub fn write(out: &mut dyn Write, summary: &Summary, records: &dyn Records) -> io::Result<()> {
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
    write!(
        out,
        include_str!("assets/page.html"),
        style = include_str!("assets/style.css"),
        script = [include_str!("assets/timeline.js"), include_str!("assets/report.js")].concat(),
        // With no `<`, nothing in the data can end its script element.
        data = data.to_string().replace('<', "\\u003c"),
    )
}
