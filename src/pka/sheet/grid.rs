//! Rows of cells, before it is known which is the header.

use crate::text::inert;
use crate::{Error, Limits, Result};

/// How many rows from the top may hold the header.
pub const SEARCHED: usize = 100;

/// Rows of cells, kept end to end so that a large table takes little more than its text.
#[derive(Default)]
pub struct Grid {
    text: String,
    /// Where each cell ends in `text`.
    ends: Vec<u32>,
    /// Each row's first cell, and its number in the file.
    pub rows: Vec<(usize, usize)>,
    /// How many cells each row was written with, empty ones included.
    pub written: Vec<u32>,
}

impl Grid {
    /// Adds a row unless it is blank. Empty cells at its end are not kept.
    pub fn push<'a>(
        &mut self,
        line: usize,
        cells: impl IntoIterator<Item = &'a str>,
        limits: &Limits,
    ) -> Result<()> {
        let (first, start) = (self.ends.len(), self.text.len());
        let mut last = first;
        for cell in cells.into_iter().map(str::trim) {
            // CSV output guards what looks like a formula with an apostrophe.
            let unguarded = cell.strip_prefix('\'').filter(|rest| inert(rest) != *rest);
            self.text.push_str(unguarded.unwrap_or(cell));
            let end = u32::try_from(self.text.len())
                .map_err(|_| Error::Input("a table must hold under 4 GiB of text".into()))?;
            self.ends.push(end);
            if !cell.is_empty() {
                last = self.ends.len();
            }
        }
        if last > first {
            self.rows.push((first, line));
            self.written.push((self.ends.len() - first) as u32);
        }
        self.ends.truncate(last);
        limits.check_line_bytes(
            (self.text.len() - start + last - first) as u64,
            format_args!("the length of row {line}"),
        )?;
        limits.check_file_bytes(self.bytes(), "the size of the table")?;
        limits.check_rows(
            self.rows.len().saturating_sub(SEARCHED) as u64,
            "the number of rows",
        )
    }

    /// Workbooks and JSON can repeat a text, or skip cells, without spending bytes on them.
    pub fn bytes(&self) -> u64 {
        self.text.len().max(size_of_val(&self.ends[..])) as u64
    }

    pub fn width(&self, row: usize) -> usize {
        self.rows
            .get(row + 1)
            .map_or(self.ends.len(), |next| next.0)
            - self.rows[row].0
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        if column >= self.width(row) {
            return "";
        }
        let at = self.rows[row].0 + column;
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[at] as usize]
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> + Clone {
        (0..self.width(row)).map(move |column| self.cell(row, column))
    }
}
