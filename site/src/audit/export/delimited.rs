//! CSV and TSV.

use anyhow::{Result, ensure};
use csv::{Reader, ReaderBuilder, StringRecord};

use super::layout::{ColumnNames, Layout, no_header};
use super::{RowSink, Unreadable};
use crate::input::excerpt;
use crate::{Progress, limits};

const DELIMITERS: &[u8] = b",;\t|";

struct Header {
    layout: Layout,
    delimiter: u8,
    width: usize,
    end: usize,
}

fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The header is the first row that names both columns, which also settles the delimiter.
fn find_header(text: &str, columns: &ColumnNames) -> Result<Header> {
    let mut end = 0;
    let lines = text.split_inclusive(['\n', '\r']).map(|line| {
        end += line.len();
        (line, end)
    });
    for (line, end) in lines.filter(|(line, _)| !line.trim().is_empty()).take(limits::HEADER_ROWS) {
        for &delimiter in DELIMITERS.iter().filter(|_| line.len() <= limits::LINE_BYTES) {
            let cells = reader(line, delimiter).records().next().transpose()?.unwrap_or_default();
            if let Some(layout) = Layout::of_header(&Vec::from_iter(&cells), columns)? {
                return Ok(Header { layout, delimiter, width: cells.len(), end });
            }
        }
    }

    Err(no_header())
}

/// The `csv` crate's own count is off after CRLF and blank lines.
fn line_ends(text: &str) -> u64 {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).count() as u64
}

pub fn read(text: &str, columns: &ColumnNames, progress: &Progress, sink: &mut RowSink<'_>) -> Result<()> {
    let Header { layout, delimiter, width, end } = find_header(text, columns)?;
    progress.start("judging", text.len() as u64);
    let (mut base, mut rows) = (end, reader(&text[end..], delimiter));
    let (mut line, mut counted_to, mut read_again) = (1, 0, 0);
    let mut cells = StringRecord::new();
    loop {
        let from = base + rows.position().byte() as usize;
        if !rows.read_record(&mut cells)? {
            return Ok(());
        }
        let to = base + rows.position().byte() as usize;
        let raw = text[from..to].trim_start_matches(['\n', '\r']);
        let start = to - raw.len();
        line += line_ends(&text[counted_to..start]);
        progress.advance((start - counted_to) as u64)?;
        counted_to = start;
        let raw = raw.trim_end();
        let unreadable = |text: &str, reason| Err(Unreadable { text: excerpt(text.as_bytes()), reason });
        let first_line_end = memchr::memchr2(b'\n', b'\r', raw.as_bytes());
        let is_balanced = || cells.len() == width && raw.matches('"').count().is_multiple_of(2);
        if let Some(first_line_end) = first_line_end.filter(|_| !is_balanced()) {
            // The quote has swallowed the rows after it, so they are read again.
            read_again += raw.len() - first_line_end;
            ensure!(
                read_again <= limits::REREADS * text.len(),
                "line {line} is one of too many with an open quote"
            );
            sink(line, unreadable(&raw[..first_line_end], "a quote opens and is not closed".into()))?;
            base = start + first_line_end;
            rows = reader(&text[base..], delimiter);
        } else if cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            let reason =
                format!("the row has {} cells and the header {width}: quote its values", cells.len());
            sink(line, unreadable(raw, reason))?;
        } else if cells.iter().any(|cell| !cell.trim().is_empty()) {
            sink(line, Ok(layout.fields(|column| cells.get(column))))?;
        }
    }
}
