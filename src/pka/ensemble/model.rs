//! A fitted ensemble as it is stored and shown: the model file.

use serde::{Deserialize, Serialize};

use super::Weights;
use crate::note::NoteKind;
use crate::pka::csv::Csv;
use crate::pka::estimator::{Estimator, Feature};

/// The model file. Read one with [`Ensemble::from_json`], which checks it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Ensemble {
    pub format_version: u32,
    pub estimator: Estimator,
    /// For every site under `bic`; under `default`, for a residue type that `residues` lacks.
    #[serde(flatten)]
    pub weights: Weights,
    /// The weights of each residue type seen in training. Empty under `bic`.
    pub residues: Vec<ResidueWeights>,
    /// The most probable subsets of methods, best first. Empty under `default`.
    pub subsets: Vec<ProbableSubset>,
    /// False when `bic` had too many methods to visit every subset, and sampled them.
    pub exact: bool,
    /// How the columns named as features are standardised.
    pub features: Vec<Feature>,
    /// Each method's mean over the training sites, about which `covariance` is taken.
    pub typical: Vec<f64>,
    /// The mean square difference between each two methods, which widens intervals over gaps.
    pub disagreement: Vec<Vec<f64>>,
    /// Of the Student's t that intervals follow.
    pub degrees_of_freedom: f64,
    pub fitted_on: FittedOn,
    /// What was repaired or left out.
    pub notes: Vec<String>,
    /// The kind of each note. Files from version 0.1.0 have none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub note_kinds: Vec<NoteKind>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ResidueWeights {
    /// Empty for sites of no stated type.
    pub residue: String,
    #[serde(flatten)]
    pub weights: Weights,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ProbableSubset {
    pub methods: Vec<String>,
    pub probability: f64,
}

/// The table behind a model.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct FittedOn {
    pub rows: usize,
    /// Rows with no measurement, or only a bound.
    pub unmeasured: usize,
    /// Measured rows that were left out for their gaps: any gap under `bic`, all under `default`.
    pub incomplete: usize,
    /// SHA-256 of the measurements and predictions, whatever files they came in.
    pub digest: String,
}

impl Ensemble {
    /// The version of the model file that this release writes, and the newest that it reads.
    pub const FORMAT_VERSION: u32 = 1;

    /// A row for each coefficient: first the shared ones, then each residue type's.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut csv = Csv::new([
            "residue",
            "term",
            "coefficient",
            "sd",
            "inclusion_probability",
        ]);
        let by_type = self
            .residues
            .iter()
            .filter(|of| !of.residue.is_empty())
            .map(|of| (of.residue.as_str(), &of.weights));
        for (residue, weights) in std::iter::once(("", &self.weights)).chain(by_type) {
            for (term, coefficient, sd, inclusion) in weights.terms() {
                csv.text(residue);
                csv.text(&term);
                csv.number(coefficient);
                csv.number(sd);
                csv.number(inclusion);
                csv.end_row();
            }
        }
        csv.finish()
    }
}
