//! xlsx, cell by cell: a whole range would take memory for every empty cell too.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::ops::ControlFlow;

use anyhow::{Result, bail, ensure};
use calamine::{Data, Reader, SheetType, Xlsx};

use super::RowSink;
use super::layout::{ColumnNames, Layout, no_header};
use crate::input::check_size;
use crate::limits;

type Workbook = Xlsx<Cursor<Vec<u8>>>;
/// The cells that are not empty, by column.
type Cells = BTreeMap<u32, String>;

struct Header {
    line: u64,
    layout: Layout,
    /// Where in the sheet each of the layout's columns is.
    columns: Vec<u32>,
}

pub fn read(
    bytes: Vec<u8>,
    sheet: Option<&str>,
    columns: &ColumnNames,
    sink: &mut RowSink<'_>,
) -> Result<()> {
    let unpacked = zip::ZipArchive::new(Cursor::new(&bytes))?.decompressed_size().unwrap_or_default();
    check_size(unpacked.try_into().unwrap_or(u64::MAX), limits::TABLE_BYTES)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<_> = worksheets.map(|sheet| sheet.name.clone()).collect();
    if let Some(sheet) = sheet {
        ensure!(names.iter().any(|name| name == sheet), "it has no sheet {sheet:?}, only {names:?}");
    }
    let mut found = Vec::new();
    for name in names.iter().filter(|name| sheet.is_none_or(|sheet| sheet == *name)) {
        found.extend(find_header(&mut workbook, name, columns)?.map(|header| (name, header)));
    }
    let (name, header) = match &found[..] {
        [] => return Err(no_header()),
        [only] => only,
        [(first, _), (second, _), ..] => {
            bail!("the sheets {first:?} and {second:?} both have URLs and statuses: choose one with --sheet")
        }
    };
    each_row(&mut workbook, name, |line, cells| {
        if line > header.line {
            sink(line, Ok(header.layout.fields(|column| Some(cells.get(&header.columns[column])?))))?;
        }
        Ok(ControlFlow::Continue(()))
    })
}

fn find_header(workbook: &mut Workbook, sheet: &str, columns: &ColumnNames) -> Result<Option<Header>> {
    let (mut header, mut tried) = (None, 0);
    each_row(workbook, sheet, |line, cells| {
        let layout = Layout::of_header(&Vec::from_iter(cells.values()), columns)?;
        header = layout.map(|layout| Header { line, layout, columns: cells.keys().copied().collect() });
        tried += 1;
        let is_over = header.is_some() || tried == limits::HEADER_ROWS;
        Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(header)
}

fn each_row(
    workbook: &mut Workbook,
    sheet: &str,
    mut take: impl FnMut(u64, &Cells) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut reader = workbook.worksheet_cells_reader(sheet)?;
    let (mut row, mut cells) = (0, Cells::new());
    loop {
        let cell = reader.next_cell()?;
        let ends_row = cell.as_ref().is_none_or(|cell| cell.get_position().0 != row) && !cells.is_empty();
        if ends_row && take(u64::from(row) + 1, &std::mem::take(&mut cells))?.is_break() {
            return Ok(());
        }
        let Some(cell) = cell else { return Ok(()) };
        let text = Data::from(cell.get_value().clone()).to_string();
        row = cell.get_position().0;
        if !text.trim().is_empty() {
            cells.insert(cell.get_position().1, text);
        }
    }
}
