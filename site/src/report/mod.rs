//! A job's result, and its JSON, CSV and HTML forms.

mod cell;
mod chain;
mod html;
mod priority;
mod records;
mod safe_text;
mod summary;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
pub use cell::{Cell, VERDICT_COLUMNS, date, timestamp, verdict_cells};
pub use chain::{chain_name, chain_topic};
pub use priority::Priority;
pub use safe_text::{Shown, shown};
pub use summary::{Finding, Findings, Summary, Table, Topic, counted, headline};

/// Takes one record: its priority, and a cell for each column.
pub type Sink<'a> = dyn FnMut(Priority, &[Cell<'_>]) -> io::Result<()> + 'a;

/// Records that may be too many to hold as cells.
pub trait Records: Send + Sync {
    /// The names of a record's cells.
    fn columns(&self) -> Vec<&'static str>;
    /// Gives each record to `sink`, in order.
    fn each(&self, sink: &mut Sink<'_>) -> io::Result<()>;
}

/// What a job found.
pub struct Report {
    /// What a person reads first.
    pub summary: Summary,
    /// One record for each URL, row or answer.
    pub records: Box<dyn Records>,
}

impl Report {
    pub(crate) fn new(summary: Summary, records: impl Records + 'static) -> Self {
        Self { summary, records: Box::new(records) }
    }

    /// Whether nothing has this priority or a worse one.
    pub fn passes(&self, gate: Priority) -> bool {
        let mut priorities =
            self.summary.findings.iter().map(|finding| finding.priority).chain(self.summary.worst);
        priorities.all(|priority| priority > gate)
    }

    /// An object with `records`, then the summary's tables and notes.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        records::write_json(out, &self.summary, &*self.records)
    }

    /// The records alone.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        records::write_csv(out, &*self.records)
    }

    /// One page that needs no other file.
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        html::write(out, &self.summary, &*self.records)
    }

    /// Writes a file in the format that its name ends in.
    pub fn save(&self, path: &Path) -> Result<()> {
        let write = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html" | "htm") => Self::write_html,
            Some("json") => Self::write_json,
            Some("csv") => Self::write_csv,
            _ => bail!("cannot tell the format of {}: end its name in .html, .json or .csv", path.display()),
        };
        self.save_with(path, write)
    }

    /// Writes a file with one of the `write_` methods. If that fails, a file of that name stays as it was.
    pub fn save_with(&self, path: &Path, write: fn(&Self, &mut dyn Write) -> io::Result<()>) -> Result<()> {
        let fill = |file: &std::fs::File| {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            write(self, &mut out).and_then(|()| out.flush())
        };
        replace_file(path, fill).with_context(|| format!("cannot write {}", path.display()))
    }
}

fn replace_file(path: &Path, fill: impl FnOnce(&std::fs::File) -> io::Result<()>) -> io::Result<()> {
    // Creating it here gives a new file the usual permissions.
    let target = std::fs::File::options().create(true).append(true).open(path)?;
    if !target.metadata()?.is_file() {
        return fill(&target);
    }
    let path = path.canonicalize()?;
    let Ok(draft) = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path)) else {
        // A file can be writable in a folder that is not.
        return target.set_len(0).and_then(|()| fill(&target));
    };
    draft.as_file().set_permissions(target.metadata()?.permissions())?;
    drop(target);
    fill(draft.as_file())?;
    Ok(draft.persist(path).map(drop)?)
}
