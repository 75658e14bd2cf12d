//! The `crawlrules` command: readers, a fetcher and reports around `crawlrules-core`, which holds every rule.

mod audit;
mod chain;
mod check;
mod input;
mod limits;
mod logs;
mod output;
mod robots;
mod status;

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser};
use crawlrules_core::{HttpUrl, Named, Profile};
pub use logs::line::{LogLine, parse_log_line};
pub use output::shown;
use reqwest::dns::Resolve;

/// What does Googlebot do with this?
#[derive(Parser)]
#[command(name = "crawlrules", version)]
pub struct Command {
    #[command(subcommand)]
    job: Job,
}

#[derive(clap::Subcommand)]
enum Job {
    /// Explain the verdict on a status code or a network error
    Status(status::Status),
    /// Test, lint and compare robots.txt files
    #[command(subcommand)]
    Robots(robots::RobotsJob),
    /// Fetch URLs as a crawler would, and show each hop and the verdict
    Check(check::Check),
    /// Judge a crawl export and rebuild its redirect chains, with no request
    Audit(audit::Audit),
    /// Replay Googlebot's requests from access logs
    Logs(logs::Logs),
}

impl Command {
    /// Writes the result to `out`, and says whether the command's gate passed.
    pub fn run(self, out: &mut dyn Write) -> Result<bool> {
        self.run_with_resolver(out, Arc::new(check::SystemResolver))
    }

    /// The same, with `check` looking names up through `resolver`.
    pub fn run_with_resolver(self, out: &mut dyn Write, resolver: Arc<dyn Resolve>) -> Result<bool> {
        match self.job {
            Job::Status(job) => job.run(out),
            Job::Robots(job) => job.run(out),
            Job::Check(job) => job.run(out, resolver),
            Job::Audit(job) => job.run(out),
            Job::Logs(job) => job.run(out),
        }
    }
}

const GOOGLEBOT: &str = "Googlebot";

#[derive(Args)]
struct ProfileArg {
    /// Whose behaviour to follow [default: google for Google's crawlers, else rfc9309]
    #[arg(long, value_parser = profile_parser(), ignore_case = true)]
    profile: Option<Profile>,
}

fn profile_parser() -> impl TypedValueParser<Value = Profile> {
    let values =
        Profile::ALL.iter().map(|profile| PossibleValue::new(profile.name()).help(profile.meaning()));
    PossibleValuesParser::new(values).try_map(|name| Profile::from_name(&name))
}

#[derive(Args)]
struct CrawlerArgs {
    /// The crawler to ask about: a name or a whole User-Agent header
    #[arg(long, default_value = GOOGLEBOT)]
    agent: String,
    #[command(flatten)]
    rules: ProfileArg,
}

fn url_argument(text: &str) -> Result<HttpUrl, crawlrules_core::Error> {
    HttpUrl::parse(text)
}

fn now() -> crawlrules_core::Time {
    crawlrules_core::Time::from_unix_millis(jiff::Timestamp::now().as_millisecond())
}
