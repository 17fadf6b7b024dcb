//! Scoring one decoy against its target.

use super::features::energy;
use super::networks::Networks;
use super::placed::Placed;
use super::{Features, Ranker, Scoring};
use crate::energy::{Field, TERMS, TooDense};
use crate::mrf::{Beliefs, Messages, TOLERANCE};
use crate::structure::Backbone;

/// What a ranker finds in one backbone.
#[derive(Clone, Debug)]
pub(crate) struct Scored {
    pub residues: Vec<Features>,
    pub total: Features,
    /// The energy of the best arrangement of side chains, in kT.
    pub point_estimate: f64,
    pub converged: bool,
}

pub(crate) fn residue_features(
    field: &Field,
    beliefs: &Beliefs<TERMS>,
    weights: &[f32; TERMS],
) -> Vec<Features> {
    std::iter::zip(&beliefs.shares, &field.long_range_bonds)
        .map(|(share, &bond)| Features::of(share, bond, weights))
        .collect()
}

impl Scoring {
    /// The cost of what a decoy lacks.
    pub(crate) fn faults(&self, placed: &Placed) -> f64 {
        self.absent_cost * placed.absent() as f64 + self.break_cost * placed.breaks as f64
    }

    pub(crate) fn cost(&self, placed: &Placed, total: &Features) -> f64 {
        self.readout.dot(total) + self.faults(placed)
    }
}

impl Ranker {
    /// Whether any of its judges takes the predictor's pLDDT.
    pub(crate) fn uses_plddt(&self) -> bool {
        let judges = self.scoring().network.iter().flat_map(|set| &set.judges);
        let mut inputs = judges.flat_map(|judge| judge.inputs());
        inputs.any(|input| input.name.contains("plddt"))
    }

    pub(crate) fn assess(&self, backbone: &Backbone) -> Result<Scored, TooDense> {
        let field = self.force_field.build(backbone)?;
        let weights = self.scoring().field.weight_array();
        let (potentials, mut messages) = (field.mrf.weighted(weights), Messages::default());
        let converged = potentials.sum_product(&mut messages, TOLERANCE);
        let mut residues = residue_features(&field, &potentials.beliefs(&messages), &weights);
        let point_estimate = energy(
            &field.mrf.terms(&potentials.max_product(messages)),
            &weights,
        );
        // The networks reuse their memory.
        drop(potentials);
        drop(field);
        if let Some(network) = &self.scoring().network {
            let evidence = network.evidence(backbone, &mut residues, &self.scoring().reference);
            for (residue, quality) in residues
                .iter_mut()
                .zip(Networks::quality(&network.judges, &evidence))
            {
                residue.quality = quality;
            }
        }
        Ok(Scored {
            total: Features::total(&residues),
            residues,
            point_estimate,
            converged,
        })
    }

    pub(crate) fn score(&self, placed: &Placed, total: &Features) -> f64 {
        self.scoring().cost(placed, total)
            / (placed.target_length as f64).powf(self.scoring().length_exponent)
    }

    /// The predicted lDDT over the whole target: an absent residue has none.
    pub(crate) fn quality(&self, placed: &Placed, total: &Features) -> Option<f64> {
        self.scoring()
            .network
            .as_ref()
            .map(|_| total.quality / placed.target_length as f64)
    }

    /// The cost per residue, above what the same amino acids cost in crystal structures.
    pub(crate) fn mixed_score(&self, placed: &Placed, total: &Features) -> f64 {
        let scoring = self.scoring();
        let usual = Features::total(
            placed
                .backbone
                .residues
                .iter()
                .map(|r| &scoring.reference[r.amino_acid.name()]),
        );
        let excess = total.plus(-1.0, &usual.under(&scoring.field.weight_array()));
        scoring.cost(placed, &excess) / placed.backbone.len() as f64
    }
}
