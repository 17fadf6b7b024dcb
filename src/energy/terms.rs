//! The energy's terms, by index and by name.

use serde::{Deserialize, Serialize};

pub const TERMS: usize = 6;

/// A term's place in tables. Those that pairs of side chains have come first.
#[derive(Clone, Copy)]
pub enum Term {
    Attraction,
    Repulsion,
    Solvation,
    HydrogenBond,
    Electrostatics,
    Rotamer,
}

/// A value for each term: an unweighted energy, or its weight in kT.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Terms {
    pub lj_attraction: f64,
    pub lj_repulsion: f64,
    pub solvation: f64,
    pub hydrogen_bond: f64,
    /// Absent when the ranker does not use it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub electrostatics: Option<f64>,
    pub rotamer: f64,
}

impl Terms {
    pub const NAMES: [&str; TERMS] = [
        "lj_attraction",
        "lj_repulsion",
        "solvation",
        "hydrogen_bond",
        "electrostatics",
        "rotamer",
    ];

    /// `values` under the names of the terms that `self` has.
    pub fn with(&self, values: [f64; TERMS]) -> Self {
        let [
            lj_attraction,
            lj_repulsion,
            solvation,
            hydrogen_bond,
            electrostatics,
            rotamer,
        ] = values;
        let electrostatics = self.electrostatics.and(Some(electrostatics));
        Self {
            lj_attraction,
            lj_repulsion,
            solvation,
            hydrogen_bond,
            electrostatics,
            rotamer,
        }
    }

    pub fn to_array(&self) -> [f64; TERMS] {
        [
            self.lj_attraction,
            self.lj_repulsion,
            self.solvation,
            self.hydrogen_bond,
            self.electrostatics.unwrap_or(0.0),
            self.rotamer,
        ]
    }
}
