//! `predict` with no model file.

use std::sync::Arc;

use statrs::statistics::Statistics;

use crate::bma::student_reach;
use crate::note::NoteKind;
use crate::pka::blend::{Blends, FREEDOM, METHODS, Values};
use crate::pka::name::NULL_MODEL;
use crate::pka::predictions::{Estimate, PredictOptions, Predictions};
use crate::pka::table::{Column, Table};
use crate::pka::{Input, TableOptions, list};
use crate::titration::Group;
use crate::{Error, Limits, Progress, Result};

/// The squared scale of errors where the ensemble has no fit to go by: about that of the null
/// model on buried and exposed sites alike.
const UNFITTED: f64 = 2.0;

/// pKa values from structures, and from PROPKA's and pKAI's files with or without them.
pub fn predict_built_in(
    inputs: &[Input],
    options: &PredictOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Predictions> {
    options.check()?;
    let mut table = Table::read(
        inputs,
        &options.reading(TableOptions::default()),
        None,
        limits,
        progress,
    )?;
    let known = METHODS.map(|name| table.method(name));
    let is_other =
        |column: &&Column| !METHODS.contains(&column.name.as_str()) && column.name != NULL_MODEL;
    let others: Vec<&Column> = table.methods.iter().filter(is_other).collect();
    if others.is_empty() && known.iter().all(Option::is_none) {
        return Err(Error::Input(format!(
            "{} has no structure and no predictions; found {}",
            table.name(),
            table.found()
        )));
    }
    let (names, reach) = (
        METHODS.map(Arc::<str>::from),
        student_reach(FREEDOM, options.level),
    );
    let estimate = |row: usize| {
        let values: Values = known.map(|column| column?.get(row));
        let (group, modelled) = (Group::named(&table.residues[row]), table.modelled.get(&row));
        let blended = group.and_then(|group| {
            Blends::built_in().predict(values, group, modelled.map(|of| of.burial))
        });
        let (pka, variance) = blended.unwrap_or_else(|| {
            let all: Vec<f64> = others
                .iter()
                .filter_map(|column| column.get(row))
                .chain(values.into_iter().flatten())
                .collect();
            match all.is_empty() {
                true => (group.map_or(f64::NAN, Group::model_pka), UNFITTED),
                false => (
                    all.iter().mean(),
                    UNFITTED + all.iter().population_variance(),
                ),
            }
        });
        let variance = variance + modelled.map_or(0.0, |of| of.spread.powi(2));
        let missing = (0..METHODS.len()).filter(|&of| known[of].is_some() && values[of].is_none());
        Estimate {
            pka,
            sd: (variance * FREEDOM / (FREEDOM - 2.0)).sqrt(),
            reach: reach * variance.sqrt(),
            missing: missing.map(|of| names[of].clone()).collect(),
        }
    };
    let estimates: Vec<Estimate> = (0..table.sites.len()).map(estimate).collect();
    let is_bare = |&row: &usize| {
        !table.is_predicted(row) && !table.inert.contains_key(&row) && !estimates[row].pka.is_nan()
    };
    let bare = list::some(
        (0..table.sites.len())
            .filter(is_bare)
            .map(|row| &table.sites[row]),
    );
    let others = list::some(others.iter().map(|column| &column.name));
    if !others.is_empty() {
        table.note(NoteKind::UnknownMethod, format!(
            "the built-in ensemble does not know {others}: it serves only sites that have none of {}, with a wide interval. To weigh it, fit a model to measurements.",
            METHODS.join(", ")
        ));
    }
    if !bare.is_empty() {
        table.note(
            NoteKind::Unpredicted,
            format!("no method predicts {bare}; each gets the pKa of its free group"),
        );
    }
    Ok(Predictions::new(table, estimates, options))
}
