//! One file, read but not yet joined to the others.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::columns::Columns;
use super::{Column, Extra, FileReport, Table, TableOptions};
use crate::pka::predictors::{self, Output};
use crate::pka::sheet::{self, Sheet};
use crate::pka::site::{self, SiteId};
use crate::pka::value::{self, Value};
use crate::pka::{Input, list, name};
use crate::{Error, Limits, Result, text};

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
    pub fn read(
        input: &Input,
        options: &TableOptions,
        extras: &[&str],
        limits: &Limits,
    ) -> Result<Self> {
        let name = input.name;
        limits.check_file_bytes(input.bytes.len() as u64, format_args!("the size of {name}"))?;
        let sheet = if sheet::is_workbook(input.bytes) {
            Sheet::from_workbook(name, input.bytes, limits)?
        } else {
            let text = text::decode(input.bytes);
            if text.trim().is_empty() {
                return Err(Error::Input(format!("{name} is empty")));
            }
            if text.contains('\0') {
                return Err(Error::Input(format!(
                    "{name} is not text or a workbook; unpack it, or save it as UTF-8"
                )));
            }
            if let Some(output) = predictors::read(name, &text, limits)? {
                return Ok(Self::from_output(input, output));
            }
            Sheet::from_text(name, &text, limits)?
        };
        if sheet.len() == 0 {
            return Err(Error::Input(format!("{name} has no rows under its header")));
        }
        let file = Self::from_sheet(
            input,
            &sheet,
            Columns::of(&sheet, input, options, extras, limits)?,
        )?;
        Ok(Self {
            measured_as: options.measured.as_deref().map(name::key),
            ..file
        })
    }

    pub fn is_wide(&self) -> bool {
        !self.from_predictor && self.long.is_none()
    }

    pub fn name(&self) -> &str {
        &self.table.files[0].name
    }

    fn from_output(input: &Input, output: Output) -> Self {
        let method = input.method.map_or(output.program, name::method).to_owned();
        let mut column = Column {
            name: method.clone(),
            ..Column::default()
        };
        let mut file = Self {
            table: Table::default(),
            lines: Vec::new(),
            ids: Vec::new(),
            long: None,
            measured_as: None,
            from_predictor: true,
        };
        let mut seen = HashMap::new();
        let mut renamed = Vec::new();
        for mut estimate in output.estimates {
            // PROPKA drops insertion codes, and gives two copies of a ligand one name.
            let times = seen
                .entry((estimate.id.label().to_uppercase(), estimate.residue.clone()))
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
            file.table.notes.push(format!(
                "{method} gives some sites one name; the later ones are {}",
                list::some(renamed)
            ));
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

    fn from_sheet(input: &Input, sheet: &Sheet, columns: Columns) -> Result<Self> {
        let read = |&column: &usize| values(input.name, sheet, column);
        let mut methods: Vec<Column> = columns
            .methods
            .par_iter()
            .map(read)
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<_>>()?;
        match (input.method, &mut methods[..], columns.long) {
            (None, ..) => {}
            (Some(method), [only], None) => only.name = name::method(method).to_owned(),
            (Some(method), ..) => {
                return Err(Error::Input(format!(
                    "{} is named as the method {}, so it must hold one column of predictions",
                    input.name,
                    list::brief(method)
                )));
            }
        }
        let long = columns
            .long
            .map(|column| shared(sheet.column(column), |cell| name::method(cell).to_owned()));
        let residues = residues(sheet, &columns);
        let ids = ids(sheet, &columns, &residues);
        let cells = |column: usize| sheet.column(column).map(str::to_owned).collect();
        let header = |column: usize| sheet.header[column].clone();
        let keys = [
            columns.site,
            columns.structure,
            columns.chain,
            columns.number,
            columns.insertion,
            columns.residue,
        ];
        let table = Table {
            sites: labels(sheet, &columns, &ids),
            residues,
            measured: columns
                .measured
                .as_ref()
                .map(read)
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
                name: input.name.to_owned(),
                format: sheet.format,
                layout: if long.is_some() { "long" } else { "wide" },
                rows: sheet.len(),
                columns: sheet.header.clone(),
                keys: keys.into_iter().flatten().map(header).collect(),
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
        };
        Ok(Self {
            table,
            lines: (0..sheet.len()).map(|row| sheet.line(row)).collect(),
            ids,
            long,
            measured_as: None,
            from_predictor: false,
        })
    }
}

fn notes(sheet: &Sheet, columns: &Columns) -> Vec<String> {
    let unused = columns
        .ignored
        .iter()
        .filter(|ignored| ignored.numeric && !ignored.column.is_empty());
    let unused = list::some(unused.map(|ignored| &ignored.column));
    let mut notes = Vec::new();
    if !unused.is_empty() && !columns.methods.is_empty() {
        notes.push(format!(
            "not taken for methods: {unused}; name them in `methods` or `features` to use them"
        ));
    }
    if !sheet.skipped.is_empty() {
        notes.push(format!(
            "rows left out as comments or totals: {}",
            list::some(sheet.skipped.iter().map(usize::to_string))
        ));
    }
    notes
}

fn values(file: &str, sheet: &Sheet, at: usize) -> Result<Column> {
    let mut column = Column {
        name: name::method(&sheet.header[at]).to_owned(),
        values: Vec::with_capacity(sheet.len()),
        ..Column::default()
    };
    for (row, cell) in sheet.column(at).enumerate() {
        let value = Value::parse(cell).ok_or_else(|| {
            Error::Input(format!(
                "{file}, row {}, column {}: the value is \"{}\"; expected a pKa, a bound such as <3.0, or an empty cell",
                sheet.line(row),
                list::brief(&sheet.header[at]),
                list::brief(cell),
            ))
        })?;
        column.push(value, cell);
    }
    Ok(column)
}

/// Each cell's `meaning`, worked out and stored once for each distinct cell.
fn shared<'a>(
    cells: impl Iterator<Item = &'a str>,
    meaning: impl Fn(&str) -> String,
) -> Vec<Arc<str>> {
    let mut known: HashMap<&str, Arc<str>> = HashMap::new();
    cells
        .map(|cell| {
            known
                .entry(cell)
                .or_insert_with(|| meaning(cell).into())
                .clone()
        })
        .collect()
}

