//! Live visits.

mod report;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use crawlrules_core::limits::{DEFAULT_MAX_WAIT_SECONDS, DEFAULT_TIMEOUT_SECONDS};
use crawlrules_core::{Crawler, Profile, USER_AGENT, VisitOptions};
use crawlrules_fetch::dns::Resolve;
use crawlrules_fetch::header::{self, HeaderMap, HeaderName, HeaderValue};
use crawlrules_fetch::{Fetcher, SystemResolver};
use futures_util::{StreamExt, TryStreamExt, stream};
use report::Checked;

use crate::input::{GivenUrl, Urls};
use crate::{DEFAULT_AGENT, Progress, Report, limits};

/// Fetches URLs as a crawler would, and reports each hop and the verdict.
pub struct Check {
    /// What to fetch.
    pub urls: Urls,
    /// The crawler whose rules apply. It is not sent.
    pub agent: String,
    /// By default, the crawler's own.
    pub profile: Option<Profile>,
    /// The User-Agent to send, unless `headers` has one.
    pub user_agent: String,
    /// Headers to send, but not past a redirect to another origin.
    pub headers: Vec<(String, String)>,
    /// How many URLs to check at once.
    pub concurrency: usize,
    /// Seconds for each request, body included.
    pub timeout: f64,
    /// Seconds that a URL may wait for its host's pace.
    pub max_wait: f64,
    /// Whether the URLs are on a private network, so that redirects may lead to private addresses too.
    pub private: bool,
    /// What looks names up.
    pub resolver: Arc<dyn Resolve>,
}

impl Default for Check {
    fn default() -> Self {
        Self {
            urls: Urls::default(),
            agent: DEFAULT_AGENT.into(),
            profile: None,
            user_agent: USER_AGENT.into(),
            headers: Vec::new(),
            concurrency: 4,
            timeout: DEFAULT_TIMEOUT_SECONDS,
            max_wait: DEFAULT_MAX_WAIT_SECONDS,
            private: false,
            resolver: Arc::new(SystemResolver),
        }
    }
}

impl Check {
    /// Does the job.
    pub fn run(self, progress: &Progress) -> Result<Report> {
        let (most, longest) = (limits::CONCURRENCY, limits::TIMEOUT_SECONDS);
        ensure!((1..=most).contains(&self.concurrency), "--concurrency must be from 1 to {most}");
        ensure!(
            self.timeout > 0.0 && self.timeout <= longest,
            "--timeout must be over 0 and up to {longest}"
        );
        let crawler = Crawler::new(&self.agent, self.profile)?;
        let fetcher = Fetcher::new(self.headers()?, Duration::from_secs_f64(self.timeout), self.resolver)?;
        let options = VisitOptions::new(Some(self.max_wait), self.private)?;
        let urls = self.urls.read()?;
        progress.start("checking", urls.len() as u64);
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
            progress.advance(1).map(|()| (position, Checked { given, visit, fault }))
        };
        let checks = stream::iter(urls.into_iter().enumerate()).map(check).buffer_unordered(self.concurrency);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let checked = runtime.block_on(checks.try_collect::<Vec<_>>());
        // A look-up that timed out may still hold a thread.
        runtime.shutdown_background();
        let mut checked = checked?;
        checked.sort_by_key(|(position, _)| *position);
        Ok(report::build(checked.into_iter().map(|(_, checked)| checked), &crawler))
    }

    /// A refusal shows no value, as that may be a secret.
    fn headers(&self) -> Result<HeaderMap> {
        let mut headers = HeaderMap::new();
        for (position, (name, value)) in self.headers.iter().enumerate() {
            let parsed =
                name.parse::<HeaderName>().ok().zip(HeaderValue::from_bytes(value.trim().as_bytes()).ok());
            let (name, value) =
                parsed.with_context(|| format!("header {} is not like 'Name: value'", position + 1))?;
            headers.append(name, value);
        }
        let user_agent = self.user_agent.parse().context("--user-agent cannot be sent as a header")?;
        headers.entry(header::USER_AGENT).or_insert(user_agent);
        Ok(headers)
    }
}
