//! Scoring one decoy against its target.

use super::features::energy;
use super::networks::Networks;
use super::{Features, Ranker, Scoring};
use crate::energy::{Field, TERMS, TooDense};
use crate::mrf::{Beliefs, Messages, TOLERANCE};
use crate::sequence::Sequence;
use crate::structure::{AminoAcid, Backbone, Link};

/// Why a decoy that was read cannot be ranked.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unfit {
    #[error(
        "a model of some other protein: its sequence is not the target's. To compare different sequences, use `mixed`"
    )]
    OtherProtein,
    #[error(transparent)]
    TooDense(#[from] TooDense),
}

/// A decoy cut to its target's residues.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub backbone: Backbone,
    /// Each residue's index in the target.
    pub positions: Vec<usize>,
    pub target_length: usize,
    pub breaks: usize,
}

impl Placed {
    /// Residues beyond the target are left out, and mutations undone: neither may earn anything.
    pub fn on(target: &Sequence, mut backbone: Backbone) -> Result<Self, Unfit> {
        let found = target
            .place(&Sequence::of(&backbone))
            .ok_or(Unfit::OtherProtein)?
            .positions;
        let (mut extra, mut changed) = (Vec::new(), Vec::new());
        for (i, position) in found.iter().enumerate() {
            let residue = backbone.residues[i];
            match position.map(|k| AminoAcid::from_letter(target.letters[k])) {
                None => extra.push(backbone.label(&residue)),
                Some(Some(wanted)) if wanted != residue.amino_acid => {
                    changed.push(format!(
                        "{} {} as {}",
                        backbone.label(&residue),
                        residue.amino_acid.name(),
                        wanted.name()
                    ));
                    backbone.residues[i].amino_acid = wanted;
                }
                Some(_) => {}
            }
        }
        if !extra.is_empty() {
            backbone.retain(|i| found[i].is_some());
        }
        backbone.note("left out, not in the target's sequence", extra);
        backbone.note("scored as the target's amino acid", changed);
        let positions: Vec<usize> = found.into_iter().flatten().collect();
        let mut at = vec![None; target.len()];
        for (i, &k) in positions.iter().enumerate() {
            at[k] = Some(i);
        }
        // By the target's order and the atoms' places, so that renaming chains hides no tear.
        let joins = (1..target.len())
            .filter(|&k| target.links[k - 1] == Link::Bonded)
            .filter_map(|k| at[k - 1].zip(at[k]));
        let mut breaks = 0;
        for (i, j) in joins {
            if !backbone.residues[i].bonds_to(&backbone.residues[j]) {
                breaks += 1;
            } else if j == i + 1 {
                backbone.residues[i].link = Link::Bonded;
            }
        }
        Ok(Self {
            backbone,
            positions,
            target_length: target.len(),
            breaks,
        })
    }

    /// A model that is its own target.
    pub fn alone(backbone: Backbone) -> Self {
        let breaks = backbone
            .residues
            .iter()
            .filter(|r| r.link == Link::Torn)
            .count();
        Self {
            positions: (0..backbone.len()).collect(),
            target_length: backbone.len(),
            breaks,
            backbone,
        }
    }

    pub fn absent(&self) -> usize {
        self.target_length - self.backbone.len()
    }
}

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