fn residues(sheet: &Sheet, columns: &Columns) -> Vec<Arc<str>> {
    let named = |row| match (columns.residue, columns.site.or(columns.number)) {
        (Some(column), _) => sheet.cell(row, column),
        (None, Some(column)) => site::residue_in(sheet.cell(row, column)).unwrap_or(""),
        (None, None) => "",
    };
    shared((0..sheet.len()).map(named), |cell| {
        if value::is_gap(cell) {
            String::new()
        } else {
            site::residue(cell)
        }
    })
}

fn ids(sheet: &Sheet, columns: &Columns, residues: &[Arc<str>]) -> Vec<SiteId> {
    let by_residue = columns.residue.filter(|&column| {
        columns.site.is_none() && site::numbered(sheet.cell(0, column), true).is_some()
    });
    if [columns.structure, columns.chain, columns.number, by_residue]
        .iter()
        .all(Option::is_none)
    {
        return Vec::new();
    }
    let id = |row: usize| {
        let cell = |column: Option<usize>| column.map_or("", |column| sheet.cell(row, column));
        let number = cell(columns.number.or(by_residue));
        let number = site::numbered(number, true).map_or(number, |found| found.1);
        let insertion = Some(cell(columns.insertion))
            .filter(|code| !value::is_gap(code))
            .unwrap_or("");
        let number = format!("{}{insertion}", number.trim_end_matches(".0"));
        SiteId::new(
            cell(columns.structure),
            cell(columns.chain),
            &number,
            &residues[row],
        )
    };
    (0..sheet.len()).map(id).collect()
}

fn labels(sheet: &Sheet, columns: &Columns, ids: &[SiteId]) -> Vec<String> {
    let numbered = |row: usize| format!("row {}", row + 1);
    let Some(column) = columns.site else {
        let label = |row: usize| {
            ids.get(row)
                .filter(|id| !id.number.is_empty())
                .map_or_else(|| numbered(row), SiteId::label)
        };
        return (0..sheet.len()).map(label).collect();
    };
    // A name such as `D18` that several proteins share is not the whole key.
    let mut homes = HashMap::new();
    let shared = sheet
        .column(column)
        .zip(ids)
        .any(|(name, id)| *homes.entry(name).or_insert(id) != id);
    let label = |(row, name): (usize, &str)| match (name, shared) {
        ("", _) => numbered(row),
        (_, true) => SiteId {
            number: name.to_owned(),
            group: String::new(),
            ..ids[row].clone()
        }
        .label(),
        (_, false) => name.to_owned(),
    };
    sheet.column(column).enumerate().map(label).collect()
}
