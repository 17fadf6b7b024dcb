//! What a ranker's file says of its field.

use serde::{Deserialize, Serialize};

use super::terms::{TERMS, Terms};

/// Everything about a field that changes a score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "server", schema(as = FieldSettings))]
pub struct Settings {
    /// The terms' weights inside belief propagation, in kT.
    pub weights: Terms,
    /// Repulsion is linear below this share of the contact distance.
    pub softness: f64,
    /// Rotamers rarer than this are not in the field.
    pub least_probability: f64,
    /// Rotamers this many kT above their residue's best, against the backbone, are pruned.
    pub pruning_window: f64,
    /// How many χ angles of the rigid side chains are also sampled off their means: 0 to 2.
    pub subsampled_chi: u8,
    /// Whether ligands, metals and nucleic acids are in the field.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ligands: bool,
}

impl Settings {
    pub fn weight_array(&self) -> [f32; TERMS] {
        self.weights.to_array().map(|weight| weight as f32)
    }

    /// Whether every setting is in the range where the field is sound and its cost bounded.
    pub fn is_sound(&self) -> bool {
        self.weights.to_array().iter().all(|weight| weight.abs() <= 100.0)
            && (0.6..=0.99).contains(&self.softness)
            // Glutamine's best rotamer can be as rare as 0.04.
            && (1e-4..=0.009).contains(&self.least_probability)
            && self.pruning_window >= 0.0
            && self.subsampled_chi <= 2
    }
}
