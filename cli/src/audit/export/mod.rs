//! Reading an export of any format as rows of the same fields.

mod delimited;
mod json_lines;
mod layout;
mod workbook;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use encoding_rs::Encoding;
pub use layout::{ColumnArgs, Field, Fields};

use crate::input;

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// A row's fields, or why it has none.
pub type Parsed<'a> = Result<Fields<'a>, Unreadable>;

pub struct Unreadable {
    pub text: String,
    pub reason: String,
}

/// Takes each row that is not empty, with its line.
type RowSink<'a> = dyn FnMut(u64, Parsed<'_>) -> Result<()> + 'a;

#[derive(Args)]
pub struct ExportArgs {
    /// A CSV, TSV, xlsx or JSON Lines file with URL and status columns, or - for standard input
    pub file: PathBuf,
    #[command(flatten)]
    columns: ColumnArgs,
    /// The encoding of a text file that has no byte order mark, such as windows-1252
    #[arg(long, default_value = "utf-8", value_parser = encoding)]
    encoding: &'static Encoding,
    /// The sheet of an xlsx file [default: the only one with URL and status columns]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("use a label such as windows-1252 or shift_jis")
}

impl ExportArgs {
    pub fn read(&self, sink: &mut RowSink<'_>) -> Result<()> {
        input::reading(&self.file, || {
            let progress = input::reading_bar(&[&self.file]);
            let (start, source) = input::peek(input::open(&self.file, &progress)?)?;
            if start.starts_with(ZIP_MAGIC) {
                return workbook::read(
                    read_table(&self.file, source)?,
                    self.sheet.as_deref(),
                    &self.columns,
                    sink,
                );
            }
            let (start, source) = input::peek(input::decoded(source, Some(self.encoding)))?;
            ensure!(
                !start.contains(&0),
                "it is not text or xlsx: save it as CSV or xlsx or, for UTF-16 with no byte order mark, \
                 pass --encoding utf-16le"
            );
            let is_array = start
                .trim_ascii_start()
                .strip_prefix(b"[")
                .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"{"));
            ensure!(!is_array, "it looks like a JSON array: save it as JSON Lines");
            // The second test allows for a stray line before the first object.
            if start.trim_ascii_start().starts_with(b"{") || memchr::memmem::find(&start, b"\n{\"").is_some()
            {
                return json_lines::read(source, &self.columns, sink);
            }
            let bytes = read_table(&self.file, source)?;
            delimited::read(&encoding_rs::UTF_8.decode_without_bom_handling(&bytes).0, &self.columns, sink)
        })
    }
}

fn read_table(path: &Path, source: input::Source) -> Result<Vec<u8>> {
    input::check_size(path.metadata().map_or(0, |file| file.len()), crate::limits::TABLE_BYTES)?;
    input::read_all(source, crate::limits::TABLE_BYTES)
}
