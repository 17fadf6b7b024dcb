//! What belief propagation and the networks say of one residue, which a read-out combines.

use serde::{Deserialize, Serialize};

use crate::energy::{TERMS, Term};
use crate::mrf::Share;

/// Declares each feature once: its name in files, its description and its place in arrays.
macro_rules! features {
    ($(#[doc = $doc:literal] $name:ident $(: $optional:meta)?,)*) => {
        /// A value, or a weight, for each feature. Those left out are 0.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
        #[serde(default, deny_unknown_fields)]
        pub struct Features {
            $(#[doc = $doc] $(#[$optional])? pub $name: f64,)*
        }

        pub const FEATURES: usize = [$(stringify!($name)),*].len();

        impl Features {
            pub fn to_array(self) -> [f64; FEATURES] {
                [$(self.$name),*]
            }

            pub fn from_array([$($name),*]: [f64; FEATURES]) -> Self {
                Self { $($name),* }
            }
        }
    };
}

features! {
    /// The Bethe free energy, in kT.
    free_energy,
    /// Expected and unweighted, as are the next five.
    lj_attraction,
    /// Soft Lennard-Jones repulsion.
    lj_repulsion,
    /// Lazaridis-Karplus solvation.
    solvation,
    /// All hydrogen bonds.
    hydrogen_bond,
    /// Screened Coulomb energy; 0 if the field has none.
    electrostatics,
    /// The rotamer library's -ln(probability).
    rotamer,
    /// The Bethe entropy.
    entropy,
    /// ln(1 + repulsion) of each residue: a clash that saturates.
    clash,
    /// Backbone hydrogen bonds over more than four residues.
    long_range_hydrogen_bond,
    /// The predicted Cα lDDT; 0 without a network.
    quality,
    /// The log-odds of its amino acid in its surroundings; 0 without a network.
    identity,
    /// The log-odds of its amino acid with each distant neighbour's, summed; 0 without a network.
    pair,
    /// Its lDDT by the judges of order; 0 without them.
    standing: serde(skip_serializing_if = "is_zero"),
    /// Its part in the agreement with a language model's contacts; 0 without one.
    contact: serde(skip_serializing_if = "is_zero"),
    /// About -ln(predicted DockQ), summed over the joins of a complex, the same for every residue; 0 for a single chain.
    interface: serde(skip_serializing_if = "is_zero"),
    /// The free energy of binding, with each residue's share capped, likewise.
    binding: serde(skip_serializing_if = "is_zero"),
}

/// Features that format 1 lacked are written only if they are used, so that digests stay.
pub(crate) fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

impl Features {
    pub(crate) fn of(share: &Share<TERMS>, long_range_bond: f32, weights: &[f32; TERMS]) -> Self {
        let term = |term: Term| f64::from(share.terms[term as usize]);
        let features = Self {
            lj_attraction: term(Term::Attraction),
            lj_repulsion: term(Term::Repulsion),
            solvation: term(Term::Solvation),
            hydrogen_bond: term(Term::HydrogenBond),
            electrostatics: term(Term::Electrostatics),
            rotamer: term(Term::Rotamer),
            entropy: share.entropy.into(),
            clash: term(Term::Repulsion).max(0.0).ln_1p(),
            long_range_hydrogen_bond: long_range_bond.into(),
            ..Self::default()
        };
        features.under(weights)
    }

    pub fn terms(&self) -> [f64; TERMS] {
        [
            self.lj_attraction,
            self.lj_repulsion,
            self.solvation,
            self.hydrogen_bond,
            self.electrostatics,
            self.rotamer,
        ]
    }

    /// With the free energy that the terms and the entropy have under `weights`.
    pub(crate) fn under(self, weights: &[f32; TERMS]) -> Self {
        Self {
            free_energy: energy(&self.terms(), weights) - self.entropy,
            ..self
        }
    }

    pub fn dot(&self, other: &Self) -> f64 {
        std::iter::zip(self.to_array(), other.to_array())
            .map(|(a, b)| a * b)
            .sum()
    }

    /// `self + factor × other`
    pub fn plus(self, factor: f64, other: &Self) -> Self {
        let (own, other) = (self.to_array(), other.to_array());
        Self::from_array(std::array::from_fn(|k| own[k] + factor * other[k]))
    }

    pub fn times(self, factor: f64) -> Self {
        Self::default().plus(factor, &self)
    }

    pub fn total<'a>(all: impl IntoIterator<Item = &'a Self>) -> Self {
        all.into_iter()
            .fold(Self::default(), |sum, features| sum.plus(1.0, features))
    }
}

pub(crate) fn energy(terms: &[f64; TERMS], weights: &[f32; TERMS]) -> f64 {
    std::iter::zip(terms, weights)
        .map(|(term, &weight)| term * f64::from(weight))
        .sum()
}
