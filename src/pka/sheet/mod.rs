//! A table's cells as text, whether it came as delimited text, a workbook or JSON.

mod delimited;
mod grid;
mod header;
mod json;
mod workbook;

use grid::Grid;
pub use workbook::is_workbook;

use crate::pka::list::brief;
use crate::pka::value;
use crate::{Error, Limits, Result};

/// The header of a table, and the rows of data under it.
pub struct Sheet {
    /// `csv`, `tsv`, `text`, `excel` or `json`.
    pub format: &'static str,
    pub header: Vec<String>,
    /// The lines that hold numbers but are not data: those commented out, and totals.
    pub skipped: Vec<usize>,
    grid: Grid,
    body: Vec<usize>,
}

impl Sheet {
    pub fn from_workbook(name: &str, bytes: &[u8], limits: &Limits) -> Result<Self> {
        Self::new(name, "excel", workbook::read(name, bytes, limits)?, limits)
    }

    pub fn from_text(name: &str, text: &str, limits: &Limits) -> Result<Self> {
        let (format, grid) = match json::find(text) {
            Some(json) => ("json", json::read(name, json, limits)?),
            None => delimited::read(name, text, limits)?,
        };
        Self::new(name, format, grid, limits)
    }

    fn new(name: &str, format: &'static str, grid: Grid, limits: &Limits) -> Result<Self> {
        let Some(found) = header::find(&grid) else {
            return Err(Error::Input(format!(
                "{name} is neither a table with a header and two columns or more, nor the output of a known predictor"
            )));
        };
        let mut header: Vec<String> = grid.cells(found.row).map(str::to_owned).collect();
        header[0] = header[0].trim_start_matches(['#', ' ']).to_owned();
        let (body, skipped): (Vec<usize>, Vec<usize>) =
            (found.row + 1..grid.rows.len()).partition(|&row| header::is_data(&grid, row, &header));
        let has_numbers = |row: &usize| {
            grid.cells(*row)
                .skip(1)
                .any(|cell| value::number(cell).is_some())
        };
        let skipped = skipped
            .into_iter()
            .filter(has_numbers)
            .map(|row| grid.rows[row].1)
            .collect();
        limits.check_rows(
            body.len() as u64,
            format_args!("the number of rows in {name}"),
        )?;

        if let Some(&row) = body.iter().find(|&&row| grid.width(row) > header.len())
            && format != "excel"
        {
            return Err(Error::Input(format!(
                "{name}, line {}: {} cells under a header of {}, ending in \"{}\"; quote any cell that holds the separator",
                grid.rows[row].1,
                grid.width(row),
                header.len(),
                brief(grid.cell(row, grid.width(row) - 1)),
            )));
        }
        Ok(Self {
            format,
            header,
            skipped,
            grid,
            body,
        })
    }

    pub fn len(&self) -> usize {
        self.body.len()
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.grid.cell(self.body[row], column)
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.body
            .iter()
            .map(move |&row| self.grid.cell(row, column))
    }

    /// The row's number as an editor or a spreadsheet shows it.
    pub fn line(&self, row: usize) -> usize {
        self.grid.rows[self.body[row]].1
    }
}
