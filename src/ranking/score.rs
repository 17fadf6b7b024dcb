//! Scoring one decoy against its target.

use rayon::prelude::*;

use super::binding::{Assembly, Bindings};
use super::expected::Expected;
use super::features::energy;
use super::networks::Networks;
use super::networks::interface::{InterfaceEvidence, Tally};
use super::placed::{Placed, Unfit};
use super::{Features, Ranker, Scoring};
use crate::energy::{Complex, Field, TERMS, TooDense};
use crate::esm::Contact;
use crate::mrf::{Beliefs, Solution, TOLERANCE};
use crate::sequence::Sequence;
use crate::structure::{Backbone, Partners};
use crate::{Error, Progress, Result};

/// What a ranker finds in one backbone.
#[derive(Clone, Debug)]
pub(crate) struct Scored {
    pub residues: Vec<Features>,
    pub total: Features,
    /// The energy of the best arrangement of side chains, in kT.
    pub point_estimate: f64,
    pub converged: bool,
    /// Of a complex.
    pub bindings: Option<Bindings>,
    /// The predicted DockQ, if the ranker has judges of interfaces.
    pub interface_quality: Option<f64>,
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

    /// What the read-out is multiplied by.
    pub(crate) fn factor(&self, placed: &Placed) -> f64 {
        self.complex_factor
            .filter(|_| placed.target_ends.len() > 1)
            .unwrap_or(1.0)
    }

    pub(crate) fn cost(&self, placed: &Placed, total: &Features) -> f64 {
        self.factor(placed) * self.readout.dot(total) + self.faults(placed)
    }
}

impl Ranker {
    /// Of the fold alone, with no language model.
    pub(crate) fn assess(&self, backbone: &Backbone) -> Result<Scored, TooDense> {
        self.assess_in(backbone, &Assembly::default(), &[])
    }

    /// Of the fold of a model that is its own target.
    pub(crate) fn assess_alone(
        &self,
        name: &str,
        backbone: &Backbone,
        progress: &Progress,
    ) -> Result<Scored> {
        let expected = self.expect([&Sequence::of(backbone)], progress)?;
        let contacts = expected.within(&Placed::alone(backbone.clone()), None);
        let scored = self.assess_in(backbone, &Assembly::default(), &contacts);
        scored.map_err(|error| Error::Input(format!("{name}: {error}")))
    }

    /// Without a `target`, the model is its own.
    pub(crate) fn assess_placed(
        &self,
        placed: &Placed,
        target: Option<&Sequence>,
        expected: &Expected,
        partners: Option<&Partners>,
    ) -> Result<Scored, Unfit> {
        let (assembly, contacts) = (placed.assembly(partners)?, expected.within(placed, target));
        Ok(self.assess_in(&placed.backbone, &assembly, &contacts)?)
    }

    pub(crate) fn assess_in(
        &self,
        backbone: &Backbone,
        assembly: &Assembly,
        contacts: &[Contact],
    ) -> Result<Scored, TooDense> {
        // The field is gone before the networks run, so that they reuse its memory.
        let mut scored = self.solve(backbone, assembly)?;
        let (scoring, weights) = (self.scoring(), self.scoring().field.weight_array());
        if let Some(networks) = &scoring.network {
            let residues = &mut scored.residues;
            let mut evidence = networks.evidence(backbone, residues, &scoring.reference);
            if !contacts.is_empty() {
                evidence.expect(contacts, backbone, residues);
            }
            networks.predict(
                &networks.judges,
                &evidence.graph,
                |name| evidence.measure(name),
                residues,
            );
            if let Some(bindings) = scored
                .bindings
                .as_mut()
                .filter(|_| !networks.interface_judges.is_empty())
            {
                let chains = Tally::by_chain(&evidence, residues, &assembly.chains, assembly.count);
                bindings.all_mut().into_par_iter().for_each(|binding| {
                    binding.quality = Some(0.0);
                    if !binding.facing.is_empty() && !binding.overlaps() {
                        let own =
                            InterfaceEvidence::new(binding, &evidence, residues, &chains, &weights);
                        binding.quality =
                            Some(Networks::dockq(&networks.interface_judges, &own, |name| {
                                own.measure(name)
                            }));
                    }
                });
                scored.interface_quality = Some(bindings.quality());
            }
        }
        scored.total = Features::total(&scored.residues);
        if let Some(bindings) = &scored.bindings {
            let length = assembly.length as f64;
            scored.total.interface =
                length * scored.interface_quality.map_or(0.0, |_| bindings.cost());
            scored.total.binding =
                length * bindings.mean(|binding| binding.capped_free_energy(&weights).into());
        }
        Ok(scored)
    }

    /// All that comes from belief propagation.
    fn solve(&self, backbone: &Backbone, assembly: &Assembly) -> Result<Scored, TooDense> {
        let (scene, weights) = (
            self.force_field.scene(backbone)?,
            self.scoring().field.weight_array(),
        );
        let field = Field::of(&scene);
        let solution = Solution::new(field.mrf.weighted(weights), TOLERANCE);
        let bindings = Bindings::of(
            &Complex {
                scene: &scene,
                field: &field,
                solution: &solution,
            },
            backbone,
            assembly,
        );
        Ok(Scored {
            residues: residue_features(&field, &solution.beliefs, &weights),
            total: Features::default(),
            point_estimate: energy(
                &field
                    .mrf
                    .terms(&solution.potentials.max_product(solution.messages)),
                &weights,
            ),
            converged: solution.converged,
            bindings,
            interface_quality: None,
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
        // Judges of order know only how the models of one sequence differ.
        let excess = Features {
            standing: excess.quality,
            ..excess
        };
        scoring.cost(placed, &excess) / placed.backbone.len() as f64
    }
}
