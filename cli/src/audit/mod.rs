//! `crawlrules audit`: what Googlebot would make of a crawl export.

mod chains;
mod export;
mod report;
mod row;
mod rules;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use crawlrules_core::{Agent, HttpUrl};
use export::ExportArgs;
use foldhash::HashSet;
use report::Audited;
use row::{Judge, Row};
use rules::SiteRules;

use crate::CrawlerArgs;
use crate::input::{check_url_count, read_url_list};
use crate::output::ReportArgs;

#[derive(Args)]
pub struct Audit {
    #[command(flatten)]
    export: ExportArgs,
    /// The site's robots.txt file
    #[arg(long, value_name = "FILE")]
    robots: Option<PathBuf>,
    /// An origin that the file governs; repeat it for several [default: the one with most rows]
    #[arg(long, value_name = "URL", requires = "robots", value_parser = crate::url_argument)]
    origin: Vec<HttpUrl>,
    /// The URLs that the crawl was given, one a line, to report those that left no row
    #[arg(long, value_name = "FILE")]
    urls: Option<PathBuf>,
    #[command(flatten)]
    crawler: CrawlerArgs,
    #[command(flatten)]
    report: ReportArgs,
}

impl Audit {
    pub fn run(self, out: &mut dyn Write) -> Result<bool> {
        self.report.check()?;
        let judge = Judge { agent: Agent::new(&self.crawler.agent)?, now: crate::now() };
        let mut rows = Vec::new();
        self.export.read(&mut |line, parsed| {
            judge.add_rows(line, parsed, &mut rows);
            check_url_count(rows.len())
        })?;
        if let Some(list) = &self.urls {
            rows.extend(missing_rows(list, &rows)?);
        }
        let rules =
            self.robots.map(|path| SiteRules::new(&path, &self.crawler, &self.origin, &rows)).transpose()?;
        if let Some(rules) = &rules {
            for row in &mut rows {
                if let Some(blocked) = row.url.as_ref().ok().and_then(|url| rules.objection(url)) {
                    (row.verdict, row.reason) = (Some(blocked), None);
                }
            }
        }
        let verdicts = chains::by_url(&rows);
        let chains = rows.iter().map(|row| chains::follow(row, &verdicts, rules.as_ref())).collect();
        let audited = Audited { rows: &rows, chains, rules };
        self.report.write(out, &audited.summary(&self.export.file, &judge.agent), &audited)
    }
}

fn missing_rows(list: &Path, rows: &[Row]) -> Result<Vec<Row>> {
    let present: HashSet<_> = rows.iter().map(Row::url_text).collect();
    let listed = read_url_list(list)?.into_iter().map(|given| {
        let place = format!("line {} of {}", given.line.unwrap_or_default(), list.display());
        match HttpUrl::parse(&given.text) {
            Ok(url) => Row::unjudged(None, Ok(url), format!("{place} has no row in the export")),
            Err(error) => Row::unjudged(None, Err(given.text), format!("{place}: {error}")),
        }
    });
    Ok(listed.filter(|row| !present.contains(row.url_text())).collect())
}
