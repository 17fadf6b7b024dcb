//! One file, read but not yet joined to the others.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::columns::Columns;
use super::content::SAMPLED;
use super::{Column, Extra, FileReport, Table, TableOptions, keys};
use crate::note::{Note, NoteKind};
use crate::pka::predictors::Output;
use crate::pka::sheet::Sheet;
use crate::pka::site::SiteId;
use crate::pka::value::{MEASURABLE, PREDICTED, Value};
use crate::pka::{Input, list, name};
use crate::{Error, Limits, Result};

#[derive(Default)]
pub struct FileTable {
    /// A row for each row of the file. Its one report names the file.
    pub table: Table,
    pub lines: Vec<usize>,
    /// What the file's key columns say of each site; empty if it has none.
    pub ids: Vec<SiteId>,
    /// In a long table, the method of each row, whose value is in the one column.
    pub long: Option<Vec<Arc<str>>>,
    /// The key of the method that holds a long table's measurements, if the user named it.
    pub measured_as: Option<String>,
    /// Whether its measurements could be predictions, going by their column's name.
    pub doubtful: bool,
    /// Its title, if it is one of several sheets.
    pub sheet: Option<String>,
    pub from_predictor: bool,
}

impl Column {
    fn push(&mut self, value: Value, text: &str) {
        if value == Value::Marker {
            self.markers.insert(self.values.len(), text.to_owned());
        }
        self.values.push(value.number().unwrap_or(f64::NAN));
    }
}

impl FileTable {
    pub fn is_wide(&self) -> bool {
        !self.from_predictor && self.long.is_none()
    }

    pub fn name(&self) -> &str {
        &self.table.files[0].name
    }

    pub fn measured_column(&self) -> &str {
        self.table.files[0].measured.as_deref().unwrap_or("")
    }

    pub fn from_output(input: &Input, output: Output) -> Self {
        let method = input.method.map_or(output.program, name::method).to_owned();
        let mut column = Column {
            name: method.clone(),
            ..Column::default()
        };
        let mut file = Self {
            from_predictor: true,
            ..Self::default()
        };
        let mut seen = HashMap::new();
        let mut renamed = Vec::new();
        for mut estimate in output.estimates {
            // PROPKA drops insertion codes, and gives two copies of a ligand one name.
            let times = seen
                .entry((estimate.id.label(), estimate.residue.clone()))
                .or_insert(0);
            *times += 1;
            if *times > 1 {
                estimate.id.number += &format!("#{times}");
                renamed.push(estimate.id.label());
            }
            column.push(estimate.value, &estimate.text);
            file.table.sites.push(estimate.id.label());
            file.table.residues.push(estimate.residue.into());
            file.lines.push(estimate.line);
            file.ids.push(estimate.id);
        }
        if !renamed.is_empty() {
            file.table.note(
                NoteKind::Renamed,
                format!(
                    "{method} gives some sites one name; the later ones are {}",
                    list::some(renamed)
                ),
            );
        }
        file.table.methods.push(column);
        file.table.files.push(FileReport {
            name: input.name.to_owned(),
            format: output.program,
            layout: "predictor",
            rows: file.lines.len(),
            columns: vec![method.clone()],
            methods: vec![method],
            ..FileReport::default()
        });
        file
    }

    /// Whether a long table's `method` is of measurements.
    pub fn measures(&self, method: &str) -> bool {
        let named = |key: &String| *key == name::key(method);
        self.long.is_some()
            && (self.measured_as.as_ref()).map_or_else(|| name::is_measurement(method), named)
    }

    /// Adds the rows of `other`, a sheet of the same workbook with the same columns.
    pub fn append(&mut self, mut other: Self) {
        self.table.append(other.table);
        self.lines.append(&mut other.lines);
        self.ids.append(&mut other.ids);
    }

    /// Whether two sheets give one site different predictions, and so are of two structures.
    pub fn clash(sheets: &[Self]) -> bool {
        let mut seen = HashMap::new();
        sheets.iter().enumerate().any(|(at, sheet)| {
            let table = &sheet.table;
            (0..table.sites.len()).any(|row| {
                let values: Vec<u64> = table
                    .methods
                    .iter()
                    .map(|of| of.values[row].to_bits())
                    .collect();
                let first = seen
                    .entry(&table.sites[row])
                    .or_insert((at, values.clone()));
                first.0 != at && first.1 != values
            })
        })
    }

