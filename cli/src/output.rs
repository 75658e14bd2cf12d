//! Where a result goes, and in which format.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use crawlrules_site::{Priority, Progress, Report, check_writable};

use crate::progress::with_bar;
use crate::text::write_summary;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

#[derive(Args)]
pub struct FormatArg {
    /// How to write the result
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl FormatArg {
    pub fn write(&self, out: &mut dyn Write, report: &Report) -> Result<()> {
        let written = match self.format {
            Format::Text => write_summary(out, &report.summary),
            Format::Json => report.write_json(out),
            Format::Csv => report.write_csv(out),
        };
        match written.and_then(|()| out.flush()) {
            // The reader, such as `head`, has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write the result"),
        }
    }
}

pub fn gate_parser() -> impl TypedValueParser<Value = Priority> {
    PossibleValuesParser::new(Priority::GATES.map(<&str>::from)).try_map(|name| name.parse::<Priority>())
}

#[derive(Args)]
pub struct ReportArgs {
    #[command(flatten)]
    format: FormatArg,
    /// Also write a self-contained report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Exit with 1 if a finding has this priority or a worse one
    #[arg(long, value_parser = gate_parser(), value_name = "PRIORITY")]
    fail_on: Option<Priority>,
}

impl ReportArgs {
    /// Runs a job, writes every output asked for, and says whether the gate passed.
    pub fn run(&self, out: &mut dyn Write, job: impl FnOnce(&Progress) -> Result<Report>) -> Result<bool> {
        self.html.as_deref().map_or(Ok(()), check_html_path)?;
        let report = with_bar(job)?;
        // If one output fails, the other still keeps the work.
        let saved = self.html.as_ref().map_or(Ok(()), |path| report.save_with(path, Report::write_html));
        self.format.write(out, &report).and(saved)?;
        if report.summary.is_incomplete && self.fail_on.is_some() {
            let _ = writeln!(
                io::stderr(),
                "crawlrules: the gate fails, as URLs were left unchecked or nothing was judged"
            );
        }
        Ok(self.fail_on.is_none_or(|gate| report.passes(gate)))
    }
}

/// Guards against `--html *.log`, which would put the report over the first log.
fn check_html_path(path: &Path) -> Result<()> {
    let is_html = path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("html") || end.eq_ignore_ascii_case("htm"));
    let has_content = path.metadata().is_ok_and(|file| file.len() > 0);
    ensure!(
        is_html || !has_content,
        "--html would overwrite {}: give a name that ends in .html",
        path.display()
    );
    check_writable(path)
}
