//! Sites with their measurements and predictions.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{FileReport, TableOptions};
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

#[derive(Default)]
pub struct Table {
    pub sites: Vec<String>,
    /// Empty where the type is not given.
    pub residues: Vec<Arc<str>>,
    pub measured: Option<Column>,
    pub methods: Vec<Column>,
    pub extras: Vec<Extra>,
    pub files: Vec<FileReport>,
    pub notes: Vec<String>,
}

impl Table {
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

    /// Fails unless every column that `options` names was found.
    pub fn require(&self, options: &TableOptions) -> Result<()> {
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
        let kept: Vec<usize> = (0..keep.len()).filter(|&row| keep[row]).collect();
        for column in self.measured.iter_mut().chain(&mut self.methods) {
            filter(&mut column.values, keep);
            let markers = std::mem::take(&mut column.markers).into_iter();
            column.markers = markers
                .filter_map(|(row, text)| Some((kept.binary_search(&row).ok()?, text)))
                .collect();
        }
    }

    pub fn is_predicted(&self, row: usize) -> bool {
        self.methods
            .iter()
            .any(|column| !column.values[row].is_nan())
    }
}
