//! `crawlrules logs`: what Googlebot was told, and what it did about it.

mod google_ips;
mod intake;
pub mod line;
mod page;
mod phases;
mod replay;
mod site_report;
mod slow_downs;
mod time_order;
mod timeline;
mod unjudged;
mod url_report;
mod url_table;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use crawlrules_core::{Agent, HttpUrl, RobotsCache};
use google_ips::GoogleIps;
use intake::Intake;
use replay::Replay;
pub use timeline::Timeline;
use url_report::UrlReport;

use crate::output::{Findings, ReportArgs};
use crate::{GOOGLEBOT, ProfileArg, input};

#[derive(Args)]
pub struct Logs {
    /// nginx or Apache combined logs or Cloudflare's JSON, gzipped or not, in any order; - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The site's scheme and host, for lines that do not have them
    #[arg(long, value_name = "URL", value_parser = crate::url_argument)]
    origin: Option<HttpUrl>,
    /// Google's JSON list of crawler IP ranges, to set impostors apart; repeat it for several
    #[arg(long, value_name = "FILE")]
    google_ips: Vec<PathBuf>,
    #[command(flatten)]
    rules: ProfileArg,
    #[command(flatten)]
    report: ReportArgs,
}

impl Logs {
    pub fn run(mut self, out: &mut dyn Write) -> Result<bool> {
        self.report.check()?;
        let profile = self.rules.profile.unwrap_or(Agent::new(GOOGLEBOT)?.default_profile());
        let mut intake = Intake::new(self.origin.as_ref(), GoogleIps::read(&self.google_ips)?);
        // Overlapping patterns in a shell name a file twice.
        self.files.sort();
        self.files.dedup();
        let progress = input::reading_bar(&self.files);
        for path in &self.files {
            input::reading(path, || intake.read(path, &progress))?;
        }
        drop(progress);
        let Intake { inventory, requests, unjudged, .. } = intake;
        let mut replay = Replay::new(&inventory, requests, &RobotsCache::new(GOOGLEBOT, Some(profile))?)?;
        let pages = std::mem::take(&mut replay.pages);
        let urls = UrlReport::new(&inventory, &pages, unjudged);
        let mut findings = Findings::default();
        urls.add_findings(&mut findings)?;
        self.report.write(out, &site_report::summary(&inventory, replay, profile, findings), &urls)
    }
}
