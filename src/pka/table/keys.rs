//! Each row's site and residue type, from the key columns of a sheet.

use std::collections::HashMap;
use std::sync::Arc;

use super::columns::Columns;
use super::content::SAMPLED;
use crate::pka::sheet::Sheet;
use crate::pka::site::{self, SiteId};
use crate::pka::value;

/// Each cell's `meaning`, worked out and stored once for each distinct cell.
pub fn shared<'a>(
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

pub fn residues(sheet: &Sheet, columns: &Columns) -> Vec<Arc<str>> {
    // `E7` is a glutamate only where every name is such: `C4` might be a well beside `B4`.
    let spelled = |column: usize| {
        let mut names = sheet
            .column(column)
            .filter(|cell| !cell.is_empty())
            .take(SAMPLED);
        match names.all(|name| site::residue_by_letter(name).is_some()) {
            true => (
                column,
                site::residue_by_letter as fn(&str) -> Option<&'static str>,
            ),
            false => (column, site::residue_in as fn(&str) -> Option<&'static str>),
        }
    };
    let label = columns
        .site
        .or(columns.number)
        .filter(|_| columns.residue.is_none())
        .map(spelled);
    let named = |row| match (columns.residue, label) {
        (Some(column), _) => sheet.cell(row, column),
        (None, Some((column, residue))) => residue(sheet.cell(row, column)).unwrap_or(""),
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

pub fn ids(sheet: &Sheet, columns: &Columns, residues: &[Arc<str>]) -> Vec<SiteId> {
    let by_residue = columns.residue.filter(|&column| {
        let mut cells = sheet.column(column).take(SAMPLED);
        columns.site.is_none() && cells.any(|cell| site::numbered(cell, true).is_some())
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
        let number = match site::numbered(number, true) {
            Some((_, number)) => number,
            // A terminus may go without a number.
            None if value::is_gap(number) || site::residue_in(number).is_some() => "",
            None => number,
        };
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

pub fn labels(sheet: &Sheet, columns: &Columns, ids: &[SiteId]) -> Vec<String> {
    let numbered = |row: usize| format!("row {}", row + 1);
    let Some(column) = columns.site else {
        let label = |row: usize| {
            ids.get(row)
                .filter(|id| id.is_known())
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
