//! The most probable side chains of a backbone.

use super::annotate::with_one_model;
use super::network::Network;
use super::network::encoder::well;
use super::score::TOLERANCE;
use super::{Ranker, StructureFile, StructureFormat};
use crate::energy::{Field, ForceField, Rotamer, Settings, SideChain, TooDense, chi_atoms};
use crate::mrf::Messages;
use crate::structure::write::Annotated;
use crate::structure::{AminoAcid, Atom, Backbone, Model, Source};
use crate::{Error, Limits, Progress, Result};

/// Side chains whose χ angles all lie this close count as one, in degrees.
const SAME_CHI: f32 = 40.0;

#[derive(Clone, Debug, serde::Serialize, utoipa::ToSchema)]
pub struct Packing {
    /// Its B-factor column holds each side chain's probability, from 0 to 100.
    #[serde(flatten)]
    pub file: StructureFile,
    pub residues: Vec<PackedResidue>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, serde::Serialize, utoipa::ToSchema)]
pub struct PackedResidue {
    pub chain: String,
    pub number: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insertion_code: Option<String>,
    pub name: String,
    /// In degrees.
    pub chi: Vec<f32>,
    /// The posterior probability that every χ is within 40° of these.
    pub probability: f32,
}

/// How a ranker packs side chains.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Packer {
    pub field: Settings,
    /// The weight of the network's log-odds for each well of χ1, if there is a network.
    pub network_weight: f64,
}

/// For each state of each residue: how much likelier the network finds its χ1 well than the
/// rotamer library does, as a logarithm.
pub(super) fn advice(field: &Field, backbone: &Backbone, wells: &[[f32; 3]]) -> Vec<Vec<f32>> {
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
pub(super) fn chi_agree(amino_acid: AminoAcid, a: &[f32], b: &[f32], count: usize) -> bool {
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
pub(super) struct Arrangement {
    pub field: Field,
    pub choices: Vec<(usize, f32)>,
}

/// Settles χ1 by its marginal, then χ2 within it, and so on; then takes the arrangement of lowest
/// energy among the rotamers that are left, so that neighbours do not clash.
pub(super) fn arrange(
    force_field: &ForceField,
    adviser: Option<(&Network, f64)>,
    backbone: &Backbone,
) -> Result<Arrangement, TooDense> {
    let mut field = force_field.build(backbone)?;
    if let Some((network, weight)) = adviser {
        for (i, advice) in advice(&field, backbone, &network.wells(backbone))
            .iter()
            .enumerate()
        {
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
    let choices = states.into_iter().enumerate().map(choice).collect();
    Ok(Arrangement { field, choices })
}

pub fn pack(
    source: &Source,
    wanted: Option<&str>,
    ranker: &Ranker,
    format: Option<StructureFormat>,
    limits: &Limits,
    progress: &Progress,
) -> Result<Packing> {
    let packer = ranker.file().packing;
    let adviser = ranker
        .scoring()
        .network
        .as_ref()
        .map(|network| (network, packer.network_weight));
    let force_field = ForceField::new(packer.field, crate::simd::level());
    with_one_model(source, wanted, limits, progress, |model| {
        let backbone = &model.backbone;
        let arrangement = arrange(&force_field, adviser, backbone)
            .map_err(|error| Error::Input(format!("{}: {error}", model.path)))?;
        let counts = AminoAcid::ALL.map(|amino_acid| chi_atoms(amino_acid).len());
        let describe = |(i, &(state, probability)): (usize, &(usize, f32))| {
            let (residue, rotamer) = (
                &backbone.residues[i],
                &arrangement.field.side_chains[i].rotamers[state],
            );
            PackedResidue {
                chain: backbone.chains[residue.chain as usize].clone(),
                number: residue.number,
                insertion_code: residue.insertion_code(),
                name: residue.amino_acid.name().to_owned(),
                chi: rotamer.chi[..counts[residue.amino_acid as usize]]
                    .iter()
                    .map(|chi| (chi.to_degrees() + 180.0).rem_euclid(360.0) - 180.0)
                    .collect(),
                probability,
            }
        };
        let residues = arrangement
            .choices
            .iter()
            .enumerate()
            .map(describe)
            .collect();
        let file = StructureFile::new(&atoms(&model, &arrangement), &model, format)?;
        Ok(Packing {
            file,
            residues,
            notes: backbone.notes.clone(),
        })
    })
}

/// The protein's heavy atoms, under the input's chain names, residue names and numbers.
fn atoms<'a>(model: &Model<'a>, arrangement: &Arrangement) -> Vec<Annotated<'a>> {
    let mut atoms = Vec::with_capacity(9 * model.backbone.len());
    for (i, residue) in model.backbone.residues.iter().enumerate() {
        let (given, (state, probability)) =
            (model.atoms[residue.atom as usize], arrangement.choices[i]);
        // A modified residue is built as its parent, so it must be named so.
        let is_plain = AminoAcid::recognise(given.residue).is_some_and(|(_, modified)| !modified);
        let residue_name = if is_plain {
            given.residue
        } else {
            residue.amino_acid.name()
        };
        let main_chain = [
            ("N", residue.n),
            ("CA", residue.ca),
            ("C", residue.c),
            ("O", residue.o),
        ];
        for (name, point) in main_chain
            .into_iter()
            .chain(arrangement.field.side_chains[i].heavy_atoms(state))
        {
            let position = model.backbone.origin + point.as_dvec3();
            let atom = Atom {
                name,
                residue: residue_name,
                element: &name[..1],
                position,
                occupancy: 1.0,
                location: 0,
                hetero: false,
                ..given
            };
            atoms.push((atom, 100.0 * probability));
        }
    }
    atoms
}
