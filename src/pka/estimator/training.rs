//! The sites that an estimator can learn from: measured, and predicted by some method.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{Data, Feature};
use crate::note::NoteKind;
use crate::pka::table::{Column, Table};
use crate::pka::{Input, TableOptions, list};
use crate::titration::Group;
use crate::{Error, Limits, Progress, Result};

/// A line and its noise need this many.
pub const LEAST_ROWS: usize = 3;
/// Rarer residue types than the commonest so many count as sites of no type.
const MOST_TYPES: usize = 40;
/// The time to fit grows with the cube of methods × features.
const MOST_PRODUCTS: usize = 240;

pub struct Training {
    /// Holds only those sites.
    pub table: Table,
    pub unmeasured: usize,
    /// Measured sites that no method predicts.
    pub unpredicted: usize,
    /// In alphabetical order. The empty name is for sites of no type.
    pub type_names: Vec<Arc<str>>,
    pub features: Vec<Feature>,
    types: Vec<usize>,
    feature_values: Vec<Vec<f64>>,
}

impl Training {
    pub fn read(
        inputs: &[Input],
        options: &TableOptions,
        group: Option<&str>,
        limits: &Limits,
        progress: &Progress,
    ) -> Result<Self> {
        let mut table = Table::read(inputs, options, group, limits, progress)?;
        table.require()?;
        table.merge_repeats();
        let fault = |what: &str, fix: &str| {
            Error::Input(format!(
                "{} has no {what}; found {}. {fix}",
                table.name(),
                table.found()
            ))
        };
        let measured = table
            .measured
            .as_ref()
            .ok_or_else(|| fault("measured pKa column", "Name it with `measured`."))?;
        if table.methods.is_empty() {
            return Err(fault(
                "column of predictions",
                "Add predictors' files, or name columns with `methods`.",
            ));
        }
        let unmeasured = measured
            .values
            .iter()
            .filter(|value| value.is_nan())
            .count();
        let keep: Vec<bool> = (0..table.sites.len())
            .map(|row| measured.get(row).is_some() && table.is_predicted(row))
            .collect();
        table.retain(&keep);
        let unpredicted = keep.len() - unmeasured - table.sites.len();
        if table.sites.len() < LEAST_ROWS {
            return Err(Error::Input(format!(
                "a fit needs at least three measured rows with a prediction; {} has {}, besides {unmeasured} unmeasured and {unpredicted} with no prediction",
                table.name(),
                table.sites.len(),
            )));
        }
        let is_empty = |column: &mut Column| column.values.iter().all(|value| value.is_nan());
        for empty in Vec::from_iter(table.methods.extract_if(.., is_empty)) {
            table.note(
                NoteKind::ColumnLeftOut,
                format!(
                    "{} was left out: it predicts no measured site",
                    list::brief(&empty.name)
                ),
            );
        }
        let features = learn_features(&mut table)?;
        let feature_values = features
            .iter()
            .map(|feature| feature.values(&table))
            .collect::<Result<_>>()?;
        let (type_names, types) = number_types(&table.residues);
        Ok(Self {
            table,
            unmeasured,
            unpredicted,
            type_names,
            features,
            types,
            feature_values,
        })
    }

    pub fn data(&self) -> Data<'_> {
        Data {
            methods: self
                .table
                .methods
                .iter()
                .map(|column| column.values.as_slice())
                .collect(),
            names: self
                .table
                .methods
                .iter()
                .map(|of| of.name.as_str())
                .collect(),
            type_names: &self.type_names,
            features: &self.feature_values,
            measured: self
                .table
                .measured
                .as_ref()
                .map_or(&[], |column| &column.values),
            types: &self.types,
        }
    }

    pub fn rows(&self) -> Vec<usize> {
        (0..self.types.len()).collect()
    }

    pub fn method_names(&self, methods: &[usize]) -> Vec<String> {
        methods
            .iter()
            .map(|&method| self.table.methods[method].name.clone())
            .collect()
    }
}

fn learn_features(table: &mut Table) -> Result<Vec<Feature>> {
    let mut features: Vec<Feature> = Vec::new();
    for name in list::items(&table.options.features.clone()) {
        let Some(extra) = table
            .extra(name)
            .filter(|extra| features.iter().all(|known| known.name != extra.name))
        else {
            continue;
        };
        let learnt = Feature::learn(extra, table)?;
        if learnt.is_empty() {
            table.note(
                NoteKind::ColumnLeftOut,
                format!(
                    "the feature {} was left out: it does not vary among the measured sites",
                    list::brief(name)
                ),
            );
        }
        features.extend(learnt);
    }
    if features.len() * table.methods.len() > MOST_PRODUCTS {
        return Err(Error::Input(format!(
            "{} features (a text column counts once for each category) times {} methods is more than {MOST_PRODUCTS}; name fewer of either",
            features.len(),
            table.methods.len(),
        )));
    }
    Ok(features)
}

fn number_types(residues: &[Arc<str>]) -> (Vec<Arc<str>>, Vec<usize>) {
    let mut counts: BTreeMap<&Arc<str>, usize> = BTreeMap::new();
    residues
        .iter()
        .for_each(|residue| *counts.entry(residue).or_default() += 1);
    let mut commonest: Vec<_> = counts.into_iter().collect();
    commonest.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut names: Vec<Arc<str>> = commonest
        .iter()
        .take(MOST_TYPES)
        .map(|&(name, _)| name.clone())
        .collect();
    names.push("".into());
    // A protein has the other types too, measured or not.
    if names.iter().any(|name| Group::named(name).is_some()) {
        names.extend(Group::ALL.map(|group| Arc::from(group.name())));
    }
    names.sort();
    names.dedup();
    let indices: HashMap<&Arc<str>, usize> = names.iter().zip(0..).collect();
    let types = residues
        .iter()
        .map(|residue| indices.get(residue).copied().unwrap_or(0))
        .collect();
    (names, types)
}
