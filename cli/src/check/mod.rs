//! `crawlrules check`: live visits.

mod failure;
mod fetcher;
mod report;
mod resolver;

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use crawlrules_core::limits::{DEFAULT_MAX_WAIT_SECONDS, DEFAULT_TIMEOUT_SECONDS};
use crawlrules_core::{Crawler, USER_AGENT, VisitOptions};
use fetcher::Fetcher;
use futures_util::{StreamExt, stream};
use report::Checked;
use reqwest::dns::Resolve;
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
pub use resolver::SystemResolver;

use crate::input::{GivenUrl, UrlArgs, progress_bar};
use crate::output::ReportArgs;
use crate::{CrawlerArgs, limits};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    urls: UrlArgs,
    #[command(flatten)]
    crawler: CrawlerArgs,
    /// The User-Agent header to send. --agent does not change it
    #[arg(long, default_value = USER_AGENT)]
    user_agent: HeaderValue,
    /// A header to send, but not past a redirect to another origin; repeat it for several
    #[arg(long, short = 'H', value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// How many URLs to check at once
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=limits::CONCURRENCY))]
    concurrency: u16,
    /// Seconds for each request, body included
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT_SECONDS, value_parser = timeout)]
    timeout: f64,
    /// Seconds that a URL may wait for its host's pace. Past that it is not fetched
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_MAX_WAIT_SECONDS, value_parser = seconds)]
    max_wait: f64,
    /// The URLs are on a private network, so redirects may lead to private addresses too
    #[arg(long)]
    private: bool,
    #[command(flatten)]
    report: ReportArgs,
}

fn seconds(text: &str) -> Result<f64> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?.as_secs_f64())
}

fn timeout(text: &str) -> Result<f64> {
    let within_limit = |seconds: &f64| *seconds > 0.0 && *seconds <= limits::TIMEOUT_SECONDS;
    Some(seconds(text)?)
        .filter(within_limit)
        .with_context(|| format!("use over 0 and up to {}", limits::TIMEOUT_SECONDS))
}

impl Check {
    pub fn run(self, out: &mut dyn Write, resolver: Arc<dyn Resolve>) -> Result<bool> {
        self.report.check()?;
        let crawler = Crawler::new(&self.crawler.agent, self.crawler.rules.profile)?;
        let fetcher = Fetcher::new(self.headers()?, Duration::from_secs_f64(self.timeout), resolver)?;
        let options = VisitOptions { max_wait: Some(self.max_wait), private: self.private };
        let urls = self.urls.read()?;
        let progress = progress_bar(urls.len() as u64, "{pos} of {len} URLs");
        let check = async |(position, given): (usize, GivenUrl)| {
            let (visit, fault) = match crawler.visit_with(&given.text, options) {
                Ok(mut visit) => {
                    let fault = fetcher.drive(&mut visit).await.err();
                    // After a fault of ours, this lets another visit fetch robots.txt.
                    visit.cancel();
                    (Some(visit), fault)
                }
                Err(error) => (None, Some(error.to_string())),
            };
            progress.inc(1);
            (position, Checked { given, visit, fault })
        };
        let checks =
            stream::iter(urls.into_iter().enumerate()).map(check).buffer_unordered(self.concurrency.into());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut checked: Vec<_> = runtime.block_on(checks.collect());
        // A look-up that timed out may still hold a thread.
        runtime.shutdown_background();
        drop(progress);
        checked.sort_by_key(|(position, _)| *position);
        let (summary, records) = report::build(checked.into_iter().map(|(_, checked)| checked), &crawler);
        self.report.write(out, &summary, &records)
    }

    /// Parsed here, as clap would print a bad value, which may be a secret.
    fn headers(&self) -> Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        for (position, text) in self.header.iter().enumerate() {
            let parsed = text.split_once(':').and_then(|(name, value)| {
                Some((
                    name.parse::<HeaderName>().ok()?,
                    HeaderValue::from_bytes(value.trim().as_bytes()).ok()?,
                ))
            });
            let (name, value) =
                parsed.with_context(|| format!("header {} is not like 'Name: value'", position + 1))?;
            headers.append(name, value);
        }
        headers.entry(header::USER_AGENT).or_insert(self.user_agent.clone());
        Ok(headers)
    }
}
