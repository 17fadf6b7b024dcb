//! Repeated measurements of one site count once, as their mean.

use std::collections::{BTreeMap, HashMap};

use super::{Column, Table};
use crate::note::NoteKind;
use crate::pka::list;

/// Gathers the measurements of each row.
pub struct Measurements {
    means: Vec<f64>,
    counts: Vec<u32>,
    differ: Vec<bool>,
    markers: BTreeMap<usize, String>,
    given: bool,
}

impl Measurements {
    pub fn new(rows: usize) -> Self {
        Self {
            means: vec![0.0; rows],
            counts: vec![0; rows],
            differ: vec![false; rows],
            markers: BTreeMap::new(),
            given: false,
        }
    }

    /// Counts `row` of `column` as a measurement of `target`.
    pub fn add(&mut self, target: usize, column: &Column, row: usize) {
        self.given = true;
        self.markers
            .extend(column.markers.get(&row).map(|text| (target, text.clone())));
        let value = column.values[row];
        if !value.is_nan() {
            self.differ[target] |= self.counts[target] > 0 && value != self.means[target];
            self.counts[target] += 1;
            self.means[target] += (value - self.means[target]) / f64::from(self.counts[target]);
        }
    }

    pub fn finish(mut self, table: &mut Table) {
        // A number says more than a bound.
        self.markers.retain(|&row, _| self.counts[row] == 0);
        let values = self
            .means
            .iter()
            .zip(&self.counts)
            .map(|(&mean, &count)| if count > 0 { mean } else { f64::NAN });
        table.measured = self.given.then(|| Column {
            name: "experimental".into(),
            values: values.collect(),
            markers: self.markers,
        });
        let averaged = list::some(
            table
                .sites
                .iter()
                .zip(self.differ)
                .filter(|site| site.1)
                .map(|site| site.0),
        );
        if !averaged.is_empty() {
            table.note(
                NoteKind::Repeat,
                format!("repeated measurements were averaged: {averaged}"),
            );
        }
    }
}

impl Table {
    /// Merges rows that differ in nothing but the measurement. Left apart, they would weigh
    /// twice in a fit, and fall on both sides of a split.
    pub fn merge_repeats(&mut self) {
        let Some(measured) = &self.measured else {
            return;
        };
        let rows = self.sites.len();
        let mut firsts = HashMap::with_capacity(rows);
        let mut measurements = Measurements::new(rows);
        let mut keep = Vec::with_capacity(rows);
        for row in 0..rows {
            let first = *firsts
                .entry((&self.sites[row], &self.residues[row]))
                .or_insert(row);
            let same =
                |column: &Column| column.values[first].total_cmp(&column.values[row]).is_eq();
            let apart = first == row
                || !self.methods.iter().all(same)
                || self
                    .extras
                    .iter()
                    .any(|extra| extra.cells[first] != extra.cells[row]);
            keep.push(apart);
            measurements.add(if apart { row } else { first }, measured, row);
        }
        let merged = keep.iter().filter(|&&kept| !kept).count();
        if merged > 0 {
            measurements.finish(self);
            self.retain(&keep);
            self.note(
                NoteKind::Repeat,
                format!(
                    "merged {} into an earlier row of the same site",
                    list::count(merged, "row")
                ),
            );
        }
    }
}
