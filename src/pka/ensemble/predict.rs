//! `predict`: a pKa and an interval for each site.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::Ensemble;
use super::weights::from_rows;
use crate::note::NoteKind;
use crate::pka::estimator::{Data, Fit, Gaps};
use crate::pka::predictions::{Estimate, PredictOptions, Predictions};
use crate::pka::table::Table;
use crate::pka::{Input, TableOptions, list};
use crate::{Error, Limits, Progress, Result};

/// Aggregates the predictions in tables and predictors' files.
pub fn predict(
    ensemble: &Ensemble,
    inputs: &[Input],
    options: &PredictOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Predictions> {
    options.check()?;
    ensemble
        .check()
        .map_err(|why| Error::Input(format!("the model is malformed: {why}")))?;
    let mut table = read(ensemble, inputs, options, limits, progress)?;
    progress.start("predicting", 0);
    let features = ensemble
        .features
        .iter()
        .map(|feature| feature.values(&table))
        .collect::<Result<Vec<_>>>()?;
    let absent = vec![f64::NAN; table.sites.len()];
    let names: Vec<Arc<str>> = ensemble
        .weights
        .methods
        .iter()
        .map(|method| method.name.as_str().into())
        .collect();
    let indices: HashMap<&str, usize> = ensemble
        .residues
        .iter()
        .map(|of| of.residue.as_str())
        .zip(0..)
        .collect();
    let types: Vec<usize> = table
        .residues
        .iter()
        .map(|residue| indices.get(&**residue).copied().unwrap_or(usize::MAX))
        .collect();
    let data = Data {
        methods: names
            .iter()
            .map(|name| {
                table
                    .method(name)
                    .map_or(&absent, |column| &column.values)
                    .as_slice()
            })
            .collect(),
        names: Vec::new(),
        type_names: &[],
        features: &features,
        measured: &[],
        types: &types,
    };
    let fit = ensemble.to_fit();
    let reach = fit.shared.posterior.reach(options.level);
    let estimate = |terms: &mut Vec<f64>, row: usize| {
        let (pka, variance) = fit.predict(&data, row, terms);
        let spread = table.modelled.get(&row).map_or(0.0, |of| of.spread);
        let sd = (variance + spread * spread).sqrt();
        let missing = names
            .iter()
            .zip(&data.methods)
            .filter(|(_, values)| values[row].is_nan());
        Estimate {
            pka,
            sd,
            reach: reach * sd,
            missing: missing.map(|(name, _)| name.clone()).collect(),
        }
    };
    // Waking a thread takes longer than a protein's sites do.
    let rows = (0..table.sites.len()).into_par_iter().with_min_len(1000);
    let estimates: Vec<Estimate> = rows.map_init(Vec::new, estimate).collect();
    progress.check()?;
    let is_bare = |row: &usize| data.present(*row) == 0 && !table.inert.contains_key(row);
    let bare = (0..table.sites.len()).filter(is_bare).count();
    if bare > 0 {
        table.note(NoteKind::Unpredicted, format!("no method predicts {}; each gets the mean of the measurements that the model was fitted on", list::count(bare, "site")));
    }
    Ok(Predictions::new(table, estimates, options))
}

fn read(
    ensemble: &Ensemble,
    inputs: &[Input],
    options: &PredictOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Table> {
    let mut reading = options.reading(TableOptions {
        methods: ensemble
            .weights
            .methods
            .iter()
            .map(|method| method.name.clone())
            .collect(),
        features: ensemble
            .features
            .iter()
            .map(|feature| feature.name.clone())
            .collect(),
        ..TableOptions::default()
    });
    reading.features.dedup();
    let table = Table::read(inputs, &reading, None, limits, progress)?;
    let methods = reading
        .methods
        .iter()
        .filter(|name| table.method(name).is_none());
    let absent = list::some(
        methods.chain(
            reading
                .features
                .iter()
                .filter(|name| table.extra(name).is_none()),
        ),
    );
    if absent.is_empty() || options.partial && !table.methods.is_empty() {
        return Ok(table);
    }
    let fix = if table.methods.is_empty() {
        ""
    } else {
        " Add them, or predict without them with `partial`."
    };
    Err(Error::Input(format!(
        "the model needs {absent}, which {} does not give; found {}.{fix}",
        table.name(),
        table.found()
    )))
}

impl Ensemble {
    fn to_fit(&self) -> Fit {
        let line = |weights: &super::Weights| weights.line(&self.typical, self.degrees_of_freedom);
        Fit {
            gaps: Gaps {
                typical: self.typical.clone(),
                disagreement: from_rows(&self.disagreement),
            },
            shared: line(&self.weights),
            by_type: self
                .residues
                .iter()
                .map(|of| Some(line(&of.weights)))
                .collect(),
        }
    }
}
