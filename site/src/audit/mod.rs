//! What Googlebot would make of a crawl export.

mod chains;
mod export;
mod report;
mod row;
mod rules;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use crawlrules_core::{Agent, HttpUrl, Profile};
use foldhash::HashSet;
use report::Audited;
use row::{Judge, Row};
use rules::SiteRules;

use crate::input::{check_url_count, read_url_list};
use crate::{DEFAULT_AGENT, Progress, Report};

/// Judges a crawl export and rebuilds its redirect chains, with no request.
#[derive(Default)]
pub struct Audit {
    /// A CSV, TSV, xlsx or JSON Lines file, or `-` for standard input.
    pub file: PathBuf,
    /// The column of URLs, if its name is not a usual one.
    pub url_column: Option<String>,
    /// The column of status codes, likewise.
    pub status_column: Option<String>,
    /// The column of redirect targets, likewise.
    pub redirect_column: Option<String>,
    /// The encoding of a text file that has no byte order mark. By default UTF-8.
    pub encoding: Option<String>,
    /// The sheet of an xlsx file. By default the only one with URL and status columns.
    pub sheet: Option<String>,
    /// The site's robots.txt file.
    pub robots: Option<PathBuf>,
    /// The origins that it governs. By default the one with most rows.
    pub origins: Vec<HttpUrl>,
    /// The list that the crawl was given, to report URLs that left no row.
    pub urls: Option<PathBuf>,
    /// By default Googlebot.
    pub agent: Option<String>,
    /// By default the crawler's own.
    pub profile: Option<Profile>,
}

impl Audit {
    /// Does the job.
    pub fn run(self, progress: &Progress) -> Result<Report> {
        ensure!(self.origins.is_empty() || self.robots.is_some(), "--origin needs --robots");
        let agent = self.agent.as_deref().unwrap_or(DEFAULT_AGENT);
        let judge = Judge { agent: Agent::new(agent)?, now: SystemTime::now().into() };
        let mut rows = Vec::new();
        export::read(&self, progress, &mut |line, parsed| {
            judge.add_rows(line, parsed, &mut rows);
            check_url_count(rows.len())
        })?;
        if let Some(list) = &self.urls {
            rows.extend(missing_rows(list, &rows)?);
        }
        let rules = self
            .robots
            .map(|path| SiteRules::new(&path, agent, self.profile, &self.origins, &rows))
            .transpose()?;
        if let Some(rules) = &rules {
            for row in &mut rows {
                if let Some(blocked) = row.url.as_ref().ok().and_then(|url| rules.objection(url)) {
                    (row.verdict, row.reason) = (Some(blocked), None);
                }
            }
        }
        let verdicts = chains::by_url(&rows);
        let chains = rows.iter().map(|row| chains::follow(row, &verdicts, rules.as_ref())).collect();
        let audited = Audited { rows, chains, rules };
        Ok(Report::new(audited.summary(&self.file, &judge.agent), audited))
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
