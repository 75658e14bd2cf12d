//! `crawlrules robots`: test, lint and diff, each a gate for CI.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use crawlrules_core::{Explanation, Robots, diff, lint};

use crate::input::{UrlArgs, read_small};
use crate::output::{Cell, FormatArg, Priority, Summary, Table, counted};
use crate::{CrawlerArgs, GOOGLEBOT, ProfileArg};

#[derive(Subcommand)]
pub enum RobotsJob {
    /// Say whether URLs or paths are allowed; exit with 1 if one is not
    Test(Test),
    /// Find lines that do not do what they seem to; exit with 1 on an error
    Lint(Lint),
    /// List the answers that a new file reverses; exit with 1 if there is one
    Diff(Diff),
}

impl RobotsJob {
    pub fn run(self, out: &mut dyn Write) -> Result<bool> {
        match self {
            Self::Test(job) => job.run(out),
            Self::Lint(job) => job.run(out),
            Self::Diff(job) => job.run(out),
        }
    }
}

#[derive(Args)]
pub struct Test {
    /// The robots.txt file, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    urls: UrlArgs,
    #[command(flatten)]
    crawler: CrawlerArgs,
    /// Take the name and the URLs exactly as Google's open-source parser does
    #[arg(long)]
    verbatim: bool,
    #[command(flatten)]
    format: FormatArg,
}

impl Test {
    fn run(self, out: &mut dyn Write) -> Result<bool> {
        let compile = if self.verbatim { Robots::verbatim } else { Robots::new };
        let robots = compile(read_small(&self.file)?, &self.crawler.agent, self.crawler.rules.profile)?;
        let mut table = Table::new(&["url", "allowed", "line", "rule", "reason"]);
        let mut summary = Summary::default();
        for url in self.urls.read()? {
            let (priority, text, cells) = match robots.explain(&url.text) {
                Ok(answer) => (
                    if answer.allowed { Priority::Ok } else { Priority::Error },
                    format!("{:<10} {}  ({})", word(&answer), url.text, cause(&answer)),
                    [answer.allowed.into(), answer.line.into(), answer.rule.into(), answer.reason.into()],
                ),
                Err(error) => {
                    let place = url.line.map(|line| format!("line {line} of the list: ")).unwrap_or_default();
                    let reason = format!("{place}{error}");
                    let text = format!("{:<10} {reason}", "unknown");
                    (Priority::Unknown, text, [Cell::Empty, Cell::Empty, Cell::Empty, reason.into()])
                }
            };
            summary.listing.push(text.into());
            table.push(priority, [url.text.into()].into_iter().chain(cells));
        }
        self.format.write(out, &summary, &table)?;
        ensure!(
            !table.has(|priority| priority == Priority::Unknown),
            "a URL could not be tested: give a full URL with its scheme, or a path that starts with /"
        );
        Ok(!table.has(|priority| priority == Priority::Error))
    }
}

fn word(answer: &Explanation) -> &'static str {
    if answer.allowed { "allowed" } else { "disallowed" }
}

pub fn cause(answer: &Explanation) -> String {
    match (answer.line, &answer.rule) {
        (Some(line), Some(rule)) => format!("line {line}: {rule}"),
        _ => answer.reason.to_string(),
    }
}

#[derive(Args)]
pub struct Lint {
    /// The robots.txt file, or - for standard input
    file: PathBuf,
    /// Exit with 1 if a finding has this severity or a worse one
    #[arg(long, value_enum, value_name = "SEVERITY", default_value = "error")]
    fail_on: Priority,
    #[command(flatten)]
    format: FormatArg,
}

impl Lint {
    fn run(self, out: &mut dyn Write) -> Result<bool> {
        let findings = lint(&read_small(&self.file)?);
        let mut table = Table::new(&["line", "code", "severity", "message", "fix"]);
        let file = self.file.display();
        let title = format!("{file}: {}", counted(findings.len() as u64, "finding")).into();
        let mut summary = Summary { title, ..Summary::default() };
        for crawlrules_core::Finding { line, code, severity, message, fix } in findings {
            summary.listing.push(format!("{file}:{line}: {severity}: {message} [{code}]").into());
            summary.listing.push(format!("    {fix}").into());
            let cells =
                [line.into(), Cell::name(Some(code)), Cell::name(Some(severity)), message.into(), fix.into()];
            table.push(severity.into(), cells);
        }
        self.format.write(out, &summary, &table)?;
        Ok(!table.has(|priority| priority <= self.fail_on))
    }
}

#[derive(Args)]
pub struct Diff {
    /// The robots.txt file in use
    old: PathBuf,
    /// The file that is to replace it
    new: PathBuf,
    #[command(flatten)]
    urls: UrlArgs,
    /// A crawler to ask about; repeat it for several
    #[arg(long, default_value = GOOGLEBOT)]
    agent: Vec<String>,
    #[command(flatten)]
    rules: ProfileArg,
    #[command(flatten)]
    format: FormatArg,
}

impl Diff {
    fn run(self, out: &mut dyn Write) -> Result<bool> {
        let (old, new) = (read_small(&self.old)?, read_small(&self.new)?);
        let urls: Vec<_> = self.urls.read()?.into_iter().map(|url| url.text).collect();
        let flips = diff(&old, &new, &urls, &self.agent, self.rules.profile).context("cannot compare")?;
        let mut table = Table::new(&[
            "url",
            "agent",
            "allowed_before",
            "line_before",
            "rule_before",
            "allowed_after",
            "line_after",
            "rule_after",
        ]);
        let asked = counted((urls.len() * self.agent.len()) as u64, "answer");
        let mut summary =
            Summary { title: format!("{} of {asked} changed", flips.len()).into(), ..Summary::default() };
        let passed = flips.is_empty();
        for crawlrules_core::Flip { url, agent, before, after } in flips {
            let change = format!("now {:<10} {url} for {agent}", word(&after));
            summary.listing.push(format!("{change}  ({}; before, {})", cause(&after), cause(&before)).into());
            let priority = if after.allowed { Priority::Warning } else { Priority::Error };
            let answers =
                [before, after].map(|answer| [answer.allowed.into(), answer.line.into(), answer.rule.into()]);
            table.push(priority, [url.into(), agent.into()].into_iter().chain(answers.into_iter().flatten()));
        }
        self.format.write(out, &summary, &table)?;
        Ok(passed)
    }
}
