//! Excel and OpenDocument workbooks.

use std::io::{Cursor, Read};

use calamine::{Data, Reader, SheetVisible, Sheets};

use super::Grid;
use crate::{Error, Limits, Result};

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
/// The last column that a spreadsheet has.
const WIDEST: usize = 16_384;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// Each sheet's title, and its cells unless it is hidden.
pub fn read(name: &str, bytes: &[u8], limits: &Limits) -> Result<Vec<(String, Option<Grid>)>> {
    if bytes.starts_with(ZIP) {
        check_unpacked(name, bytes, limits)?;
    }
    let mut book =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable(name))?;
    let (mut sheets, mut size) = (Vec::new(), 0);
    for sheet in book.sheets_metadata().to_vec() {
        let title = sheet.name;
        if sheet.visible != SheetVisible::Visible {
            sheets.push((title, None));
            continue;
        }
        let mut rows = Rows {
            grid: Grid::default(),
            row: 0,
            cells: Vec::new(),
            bytes: 0,
            limits,
        };
        // Cell by cell where that is possible: one far corner would make a full range huge.
        if let Sheets::Xlsx(book) = &mut book {
            // A chart's sheet has no cells.
            let Ok(mut cells) = book.worksheet_cells_reader(&title) else {
                continue;
            };
            while let Some(cell) = cells.next_cell().map_err(unreadable(name))? {
                let (row, column) = cell.get_position();
                rows.put(
                    row as usize,
                    column as usize,
                    &cell.get_value().clone().into(),
                )?;
            }
        } else {
            let range = book.worksheet_range(&title).map_err(unreadable(name))?;
            let top = range.start().map_or(0, |corner| corner.0 as usize);
            for (row, column, value) in range.used_cells() {
                rows.put(top + row, column, value)?;
            }
        }
        rows.end_row()?;
        size += rows.grid.bytes();
        limits.check_file_bytes(size, format_args!("the size of the sheets of {name}"))?;
        sheets.push((title, Some(rows.grid)));
    }
    Ok(sheets)
}

fn unreadable<E: std::fmt::Display>(name: &str) -> impl Fn(E) -> Error {
    move |error| Error::Input(format!("{name} cannot be read as a workbook: {error}"))
}

/// Unpacks to nowhere, since the sizes that an archive declares may be false.
fn check_unpacked(name: &str, bytes: &[u8], limits: &Limits) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable(name))?;
    limits.check_entries(
        archive.len() as u64,
        format_args!("the number of parts in {name}"),
    )?;
    let check = |size| limits.check_file_bytes(size, format_args!("the unpacked size of {name}"));
    let mut total = 0u64;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable(name))?;
        check(total.saturating_add(part.size()))?;
        let room = (limits.file_bytes - total).saturating_add(1);
        total +=
            std::io::copy(&mut part.take(room), &mut std::io::sink()).map_err(unreadable(name))?;
        check(total)?;
    }
    Ok(())
}

/// Gathers cells, which arrive row by row.
struct Rows<'a> {
    grid: Grid,
    row: usize,
    cells: Vec<String>,
    bytes: u64,
    limits: &'a Limits,
}

impl Rows<'_> {
    fn put(&mut self, row: usize, column: usize, value: &Data) -> Result<()> {
        if row != self.row {
            self.end_row()?;
            self.row = row;
        }
        let text = match value {
            Data::Empty => return Ok(()),
            // Excel turns 3.5 into the third of May in some locales; its serial number is no pKa.
            Data::DateTime(_) => "a date".to_owned(),
            other => other.to_string(),
        };
        if column < WIDEST {
            self.bytes += text.len() as u64;
            self.limits
                .check_line_bytes(self.bytes, format_args!("the length of row {}", row + 1))?;
            self.cells
                .resize(self.cells.len().max(column + 1), String::new());
            self.cells[column] = text;
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        self.grid.push(
            self.row + 1,
            self.cells.iter().map(String::as_str),
            self.limits,
        )?;
        self.cells.clear();
        self.bytes = 0;
        Ok(())
    }
}
