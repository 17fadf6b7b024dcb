//! Seeded half splits that keep each group of sites on one side.

use std::collections::HashMap;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::StudyOptions;
use crate::pka::estimator::{LEAST_ROWS, Training};
use crate::pka::site::SiteId;
use crate::pka::{list, name, value};
use crate::{Error, Result};

#[derive(Clone)]
pub struct Splits {
    pub count: usize,
    pub seed: u64,
    /// Each site's group.
    groups: Vec<usize>,
    sizes: Vec<usize>,
}

pub struct Split {
    pub training: Vec<usize>,
    pub test: Vec<usize>,
}

impl Splits {
    pub fn new(training: &Training, options: &StudyOptions) -> Result<Self> {
        let groups = match &options.group {
            Some(column) => groups(training, column)?,
            None => training.rows(),
        };
        let mut sizes = vec![0; groups.iter().max().map_or(0, |last| last + 1)];
        groups.iter().for_each(|&group| sizes[group] += 1);
        let name = training.table.name();
        if groups.len() < 2 * LEAST_ROWS {
            return Err(Error::Input(format!(
                "half splits need at least six measured rows; {name} has {}",
                groups.len()
            )));
        }
        if sizes.len() < 2 {
            return Err(Error::Input(format!(
                "every measured site of {name} is in one group, so it cannot be split by `group`"
            )));
        }
        Ok(Self {
            count: options.splits,
            seed: options.seed,
            groups,
            sizes,
        })
    }

    /// No more than `count` of them.
    pub fn first(&self, count: usize) -> Self {
        Self {
            count: self.count.min(count),
            ..self.clone()
        }
    }

    /// The same for a seed and an index, whichever thread asks.
    pub fn split(&self, index: usize) -> Split {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(index as u64);
        let mut order: Vec<usize> = (0..self.sizes.len()).collect();
        order.shuffle(&mut random);
        let rows = self.groups.len();
        let mut learns = vec![false; order.len()];
        let mut taken = 0;
        // The last group is always tested. The others learn while that brings the halves closer.
        for &group in &order[..order.len() - 1] {
            learns[group] = taken < LEAST_ROWS || 2 * taken + self.sizes[group] < rows;
            taken += if learns[group] { self.sizes[group] } else { 0 };
        }
        let (training, test): (Vec<usize>, Vec<usize>) =
            (0..rows).partition(|&row| learns[self.groups[row]]);
        match training.len() < LEAST_ROWS {
            true => Split {
                training: test,
                test: training,
            },
            false => Split { training, test },
        }
    }
}

fn groups(training: &Training, column: &str) -> Result<Vec<usize>> {
    let table = &training.table;
    let structure = |row: usize| match table.sites[row].split_once(':') {
        Some((first, _))
            if SiteId::parse(&table.sites[row], &table.residues[row])
                .is_none_or(|id| !id.structure.is_empty()) =>
        {
            first
        }
        _ => "",
    };
    let cells: Vec<&str> = match table.extra(column) {
        Some(extra) => extra.cells.iter().map(String::as_str).collect(),
        None if name::key(column) == "structure" => (0..table.sites.len()).map(structure).collect(),
        None => {
            return Err(Error::Input(format!(
                "{} has no column {} to group by; found {}. `structure` groups by the start of each site's name.",
                table.name(),
                list::brief(column),
                table.found(),
            )));
        }
    };
    let mut numbers = HashMap::new();
    let group = |(cell, site): (&str, &String)| {
        if value::is_gap(cell) {
            return Err(Error::Input(format!(
                "site {} has no {} to group it by",
                list::brief(site),
                list::brief(column)
            )));
        }
        let next = numbers.len();
        Ok(*numbers.entry(cell.to_uppercase()).or_insert(next))
    };
    cells.into_iter().zip(&table.sites).map(group).collect()
}
