//! `predict`: a pKa and an interval for each site.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Ensemble;
use super::weights::from_rows;
use crate::pka::csv::Csv;
use crate::pka::estimator::{Data, Fit, Gaps};
use crate::pka::table::Table;
use crate::pka::{Input, TableOptions, list};
use crate::{Error, Limits, Progress, Result};

/// The share of measurements that an interval should hold, unless asked otherwise.
pub(crate) const LEVEL: f64 = 0.9;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "server", derive(utoipa::IntoParams))]
#[cfg_attr(feature = "cli", command(about = None, long_about = None))]
#[serde(default)]
#[cfg_attr(feature = "server", into_params(parameter_in = Query))]
pub struct PredictOptions {
    /// The probability that an interval holds the measurement
    #[cfg_attr(feature = "cli", arg(long, default_value_t = LEVEL))]
    #[cfg_attr(
        feature = "server",
        param(default = 0.9, exclusive_minimum = 0, exclusive_maximum = 1)
    )]
    pub level: f64,
    /// The structure that predictors' files describe [default: their folders, if several]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub structure: Option<String>,
    /// A column of measured values, to show beside the predictions [default: found by its name]
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub measured: Option<String>,
    /// Go on when some of the model's methods or features are in no file, as for gaps
    #[cfg_attr(feature = "cli", arg(long))]
    pub partial: bool,
}

impl Default for PredictOptions {
    fn default() -> Self {
        Self {
            level: LEVEL,
            structure: None,
            measured: None,
            partial: false,
        }
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Predictions {
    /// In the order of the input rows.
    pub predictions: Vec<Prediction>,
    pub level: f64,
    /// What was repaired or left out.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Prediction {
    pub site: String,
    pub residue: Option<Arc<str>>,
    pub pka: f64,
    /// Of a measurement about `pka`: noise, the uncertainty of the weights, and gaps.
    pub sd: f64,
    pub lower: f64,
    pub upper: f64,
    /// The model's methods that gave this site no value.
    pub missing: Vec<Arc<str>>,
    /// The measurement, where the input has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub experimental: Option<f64>,
}

/// Aggregates the predictions in tables and predictors' files.
pub fn predict(
    ensemble: &Ensemble,
    inputs: &[Input],
    options: &PredictOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Predictions> {
    if !(options.level > 0.0 && options.level <= 1.0 - 1e-9) {
        return Err(Error::Usage(format!(
            "the level is {}; expected a number between 0 and 1, such as 0.9",
            options.level
        )));
    }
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
    let sites = std::mem::take(&mut table.sites);
    let absent = vec![f64::NAN; sites.len()];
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
        features: &features,
        measured: &[],
        types: &types,
    };
    let fit = ensemble.to_fit();
    let reach = fit.shared.posterior.reach(options.level);
    let predictions = sites
        .into_par_iter()
        .enumerate()
        .map_init(Vec::new, |terms, (row, site)| {
            let (pka, variance) = fit.predict(&data, row, terms);
            let sd = variance.sqrt();
            let missing = names
                .iter()
                .zip(&data.methods)
                .filter(|(_, values)| values[row].is_nan());
            Prediction {
                site,
                residue: table.residue(row),
                pka,
                sd,
                lower: pka - reach * sd,
                upper: pka + reach * sd,
                missing: missing.map(|(name, _)| name.clone()).collect(),
                experimental: table.measured.as_ref().and_then(|column| column.get(row)),
            }
        });
    let predictions: Vec<Prediction> = predictions.collect();
    progress.check()?;
    let bare = predictions
        .iter()
        .filter(|prediction| prediction.missing.len() == names.len())
        .count();
    if bare > 0 {
        table.notes.push(format!("no method predicts {}; each gets the mean of the measurements that the model was fitted on", list::count(bare, "site")));
    }
    Ok(Predictions {
        predictions,
        level: options.level,
        notes: table.notes,
    })
}

fn read(
    ensemble: &Ensemble,
    inputs: &[Input],
    options: &PredictOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Table> {
    let mut reading = TableOptions {
        measured: options.measured.clone(),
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
        structure: options.structure.clone(),
        null_model: false,
    };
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

impl Predictions {
    /// A row for each site, with the missing methods separated by semicolons.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut csv = Csv::new([
            "site",
            "residue",
            "pka",
            "sd",
            "lower",
            "upper",
            "missing",
            "experimental",
        ]);
        for of in &self.predictions {
            csv.text(&of.site);
            csv.text(of.residue.as_deref().unwrap_or(""));
            [of.pka, of.sd, of.lower, of.upper]
                .into_iter()
                .for_each(|number| csv.number(number));
            csv.text(&of.missing.join(";"));
            csv.number(of.experimental);
            csv.end_row();
        }
        csv.finish()
    }
}
