//! Fitting a field's weights to crystal side chains, by maximum likelihood. The likelihood of the
//! observed wells is G with the side chains held in them, less G with them free.

use rayon::prelude::*;

use super::crystals::Crystal;
use crate::energy::{ForceField, Settings, TERMS};
use crate::learn::train_field::weights_at;
use crate::mrf::Messages;
use crate::mrf::TOLERANCE;
use crate::packing::{Packer, advice, arrange, chi_agree};
use crate::ranking::Optimiser;
use crate::ranking::networks::Networks;
use crate::{Progress, Result};

const BUDGET: usize = 12;

/// With a network, the weight of its advice on χ1 is fitted too.
pub(super) fn fit(
    crystals: &[&Crystal],
    start: Settings,
    network: Option<&Networks>,
    progress: &Progress,
) -> Result<Packer> {
    progress.start("field", BUDGET);
    let (force_field, initial) = (
        ForceField::new(start, crate::simd::level()),
        start.weights.to_array(),
    );
    let wells: Vec<_> = crystals
        .par_iter()
        .map(|crystal| network.map(|network| network.wells(&crystal.backbone)))
        .collect();
    let residues: usize = crystals.iter().map(|crystal| crystal.backbone.len()).sum();
    let found = Optimiser::Lbfgs.minimise(vec![0.0; TERMS + 1], BUDGET, |point| {
        let (weights, trust) = (
            weights_at(&initial, point),
            0.5 * point[TERMS].min(3.0).exp(),
        );
        let each = |(crystal, wells): (&&Crystal, &Option<Vec<[f32; 3]>>)| {
            let mut sums = [0.0; TERMS + 2];
            let Ok(mut field) = force_field.build(&crystal.backbone) else {
                return sums;
            };
            let advice = wells
                .as_ref()
                .map_or(Vec::new(), |wells| advice(&field, &crystal.backbone, wells));
            for (node, advice) in field.mrf.nodes.iter_mut().zip(&advice) {
                node.favour(|state| trust as f32 * advice[state]);
            }
            for sign in [-1.0, 1.0] {
                let (potentials, mut messages) = (
                    field.mrf.weighted(weights.map(|weight| weight as f32)),
                    Messages::default(),
                );
                potentials.sum_product(&mut messages, TOLERANCE);
                let beliefs = potentials.beliefs(&messages);
                let followed: f32 = beliefs
                    .marginals
                    .iter()
                    .flatten()
                    .zip(advice.iter().flatten())
                    .map(|(belief, advice)| belief * advice)
                    .sum();
                let gradient =
                    std::iter::zip(beliefs.terms(), weights).map(|(term, weight)| term * weight);
                for (sum, part) in sums
                    .iter_mut()
                    .zip(gradient.chain([-trust * f64::from(followed), beliefs.free_energy()]))
                {
                    // Scaled so that the optimiser's first step is about the right size.
                    *sum += 10.0 * sign * part / residues as f64;
                }
                for (i, (node, chis)) in field.mrf.nodes.iter_mut().zip(&crystal.chis).enumerate() {
                    let rotamers = &field.side_chains[i].rotamers;
                    node.restrict(|state| {
                        chi_agree(
                            crystal.backbone.residues[i].amino_acid,
                            &rotamers[state].chi,
                            chis,
                            chis.len().min(2),
                        )
                    });
                }
            }
            sums
        };
        let each: Vec<_> = crystals.par_iter().zip(&wells).map(each).collect();
        let total = |k: usize| each.iter().map(|sums| sums[k]).sum::<f64>();
        progress
            .step()
            .map(|()| (total(TERMS + 1), (0..=TERMS).map(total).collect()))
    })?;
    let rounded = |value: f64| (value * 1e3).round() / 1e3;
    let field = Settings {
        weights: start
            .weights
            .with(weights_at(&initial, &found.point).map(rounded)),
        ..start
    };
    Ok(Packer {
        field,
        network_weight: network.map_or(0.0, |_| rounded(0.5 * found.point[TERMS].min(3.0).exp())),
    })
}

/// The shares of side chains within 40° of the crystal's in χ1, and in χ1 and χ2.
pub(super) fn accuracy(
    crystals: &[&Crystal],
    packer: &Packer,
    network: Option<&Networks>,
) -> [f64; 2] {
    let force_field = packer.force_field();
    let matches = |crystal: &&Crystal| {
        let wells = network.map(|network| network.wells(&crystal.backbone));
        let arrangement = arrange(
            &force_field,
            wells.as_deref().map(|wells| (wells, packer.network_weight)),
            &crystal.backbone,
        )
        .ok()?;
        let agrees = |(i, &(state, _)): (usize, &(usize, f32))| {
            let (built, chis) = (
                &arrangement.field.side_chains[i].rotamers[state].chi,
                &crystal.chis[i],
            );
            [1, 2].map(|count| {
                (chis.len() >= count)
                    .then(|| chi_agree(crystal.backbone.residues[i].amino_acid, built, chis, count))
            })
        };
        Some(
            arrangement
                .choices
                .iter()
                .enumerate()
                .map(agrees)
                .collect::<Vec<_>>(),
        )
    };
    let matches: Vec<[Option<bool>; 2]> =
        crystals.par_iter().filter_map(matches).flatten().collect();
    [0, 1].map(|k| {
        matches
            .iter()
            .filter(|agrees| agrees[k] == Some(true))
            .count() as f64
            / matches
                .iter()
                .filter(|agrees| agrees[k].is_some())
                .count()
                .max(1) as f64
    })
}
