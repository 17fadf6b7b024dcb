//! Sites with their measurements and predictions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{FileReport, TableOptions};
use crate::error::Rejected;
use crate::note::{Note, NoteKind};
use crate::pka::{list, name, site};
use crate::{Error, Result};

/// One pKa for each site.
#[derive(Clone, Default)]
pub struct Column {
    pub name: String,
    /// NaN where there is none.
    pub values: Vec<f64>,
    /// The text of each bound or marker, by row.
    pub markers: BTreeMap<usize, String>,
}

impl Column {
    pub fn get(&self, row: usize) -> Option<f64> {
        Some(self.values[row]).filter(|value| !value.is_nan())
    }
}

/// A feature or a grouping, as text.
pub struct Extra {
    pub name: String,
    pub cells: Vec<String>,
}

/// What a structure says of a site besides its pKa.
#[derive(Clone, Copy)]
pub struct Modelled {
    pub burial: f64,
    /// The standard deviation of the pKa over the structure's models.
    pub spread: f64,
}

#[derive(Default)]
pub struct Table {
    pub sites: Vec<String>,
    /// Empty where the type is not given.
    pub residues: Vec<Arc<str>>,
    /// By row, why a site does not titrate.
    pub inert: BTreeMap<usize, &'static str>,
    /// By row, for the sites of structure files.
    pub modelled: BTreeMap<usize, Modelled>,
    /// The name and the rows of each structure whose every site is listed.
    pub structures: Vec<(Option<String>, Vec<usize>)>,
    /// The structure files that could not be used.
    pub rejected: Vec<Rejected>,
    pub measured: Option<Column>,
    pub methods: Vec<Column>,
    pub extras: Vec<Extra>,
    pub files: Vec<FileReport>,
    pub notes: Vec<Note>,
    /// The options that it was read with, whose names have their commas back.
    pub options: TableOptions,
}

impl Table {
    pub fn note(&mut self, kind: NoteKind, text: impl Into<String>) {
        self.notes.push(Note::new(kind, text));
    }

    pub fn null_model(&self) -> Vec<f64> {
        self.residues
            .iter()
            .map(|residue| site::null_model(residue).unwrap_or(f64::NAN))
            .collect()
    }

    pub fn method(&self, wanted: &str) -> Option<&Column> {
        let key = name::key(wanted);
        self.methods
            .iter()
            .find(|column| name::key(&column.name) == key)
    }

    pub fn extra(&self, wanted: &str) -> Option<&Extra> {
        self.extras
            .iter()
            .find(|extra| name::key(&extra.name) == name::key(wanted))
    }

    pub fn residue(&self, row: usize) -> Option<Arc<str>> {
        Some(&self.residues[row])
            .filter(|residue| !residue.is_empty())
            .cloned()
    }

    /// The files' names, for a message.
    pub fn name(&self) -> String {
        list::some(self.files.iter().map(|file| &file.name))
    }

    /// Every column that the files have, for a message.
    pub fn found(&self) -> String {
        let mut seen = std::collections::HashSet::new();
        list::some(
            self.files
                .iter()
                .flat_map(|file| &file.columns)
                .filter(|&name| !name.is_empty() && seen.insert(name)),
        )
    }

    /// Fails unless every column that the options name was found.
    pub fn require(&self) -> Result<()> {
        let options = &self.options;
        let absent = [
            (
                "measured column",
                list::some(options.measured.iter().filter(|_| self.measured.is_none())),
            ),
            (
                "method",
                list::some(
                    list::items(&options.methods).filter(|name| self.method(name).is_none()),
                ),
            ),
            (
                "feature",
                list::some(
                    list::items(&options.features).filter(|name| self.extra(name).is_none()),
                ),
            ),
        ];
        match absent.iter().find(|(_, names)| !names.is_empty()) {
            Some((what, names)) => Err(Error::Input(format!(
                "{} has no {what} named {names}; found {}",
                self.name(),
                self.found()
            ))),
            None => Ok(()),
        }
    }

    /// Drops the rows that `keep` does not mark.
    pub fn retain(&mut self, keep: &[bool]) {
        fn filter<T>(items: &mut Vec<T>, keep: &[bool]) {
            let mut keep = keep.iter();
            items.retain(|_| keep.next() == Some(&true));
        }
        filter(&mut self.sites, keep);
        filter(&mut self.residues, keep);
        self.extras
            .iter_mut()
            .for_each(|extra| filter(&mut extra.cells, keep));
        fn renumber<T>(by_row: &mut BTreeMap<usize, T>, kept: &[usize]) {
            let entries = std::mem::take(by_row).into_iter();
            by_row.extend(
                entries.filter_map(|(row, value)| Some((kept.binary_search(&row).ok()?, value))),
            );
        }
        let kept: Vec<usize> = (0..keep.len()).filter(|&row| keep[row]).collect();
        renumber(&mut self.inert, &kept);
        renumber(&mut self.modelled, &kept);
        for (_, rows) in &mut self.structures {
            *rows = rows
                .iter()
                .filter_map(|row| kept.binary_search(row).ok())
                .collect();
        }
        for column in self.measured.iter_mut().chain(&mut self.methods) {
            filter(&mut column.values, keep);
            renumber(&mut column.markers, &kept);
        }
    }

    /// Adds the rows of a table with the same columns.
    pub fn append(&mut self, mut other: Self) {
        let first = self.sites.len();
        self.sites.append(&mut other.sites);
        self.residues.append(&mut other.residues);
        let columns = self.measured.iter_mut().chain(&mut self.methods);
        for (column, more) in columns.zip(other.measured.into_iter().chain(other.methods)) {
            column.values.extend(more.values);
            let markers = more.markers.into_iter();
            column
                .markers
                .extend(markers.map(|(row, text)| (first + row, text)));
        }
        for (extra, more) in self.extras.iter_mut().zip(other.extras) {
            extra.cells.extend(more.cells);
        }
        self.files.append(&mut other.files);
        other.notes.retain(|note| !self.notes.contains(note));
        self.notes.append(&mut other.notes);
    }

    pub fn is_predicted(&self, row: usize) -> bool {
        self.methods
            .iter()
            .any(|column| !column.values[row].is_nan())
    }
}
