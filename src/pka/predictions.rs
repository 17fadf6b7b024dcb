//! What `predict` gives, with a model file or without.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::charge::{StructureCharge, charges, protonated};
use super::csv::Csv;
use super::table::Table;
use super::{TableOptions, list};
use crate::error::Rejected;
use crate::note::{self, NoteKind};
use crate::{Error, Result};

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
    /// Also give each site's probability of being protonated at this pH, and each structure's net charge and isoelectric point
    #[cfg_attr(feature = "cli", arg(long))]
    #[cfg_attr(feature = "server", param(minimum = 0, maximum = 14))]
    pub ph: Option<f64>,
    /// The structure that predictors' files describe [default: from their paths]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub structure: Option<String>,
    /// A column of measured values, to show beside the predictions [default: found by its name]
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub measured: Option<String>,
    /// The sheets of workbooks to read, separated by commas [default: all that list sites]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "TITLES", value_delimiter = ',')
    )]
    #[serde(deserialize_with = "list::commas")]
    #[cfg_attr(feature = "server", param(value_type = Option<String>))]
    pub sheet: Vec<String>,
    /// Go on when some of the model's methods or features are in no file, as for gaps
    #[cfg_attr(feature = "cli", arg(long))]
    pub partial: bool,
}

impl Default for PredictOptions {
    fn default() -> Self {
        Self {
            level: LEVEL,
            ph: None,
            structure: None,
            measured: None,
            sheet: Vec::new(),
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ph: Option<f64>,
    /// With `ph`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub structures: Option<Vec<StructureCharge>>,
    /// The structures that could not be used.
    pub rejected: Vec<Rejected>,
    /// What was repaired or left out.
    pub notes: Vec<String>,
    /// The kind of each note.
    pub note_kinds: Vec<NoteKind>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Prediction {
    pub site: String,
    pub residue: Option<Arc<str>>,
    /// Null, like its interval, for a site that does not titrate.
    pub pka: Option<f64>,
    /// Of a measurement about `pka`: noise, the uncertainty of the weights, and gaps.
    pub sd: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    /// Why `pka` is null.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// With `ph`: the probability that it holds its proton.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protonated: Option<f64>,
    /// The model's methods that gave this site no value.
    pub missing: Vec<Arc<str>>,
    /// The measurement, where the input has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub experimental: Option<f64>,
}

/// What an ensemble says of one site. Its pKa is NaN if it can say nothing.
pub(super) struct Estimate {
    pub pka: f64,
    pub sd: f64,
    /// Half the width of the interval.
    pub reach: f64,
    pub missing: Vec<Arc<str>>,
}

impl PredictOptions {
    pub(super) fn check(&self) -> Result<()> {
        if !(self.level > 0.0 && self.level <= 1.0 - 1e-9) {
            return Err(Error::Usage(format!(
                "the level is {}; expected a number between 0 and 1, such as 0.9",
                self.level
            )));
        }
        match self.ph.filter(|ph| !(0.0..=14.0).contains(ph)) {
            Some(ph) => Err(Error::Usage(format!(
                "the pH is {ph}; expected a number from 0 to 14"
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn reading(&self, rest: TableOptions) -> TableOptions {
        TableOptions {
            measured: self.measured.clone(),
            structure: self.structure.clone(),
            sheet: self.sheet.clone(),
            ..rest
        }
    }
}

impl Predictions {
    /// From an estimate for each row of `table`.
    pub(super) fn new(
        mut table: Table,
        estimates: Vec<Estimate>,
        options: &PredictOptions,
    ) -> Self {
        let sites = std::mem::take(&mut table.sites).into_iter().zip(estimates);
        let predictions = sites.enumerate().map(|(row, (site, estimate))| {
            let unknown = estimate.pka.is_nan().then_some("no method predicts it");
            let reason = table.inert.get(&row).copied().or(unknown);
            let pka = reason.is_none().then_some(estimate.pka);
            Prediction {
                site,
                residue: table.residue(row),
                pka,
                sd: pka.map(|_| estimate.sd),
                lower: pka.map(|pka| pka - estimate.reach),
                upper: pka.map(|pka| pka + estimate.reach),
                reason,
                protonated: pka.zip(options.ph).map(|(pka, ph)| protonated(pka, ph)),
                missing: estimate.missing,
                experimental: table.measured.as_ref().and_then(|column| column.get(row)),
            }
        });
        let predictions: Vec<Prediction> = predictions.collect();
        let structures = options
            .ph
            .map(|ph| charges(&table, |row| predictions[row].pka, ph));
        if structures.as_ref().is_some_and(Vec::is_empty) {
            let text = "no net charge is given: only a structure or PROPKA's file is sure to list every charged group";
            table.note(NoteKind::Unpredicted, text);
        }
        let (notes, note_kinds) = note::unzip(table.notes);
        Self {
            predictions,
            level: options.level,
            ph: options.ph,
            structures,
            rejected: table.rejected,
            notes,
            note_kinds,
        }
    }

    /// A row for each site, with the missing methods separated by semicolons.
    pub fn to_csv(&self) -> Vec<u8> {
        let has_reasons = self.predictions.iter().any(|of| of.reason.is_some());
        let mut header = vec![
            "site",
            "residue",
            "pka",
            "sd",
            "lower",
            "upper",
            "missing",
            "experimental",
        ];
        header.extend(
            self.ph
                .iter()
                .flat_map(|_| ["protonated", "net_charge", "isoelectric_point"]),
        );
        header.extend(has_reasons.then_some("reason"));
        let mut homes = vec![None; self.predictions.len()];
        for structure in self.structures.iter().flatten() {
            structure
                .rows
                .iter()
                .for_each(|&row| homes[row] = Some(structure));
        }
        let mut csv = Csv::new(header);
        for (of, home) in self.predictions.iter().zip(homes) {
            csv.text(&of.site);
            csv.text(of.residue.as_deref().unwrap_or(""));
            [of.pka, of.sd, of.lower, of.upper]
                .into_iter()
                .for_each(|number| csv.number(number));
            csv.text(&of.missing.join(";"));
            csv.number(of.experimental);
            if self.ph.is_some() {
                csv.number(of.protonated);
                csv.number(home.map(|home| home.net_charge));
                csv.number(home.and_then(|home| home.isoelectric_point));
            }
            if has_reasons {
                csv.text(of.reason.unwrap_or(""));
            }
            csv.end_row();
        }
        csv.finish()
    }
}
