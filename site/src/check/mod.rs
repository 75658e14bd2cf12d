//! Live visits.

mod report;

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use crawlrules_core::limits::{DEFAULT_MAX_WAIT_SECONDS, DEFAULT_RETRIES, DEFAULT_TIMEOUT_SECONDS};
use crawlrules_core::{BatchOptions, Crawler, Profile, USER_AGENT, VisitOptions};
use crawlrules_fetch::{Fetcher, FetcherOptions, Finished, Request, Resolver, header};
use report::Checked;

use crate::input::Urls;
use crate::{DEFAULT_AGENT, Progress, Report, limits};

/// How often a run that gets no answers looks whether it was cancelled.
const TICK: Duration = Duration::from_millis(50);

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
    /// The most requests a second to each host.
    pub rate: Option<f64>,
    /// How many times to try a URL again after a 429, a 5xx or a network failure.
    pub retries: u32,
    /// A proxy's URL, or an empty text for none. By default the usual variables decide.
    pub proxy: Option<String>,
    /// Seconds for each request, body included.
    pub timeout: f64,
    /// The longest wait that a host may impose, in seconds.
    pub max_wait: f64,
    /// Whether the URLs are on a private network, so that redirects may lead to private addresses too.
    pub private: bool,
    /// What looks names up. By default the system does.
    pub resolver: Option<Resolver>,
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
            rate: None,
            retries: DEFAULT_RETRIES,
            proxy: None,
            timeout: DEFAULT_TIMEOUT_SECONDS,
            max_wait: DEFAULT_MAX_WAIT_SECONDS,
            private: false,
            resolver: None,
        }
    }
}

impl Check {
    /// Does the job. If it is cancelled, it still gives a report, in which the URLs left have no verdict.
    pub fn run(self, progress: &Progress) -> Result<Report> {
        let (most, longest) = (limits::CONCURRENCY, limits::TIMEOUT_SECONDS);
        ensure!((1..=most).contains(&self.concurrency), "--concurrency must be from 1 to {most}");
        ensure!(
            self.timeout > 0.0 && self.timeout <= longest,
            "--timeout must be over 0 and up to {longest}"
        );
        let crawler = Crawler::new(&self.agent, self.profile)?;
        let visit = VisitOptions::new(Some(self.max_wait), self.private)?;
        let batch = crawler.batch(BatchOptions::new(
            self.concurrency as i64,
            self.rate,
            self.retries.into(),
            visit,
        ))?;
        let (request, mut options) = (self.request()?, FetcherOptions::default());
        (options.timeout, options.proxy, options.resolver) =
            (Duration::from_secs_f64(self.timeout), self.proxy, self.resolver);
        let urls = self.urls.read()?;
        let mut all: Vec<_> =
            urls.into_iter().map(|given| Checked { given, visit: None, fault: None }).collect();
        let (sender, results) = channel();
        let run =
            Fetcher::new(options)?.start(batch, request, move |finished| drop(sender.send(finished)))?;
        for (id, checked) in (0..).zip(&mut all) {
            checked.fault = run.add(id, &checked.given.text).err().map(|error| error.to_string());
        }
        let mut left = all.iter().filter(|checked| checked.fault.is_none()).count();
        progress.start("checking", left as u64);
        let mut record = |Finished { id, visit, error, .. }| {
            let checked = &mut all[id as usize];
            (checked.visit, checked.fault) = (Some(visit), error.map(|error| error.to_string()));
        };
        while left > 0 {
            let done = match results.recv_timeout(TICK) {
                Err(RecvTimeoutError::Disconnected) => bail!("the fetch engine stopped, which is a bug"),
                finished => finished.map(&mut record).map_or(0, |()| 1),
            };
            left -= done;
            if progress.advance(done as u64).is_err() {
                break;
            }
        }
        drop(run);
        results.try_iter().for_each(record);
        Ok(report::build(all.into_iter(), &crawler))
    }

    fn request(&self) -> Result<Request> {
        let mut request = Request::default();
        for (name, value) in &self.headers {
            request.add_header(name.as_bytes(), value.as_bytes())?;
        }
        let user_agent = self.user_agent.parse().context("--user-agent cannot be sent as a header")?;
        request.headers.entry(header::USER_AGENT).or_insert(user_agent);
        Ok(request)
    }
}