    pub fn from_sheet(
        input: &Input,
        sheet: &Sheet,
        options: &TableOptions,
        extras: &[&str],
        limits: &Limits,
    ) -> Result<Self> {
        // A sheet for each method, each with a plain `pKa`.
        let titled = sheet.title.as_deref().filter(|title| {
            let is_plain = |column: &String| name::rank(column, name::Role::Value).is_some();
            (name::is_known_method(title) || name::says_measured(title))
                && sheet.header.iter().any(is_plain)
        });
        let method = input.method.or(titled);
        let columns = Columns::of(sheet, method, options, extras, limits)?;
        sheet.check_widths(&Vec::from_iter(
            columns.methods.iter().copied().chain(columns.measured),
        ))?;
        let methods: Vec<_> = (columns.methods.par_iter())
            // Waking a thread takes longer than a protein's columns do.
            .with_min_len(1 + 2000 / sheet.len())
            .map(|&column| values(sheet, column, false))
            .collect();
        let mut methods: Vec<Column> = methods.into_iter().collect::<Result<_>>()?;
        if let Some(method) = method.filter(|method| !name::says_measured(method)) {
            methods[0].name = name::method(method).to_owned();
        }
        let long = columns
            .long
            .map(|column| keys::shared(sheet.column(column), |cell| name::method(cell).to_owned()));
        let residues = keys::residues(sheet, &columns);
        let ids = keys::ids(sheet, &columns, &residues);
        let cells = |column: usize| sheet.column(column).map(str::to_owned).collect();
        let header = |column: usize| sheet.header[column].clone();
        let key_columns = [
            columns.site,
            columns.structure,
            columns.chain,
            columns.number,
            columns.insertion,
            columns.residue,
        ];
        let table = Table {
            sites: keys::labels(sheet, &columns, &ids),
            residues,
            measured: columns
                .measured
                .map(|column| values(sheet, column, true))
                .transpose()?
                .map(|column| Column {
                    name: "experimental".into(),
                    ..column
                }),
            extras: columns
                .extras
                .iter()
                .map(|&column| Extra {
                    name: header(column),
                    cells: cells(column),
                })
                .collect(),
            notes: notes(sheet, &columns),
            files: vec![FileReport {
                name: sheet.name.clone(),
                format: sheet.format,
                layout: if long.is_some() { "long" } else { "wide" },
                rows: sheet.len(),
                columns: sheet.header.clone(),
                keys: key_columns.into_iter().flatten().map(header).collect(),
                measured: columns.measured.map(header),
                methods: methods
                    .iter()
                    .filter(|_| long.is_none())
                    .map(|column| column.name.clone())
                    .collect(),
                ignored: columns.ignored,
                structure: None,
            }],
            methods,
            ..Table::default()
        };
        Ok(Self {
            table,
            lines: (0..sheet.len()).map(|row| sheet.line(row)).collect(),
            ids,
            long,
            measured_as: options.measured.as_deref().map(name::key),
            doubtful: columns.doubtful,
            sheet: sheet.title.clone(),
            from_predictor: false,
        })
    }
}

fn notes(sheet: &Sheet, columns: &Columns) -> Vec<Note> {
    let unused = (columns.ignored.iter()).filter(|of| of.numeric && !of.column.is_empty());
    let unused = list::some(unused.map(|ignored| &ignored.column));
    let mut notes = Vec::new();
    if !unused.is_empty() && !columns.methods.is_empty() {
        let text = format!(
            "not taken for methods: {unused}; name them in `methods` or `features` to use them"
        );
        notes.push(Note::new(NoteKind::ColumnLeftOut, text));
    }
    if !sheet.skipped.is_empty() {
        let rows = list::some(sheet.skipped.iter().map(usize::to_string));
        let text = format!("rows left out as comments or totals: {rows}");
        notes.push(Note::new(NoteKind::RowsLeftOut, text));
    }
    notes
}

fn values(sheet: &Sheet, at: usize, measured: bool) -> Result<Column> {
    let fault = |row: usize, expected: &str| {
        Error::Input(format!(
            "{}, row {}, column {}: the value is \"{}\"; expected {expected}",
            sheet.name,
            sheet.line(row),
            list::brief(&sheet.header[at]),
            list::brief(sheet.cell(row, at)),
        ))
    };
    let mut column = Column {
        name: name::method(&sheet.header[at]).to_owned(),
        values: Vec::with_capacity(sheet.len()),
        ..Column::default()
    };
    for (row, cell) in sheet.column(at).enumerate() {
        let value = Value::parse(cell)
            .ok_or_else(|| fault(row, "a pKa, a bound such as <3.0, or an empty cell"))?;
        column.push(value, cell);
    }
    // Acids in other solvents than water run higher, but then many of a column do.
    let sample = || {
        column
            .values
            .iter()
            .filter(|pka| !pka.is_nan())
            .take(SAMPLED)
    };
    let high = sample().filter(|&pka| pka > MEASURABLE.end()).count();
    let in_water = measured && (high < 3 || 5 * high < sample().count());
    let range = if in_water { MEASURABLE } else { PREDICTED };
    match (column.values.iter()).position(|pka| !pka.is_nan() && !range.contains(pka)) {
        Some(row) => Err(fault(
            row,
            &format!("a pKa from {} to {}", range.start(), range.end()),
        )),
        None => Ok(column),
    }
}
