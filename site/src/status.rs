//! One status or network error, as a person types it.

use anyhow::{Result, bail};
use crawlrules_core::{ClientError, Error, Verdict, classify};

use crate::report::{Report, Summary, Table, VERDICT_COLUMNS, verdict_cells};

/// The verdict on a status such as `503`, or on an error such as `timeout` or `ENOTFOUND`.
pub fn status_verdict(subject: &str) -> Result<Verdict> {
    Ok(match subject.trim().parse().map(classify) {
        Ok(Err(Error::NoStatus)) => {
            bail!("status 0 means that no response arrived: give the error's name, such as timeout")
        }
        Ok(verdict) => verdict?,
        Err(_) => ClientError::from_name(subject)?.verdict(),
    })
}

/// A verdict as one record, with its source.
pub fn status_report(verdict: &Verdict) -> Report {
    let mut table = Table::new(&[&["status"], VERDICT_COLUMNS, &["source"]].concat());
    let cells = [verdict.status().into()].into_iter().chain(verdict_cells(Some(verdict)));
    table.push(verdict.outcome().into(), cells.chain([verdict.rule().source().into()]));
    Report::new(Summary::default(), table)
}
