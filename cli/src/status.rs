//! `crawlrules status`: one verdict, explained.

use std::io::Write;

use anyhow::{Result, bail};
use clap::Args;
use crawlrules_core::{ClientError, Error, Named, Verdict, classify};

use crate::output::{FormatArg, Summary, Table, VERDICT_COLUMNS, verdict_cells, wrapped};

#[derive(Args)]
pub struct Status {
    /// A status code such as 503, or an error such as timeout, ENOTFOUND or CURLE_GOT_NOTHING
    #[arg(value_name = "STATUS_OR_ERROR")]
    subject: String,
    #[command(flatten)]
    format: FormatArg,
}

impl Status {
    pub fn run(self, out: &mut dyn Write) -> Result<bool> {
        let verdict = match self.subject.trim().parse().map(classify) {
            Ok(Err(Error::NoStatus)) => {
                bail!("status 0 means that no response arrived: give the error's name, such as timeout")
            }
            Ok(verdict) => verdict?,
            Err(_) => ClientError::from_name(&self.subject)?.verdict(),
        };
        let mut table = Table::new(&[&["status"], VERDICT_COLUMNS, &["source"]].concat());
        let cells = [verdict.status().into()].into_iter().chain(verdict_cells(Some(&verdict)));
        table.push(verdict.outcome().into(), cells.chain([verdict.rule().source().into()]));
        let listing = explained(&verdict).into_iter().map(Into::into).collect();
        self.format.write(out, &Summary { listing, ..Summary::default() }, &table)?;
        Ok(true)
    }
}

fn explained(verdict: &Verdict) -> Vec<String> {
    fn defined(value: impl Named) -> Option<String> {
        Some(format!("{}: {}", value.name(), value.meaning()))
    }
    let fields = [
        ("outcome", defined(verdict.outcome())),
        ("failure", verdict.failure().and_then(defined)),
        ("index", defined(verdict.index())),
        ("crawl_rate", defined(verdict.crawl_rate())),
        ("canonical", defined(verdict.canonical())),
        ("label", verdict.label().map(Into::into)),
        ("rule", Some(verdict.rule().to_string())),
        ("basis", defined(verdict.basis())),
        ("source", Some(verdict.rule().source().into())),
    ];
    let mut lines = wrapped(verdict.explanation(), "");
    lines.push(String::new());
    lines.extend(fields.into_iter().filter_map(|(name, value)| Some(format!("{name:<11} {}", value?))));
    lines
}
