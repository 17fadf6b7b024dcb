//! Reading a model file that anyone may have written.

use std::collections::HashSet;

use super::{Ensemble, Weights};
use crate::pka::name;
use crate::{Error, Limits, Result, text, version};

/// Products of a few numbers of this size, and of a table's values, stay finite.
const LARGEST: f64 = 1e40;

impl Ensemble {
    /// Whether a file is meant as a model, and not as a table in JSON.
    pub fn is_model_file(bytes: &[u8]) -> bool {
        let text = text::decode(&bytes[..bytes.len().min(1 << 22)]);
        text.trim_start().starts_with('{')
            && ["\"format_version\"", "\"intercept\""]
                .iter()
                .any(|key| text.contains(key))
    }

    /// Reads and checks a model file; `name` is for messages.
    pub fn from_json(name: &str, bytes: &[u8], limits: &Limits) -> Result<Self> {
        limits.check_file_bytes(bytes.len() as u64, format_args!("the size of {name}"))?;
        let text = text::decode(bytes);
        let malformed = |why: &dyn std::fmt::Display| {
            Error::Input(format!("{name} is not a pKa model file: {why}"))
        };
        version::check(name, "pKa model file", &text, Self::FORMAT_VERSION)?;
        let ensemble: Self = serde_json::from_str(&text).map_err(|error| malformed(&error))?;
        limits.check_methods(
            ensemble.weights.methods.len() as u64,
            format_args!("the number of methods in {name}"),
        )?;
        ensemble.check().map_err(|why| malformed(&why))?;
        Ok(ensemble)
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        let methods = &self.weights.methods;
        let keys: HashSet<String> = methods
            .iter()
            .map(|method| name::key(&method.name))
            .collect();
        let types: HashSet<&str> = self.residues.iter().map(|of| of.residue.as_str()).collect();
        require(self.format_version >= 1, "format_version starts at 1")?;
        require(
            !methods.is_empty() && keys.len() == methods.len() && !keys.contains(""),
            "it needs methods, each with a name of its own",
        )?;
        require(
            types.len() == self.residues.len(),
            "a residue type is listed twice",
        )?;
        require(
            self.typical.len() == methods.len() && bounded(&self.typical),
            "`typical` needs a number for each method",
        )?;
        require(
            is_spread(&self.disagreement, methods.len()),
            "`disagreement` needs a row and a column for each method",
        )?;
        require(
            self.degrees_of_freedom >= 1.0,
            "`degrees_of_freedom` must be at least 1",
        )?;
        let scaled = self
            .features
            .iter()
            .all(|feature| bounded(&[feature.mean, feature.sd.recip()]) && feature.sd > 0.0);
        require(scaled, "a feature's `sd` must be positive")?;
        std::iter::once(&self.weights)
            .chain(self.residues.iter().map(|of| &of.weights))
            .try_for_each(|weights| self.check_weights(weights))
    }

    fn check_weights(&self, weights: &Weights) -> Result<(), &'static str> {
        let (methods, features) = (&self.weights.methods, self.features.len());
        require(
            weights
                .methods
                .iter()
                .map(|of| &of.name)
                .eq(methods.iter().map(|of| &of.name)),
            "each residue type must list the same methods",
        )?;
        require(
            weights.feature_weights.len() == features
                && weights
                    .feature_weights
                    .iter()
                    .all(|of| of.interactions.len() == methods.len()),
            "`feature_weights` must match the features and the methods",
        )?;
        require(
            is_spread(&weights.covariance, (1 + methods.len()) * (1 + features)),
            "`covariance` needs a row and a column for each term, and no negative variance",
        )?;
        let terms = weights.terms();
        require(
            terms.iter().all(|term| bounded(&[term.1])) && bounded(&[weights.measured_mean]),
            "a coefficient is too large",
        )?;
        let mut sds = terms
            .iter()
            .filter_map(|term| term.2)
            .chain([weights.noise, weights.measured_sd]);
        require(
            sds.all(|sd| (0.0..=LARGEST).contains(&sd)),
            "a standard deviation is negative or too large",
        )?;
        require(
            terms
                .iter()
                .filter_map(|term| term.3)
                .all(|inclusion| (0.0..=1.0).contains(&inclusion)),
            "an inclusion probability is not between 0 and 1",
        )
    }
}

fn require(holds: bool, why: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(why) }
}

fn bounded(numbers: &[f64]) -> bool {
    numbers.iter().all(|number| number.abs() <= LARGEST)
}

/// Square, of this size, and with no negative number on its diagonal.
fn is_spread(rows: &[Vec<f64>], size: usize) -> bool {
    rows.len() == size
        && rows
            .iter()
            .enumerate()
            .all(|(i, row)| row.len() == size && bounded(row) && row[i] >= 0.0)
}
