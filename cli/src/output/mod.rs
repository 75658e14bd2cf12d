//! One result, written as text, JSON, CSV or HTML.

mod cell;
mod html;
mod priority;
mod records;
mod safe_text;
mod summary;
mod text;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
pub use cell::{Cell, VERDICT_COLUMNS, date, verdict_cells};
use clap::{Args, ValueEnum};
pub use priority::Priority;
pub use safe_text::{Shown, shown};
pub use summary::{Findings, Summary, Table, Topic, counted, headline};
pub use text::wrapped;

pub type Sink<'a> = dyn FnMut(Priority, &[Cell<'_>]) -> io::Result<()> + 'a;

/// Records that may be too many to hold as cells.
pub trait Records {
    fn columns(&self) -> Vec<&'static str>;
    fn each(&self, sink: &mut Sink<'_>) -> io::Result<()>;
}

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
    pub fn write(&self, out: &mut dyn Write, summary: &Summary, records: &dyn Records) -> Result<()> {
        let written = match self.format {
            Format::Text => text::write(out, summary),
            Format::Json => records::write_json(out, summary, records),
            Format::Csv => records::write_csv(out, records),
        };
        match written.and_then(|()| out.flush()) {
            // The reader, such as `head`, has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write the result"),
        }
    }
}

#[derive(Args)]
pub struct ReportArgs {
    #[command(flatten)]
    format: FormatArg,
    /// Also write a self-contained report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Exit with 1 if a finding has this priority or a worse one
    #[arg(long, value_enum, value_name = "PRIORITY")]
    fail_on: Option<Priority>,
}

impl ReportArgs {
    /// Guards against `--html *.log`, which would put the report over the first log.
    pub fn check(&self) -> Result<()> {
        let is_html = |path: &Path| {
            path.extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("html") || end.eq_ignore_ascii_case("htm"))
        };
        if let Some(path) = self.html.as_deref().filter(|path| !is_html(path)) {
            let has_content = path.metadata().is_ok_and(|file| file.len() > 0);
            ensure!(
                !has_content,
                "--html would overwrite {}: give a name that ends in .html",
                path.display()
            );
        }
        Ok(())
    }

    /// Writes every output asked for, and says whether the gate passed.
    pub fn write(&self, out: &mut dyn Write, summary: &Summary, records: &dyn Records) -> Result<bool> {
        self.format.write(out, summary, records)?;
        if let Some(path) = &self.html {
            html::write(path, summary, records)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        let worst = summary.findings.iter().map(|finding| finding.priority).min();
        Ok(self.fail_on.zip(worst).is_none_or(|(gate, worst)| worst > gate))
    }
}
