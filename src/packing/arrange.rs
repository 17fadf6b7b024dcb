//! The most probable arrangement of a backbone's side chains.

use crate::energy::{Field, ForceField, Rotamer, Settings, SideChain, TooDense, chi_atoms};
use crate::mrf::{Messages, TOLERANCE};
use crate::structure::{AminoAcid, Backbone};

/// Side chains whose χ angles all lie this close count as one, in degrees.
const SAME_CHI: f32 = 40.0;

/// Which of the three staggered wells χ1 is in; proline has its two puckers instead.
pub(crate) fn well(amino_acid: AminoAcid, chi: f32) -> usize {
    let turn = chi.rem_euclid(std::f32::consts::TAU) / std::f32::consts::TAU;
    match amino_acid {
        AminoAcid::Pro => 2 * usize::from(turn > 0.5),
        _ => ((3.0 * turn) as usize).min(2),
    }
}

/// How a ranker packs side chains.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Packer {
    pub field: Settings,
    /// The weight of the network's log-odds for each well of χ1, if there is a network.
    pub network_weight: f64,
}

impl Packer {
    /// Side chains avoid ligands, whether or not the ranker's scores know of them.
    pub fn force_field(&self) -> ForceField {
        ForceField::new(
            Settings {
                ligands: true,
                ..self.field
            },
            crate::simd::level(),
        )
    }
}

/// For each state of each residue: how much likelier the network finds its χ1 well than the
/// rotamer library does, as a logarithm.
pub(crate) fn advice(field: &Field, backbone: &Backbone, wells: &[[f32; 3]]) -> Vec<Vec<f32>> {
    let each = |(i, chain): (usize, &SideChain)| {
        let well = |rotamer: &Rotamer| well(backbone.residues[i].amino_acid, rotamer.chi[0]);
        let mut priors = [0.0; 3];
        for rotamer in &chain.rotamers {
            priors[well(rotamer)] += (rotamer.log_share - rotamer.surprise).exp();
        }
        chain
            .rotamers
            .iter()
            .map(|rotamer| wells[i][well(rotamer)].clamp(-20.0, 0.0) - priors[well(rotamer)].ln())
            .collect()
    };
    field.side_chains.iter().enumerate().map(each).collect()
}

/// Whether the first `count` χ angles agree, with a symmetric end's half turn counting as none.
pub(crate) fn chi_agree(amino_acid: AminoAcid, a: &[f32], b: &[f32], count: usize) -> bool {
    use std::f32::consts::{PI, TAU};
    (0..count).all(|k| {
        let period = match (amino_acid, k) {
            (AminoAcid::Asp | AminoAcid::Phe | AminoAcid::Tyr, 1) | (AminoAcid::Glu, 2) => PI,
            _ => TAU,
        };
        let turns = (a[k] - b[k]) / period;
        (turns - turns.round()).abs() * period < SAME_CHI.to_radians()
    })
}

/// A field, and for each residue the chosen rotamer with its probability.
pub(crate) struct Arrangement {
    pub field: Field,
    pub choices: Vec<(usize, f32)>,
}

/// Settles χ1 by its marginal, then χ2 within it, and so on; then takes the arrangement of lowest
/// energy among the rotamers that are left, so that neighbours do not clash. `wells` are
/// the log probabilities of each residue's χ1 wells, and the weight to give them.
pub(crate) fn arrange(
    force_field: &ForceField,
    wells: Option<(&[[f32; 3]], f64)>,
    backbone: &Backbone,
) -> Result<Arrangement, TooDense> {
    let mut field = force_field.build(backbone)?;
    if let Some((wells, weight)) = wells {
        for (i, advice) in advice(&field, backbone, wells).iter().enumerate() {
            field.mrf.nodes[i].favour(|state| weight as f32 * advice[state]);
        }
    }
    let weights = force_field.settings.weight_array();
    let (potentials, mut messages) = (field.mrf.weighted(weights), Messages::default());
    potentials.sum_product(&mut messages, TOLERANCE);
    let marginals = potentials.beliefs(&messages).marginals;
    let mass = |i: usize, rotamers: &[Rotamer], around: &Rotamer, count: usize| -> f32 {
        let alike = |rotamer: &Rotamer| {
            chi_agree(
                backbone.residues[i].amino_acid,
                &rotamer.chi,
                &around.chi,
                count,
            )
        };
        rotamers
            .iter()
            .zip(&marginals[i])
            .filter(|(rotamer, _)| alike(rotamer))
            .map(|found| found.1)
            .sum()
    };
    let counts = AminoAcid::ALL.map(|amino_acid| chi_atoms(amino_acid).len());
    for (i, (node, chain)) in field
        .mrf
        .nodes
        .iter_mut()
        .zip(&field.side_chains)
        .enumerate()
    {
        let (amino_acid, rotamers) = (backbone.residues[i].amino_acid, &chain.rotamers);
        let likeliest = marginals[i].iter().copied().fold(0.0, f32::max);
        let mut open: Vec<usize> = (0..rotamers.len())
            .filter(|&k| marginals[i][k] >= 0.02 * likeliest)
            .collect();
        for count in 1..=counts[amino_acid as usize].min(2) {
            let masses = open.iter().map(|&k| {
                (
                    mass(i, rotamers, &rotamers[k], count) + 0.01 * marginals[i][k],
                    k,
                )
            });
            let best = masses
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map_or(0, |best| best.1);
            open.retain(|&k| chi_agree(amino_acid, &rotamers[k].chi, &rotamers[best].chi, count));
        }
        node.restrict(|k| open.contains(&k));
    }
    let states = field.mrf.weighted(weights).max_product(messages);
    let choice = |(i, state): (usize, usize)| {
        let rotamers = &field.side_chains[i].rotamers;
        (
            state,
            mass(
                i,
                rotamers,
                &rotamers[state],
                counts[backbone.residues[i].amino_acid as usize],
            )
            .min(1.0),
        )
    };
    let choices = states.iter().copied().enumerate().map(choice).collect();
    super::bridges::close(backbone, &mut field.side_chains, &states);
    Ok(Arrangement { field, choices })
}
