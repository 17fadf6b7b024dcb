//! A table's cells as text, whether it came as delimited text, a workbook or JSON.

mod delimited;
mod grid;
mod header;
mod json;
mod workbook;

use grid::Grid;
pub use workbook::is_workbook;

use crate::pka::list::{self, brief};
use crate::pka::{Input, value};
use crate::{Error, Limits, Result};

/// The header of a table, and the rows of data under it.
pub struct Sheet {
    /// The file's name, and the title in brackets if it has one.
    pub name: String,
    /// In a workbook of which several sheets are read.
    pub title: Option<String>,
    /// `csv`, `tsv`, `text`, `excel` or `json`.
    pub format: &'static str,
    pub header: Vec<String>,
    /// The lines that hold numbers but are not data: those commented out, and totals.
    pub skipped: Vec<usize>,
    grid: Grid,
    body: Vec<usize>,
}

impl Sheet {
    /// Every visible sheet that lists sites, and a note that names them if there was a choice.
    pub fn from_workbook(
        input: &Input,
        wanted: &[String],
        limits: &Limits,
    ) -> Result<(Vec<Self>, Option<String>)> {
        let name = input.name;
        let sheets = workbook::read(name, input.bytes, limits)?;
        let titles: Vec<String> = sheets.iter().map(|sheet| sheet.0.clone()).collect();
        let is_title = |title: &str, item: &str| title.trim().eq_ignore_ascii_case(item.trim());
        let wanted = list::rejoined(wanted, |item| titles.iter().any(|of| is_title(of, item)));
        let visible =
            || (sheets.iter().enumerate()).filter_map(|(at, of)| Some((at, of.1.as_ref()?)));
        let mut chosen: Vec<usize> = visible()
            .filter(|&(at, grid)| match list::items(&wanted).next() {
                Some(_) => wanted.iter().any(|item| is_title(&titles[at], item)),
                None => header::names_sites(grid),
            })
            .map(|(at, _)| at)
            .collect();
        if chosen.is_empty() && !input.found {
            if list::items(&wanted).next().is_some() {
                return Err(Error::Input(format!(
                    "{name} has no visible sheet named {}; found {}",
                    list::some(&wanted),
                    list::some(visible().map(|(at, _)| &titles[at])),
                )));
            }
            // Sites may go without names.
            chosen.extend(
                visible()
                    .filter(|(_, grid)| header::find(grid).is_some())
                    .map(|of| of.0),
            );
            if chosen.is_empty() {
                return Err(not_a_table(name));
            }
        }
        let (mut read, mut left) = (Vec::new(), Vec::new());
        for (at, (title, grid)) in sheets.into_iter().enumerate() {
            match grid {
                Some(grid) if chosen.contains(&at) => {
                    let title = Some(title).filter(|_| chosen.len() > 1);
                    let name = title
                        .as_ref()
                        .map_or(name.into(), |title| format!("{name} [{title}]"));
                    read.push(Self {
                        title,
                        ..Self::new(name, "excel", grid, limits)?
                    });
                }
                Some(grid) if grid.rows.is_empty() => {}
                Some(_) => left.push(title),
                None => left.push(format!("{title} (hidden)")),
            }
        }
        let names = list::some(chosen.iter().map(|&at| &titles[at]));
        let note = match (read.len(), left.len()) {
            (0, _) | (1, 0) => None,
            (_, 0) => Some(format!("sheets read: {names}")),
            _ => Some(format!(
                "sheets read: {names}; not read: {}",
                list::some(left)
            )),
        };
        Ok((read, note))
    }

    /// Nothing if the text was found in a folder and lists no sites.
    pub fn from_text(input: &Input, text: &str, limits: &Limits) -> Result<Option<Self>> {
        let name = input.name;
        let (format, grid) = match json::find(text) {
            Some(json) => ("json", json::read(name, json, limits)?),
            None => delimited::read(name, text, limits)?,
        };
        if input.found && !header::names_sites(&grid) {
            return Ok(None);
        }
        Self::new(name.into(), format, grid, limits).map(Some)
    }

    fn new(name: String, format: &'static str, grid: Grid, limits: &Limits) -> Result<Self> {
        let found = header::find(&grid).ok_or_else(|| not_a_table(&name))?;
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
        if body.is_empty() {
            return Err(Error::Input(format!("{name} has no rows under its header")));
        }
        Ok(Self {
            name,
            title: None,
            format,
            header,
            skipped,
            grid,
            body,
        })
    }

    /// Fails if a row with values in `columns` has lost a cell, which would have moved those
    /// after it to the left.
    pub fn check_widths(&self, columns: &[usize]) -> Result<()> {
        let Some(&last) = columns
            .iter()
            .max()
            .filter(|_| !matches!(self.format, "excel" | "json"))
        else {
            return Ok(());
        };
        let first = columns
            .iter()
            .min()
            .map_or(0, |first| first.saturating_sub(1));
        let is_short = |row: &&usize| (self.grid.written[**row] as usize) < self.header.len();
        let count = self.body.iter().filter(is_short).count();
        // Some programs leave off every empty cell at the end of a row.
        let is_habit = self.format != "text" && count >= 5 && 50 * count >= self.len();
        let is_doubtful = |&&row: &&usize| {
            self.grid.width(row) <= last
                && (first..last).any(|at| value::number(self.grid.cell(row, at)).is_some())
        };
        match self
            .body
            .iter()
            .filter(is_short)
            .find(is_doubtful)
            .filter(|_| !is_habit)
        {
            Some(&row) => Err(Error::Input(format!(
                "{}, row {}: {} cells under a header of {}, so a value may be in the wrong column; give each gap an empty cell or NA",
                self.name,
                self.grid.rows[row].1,
                self.grid.written[row],
                self.header.len(),
            ))),
            None => Ok(()),
        }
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

fn not_a_table(name: &str) -> Error {
    Error::Input(format!(
        "{name} is neither a table with a header and two columns or more, nor the output of a known predictor"
    ))
}
