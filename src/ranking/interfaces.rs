//! A complex's interfaces, as a ranking reports them.

use serde::{Deserialize, Serialize};

use super::binding::{Binding, Bindings};
use super::placed::Placed;
use crate::energy::{Settings, Terms};
use crate::note::{Note, NoteKind};

/// A share below this is not listed, in kT.
const LEAST_SHARE: f32 = 0.01;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Interface {
    /// The two sides. A side of several chains has their names parted by commas.
    pub chains: [String; 2],
    /// Pairs of residues whose Cβ atoms (glycine's Cα) are within 8 Å.
    pub contacts: usize,
    /// Of binding, in kT: G of the complex less G with the sides apart.
    pub free_energy: f64,
    /// How the entropy and the expected, unweighted terms change on binding.
    pub entropy: f64,
    pub terms: Terms,
    /// The predicted DockQ, from rankers that have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<f64>,
    /// With `residues`: the shares of `free_energy`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub residues: Option<Vec<BindingShare>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct BindingShare {
    pub chain: String,
    pub number: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub insertion_code: Option<String>,
    pub name: String,
    /// In kT.
    pub free_energy: f32,
}

/// What a ranking says of one model's interfaces.
#[derive(Default)]
pub(super) struct Interfaces {
    pub pairs: Vec<Interface>,
    pub partners: Option<Interface>,
    pub notes: Vec<Note>,
    /// Each residue's share of the free energy of binding, over the interfaces that decide.
    pub shares: Vec<f32>,
    /// For each residue that touches another chain, the best predicted DockQ of its interfaces.
    pub qualities: Vec<Option<f32>>,
}

impl Interfaces {
    pub fn new(
        bindings: &Bindings,
        placed: &Placed,
        field: &Settings,
        with_residues: bool,
    ) -> Self {
        let (backbone, weights) = (&placed.backbone, field.weight_array());
        let chain_name = |i: usize| &backbone.chains[backbone.residues[i].chain as usize];
        let mut names = vec![None; placed.target_ends.len()];
        for i in 0..backbone.len() {
            names[placed.target_chain(i)].get_or_insert(chain_name(i).as_str());
        }
        let sides = |binding: &Binding| {
            let side = |chains: &Vec<u32>| {
                Vec::from_iter(chains.iter().filter_map(|&chain| names[chain as usize])).join(",")
            };
            binding.chains.each_ref().map(side)
        };
        let describe = |binding: &Binding| {
            let total = binding.total();
            let shares = binding
                .shares
                .iter()
                .map(|(&i, share)| (i as usize, share.free_energy(&weights)));
            let listed =
                shares
                    .filter(|share| share.1.abs() >= LEAST_SHARE)
                    .map(|(i, free_energy)| BindingShare {
                        chain: chain_name(i).clone(),
                        number: backbone.residues[i].number,
                        insertion_code: backbone.residues[i].insertion_code(),
                        name: backbone.residues[i].amino_acid.name().to_owned(),
                        free_energy,
                    });
            Interface {
                chains: sides(binding),
                contacts: binding.contacts().count(),
                free_energy: total.free_energy(&weights).into(),
                entropy: total.entropy.into(),
                terms: field.weights.with(total.terms.map(f64::from)),
                quality: binding.quality,
                residues: with_residues.then(|| listed.collect()),
            }
        };
        let mut shares = vec![0.0; backbone.len()];
        for (&i, share) in bindings
            .deciding()
            .iter()
            .flat_map(|binding| &binding.shares)
        {
            shares[i as usize] += share.free_energy(&weights);
        }
        let mut qualities = vec![None; backbone.len()];
        for (pair, quality) in bindings
            .pairs
            .iter()
            .filter_map(|pair| Some((pair, pair.quality?)))
        {
            for i in pair.contacts().flatten() {
                let best = qualities[i as usize].get_or_insert(0.0_f32);
                *best = best.max(quality as f32);
            }
        }

        let pieces = bindings.pieces();
        let present = || (0..names.len()).filter_map(|chain| Some((pieces[chain], names[chain]?)));
        let main = present().next().map(|first| first.0);
        let apart = match &bindings.partners {
            Some(partners) => {
                let sides = partners
                    .facing
                    .is_empty()
                    .then(|| sides(partners).join(" and "));
                Note::about(NoteKind::ChainsApart, "the partners do not touch", sides)
            }
            None => {
                let stray = present()
                    .filter(|chain| Some(chain.0) != main)
                    .map(|chain| chain.1.to_owned());
                Note::about(
                    NoteKind::ChainsApart,
                    "chains that do not touch the first or those bound to it",
                    stray,
                )
            }
        };
        let overlapping = bindings
            .pairs
            .iter()
            .filter(|pair| pair.overlaps())
            .map(|pair| sides(pair).join(" and "));
        let overlap = Note::about(NoteKind::ChainsOverlap, "chains that overlap", overlapping);
        Self {
            pairs: bindings.pairs.iter().map(describe).collect(),
            partners: bindings.partners.as_ref().map(describe),
            notes: apart.into_iter().chain(overlap).collect(),
            shares,
            qualities,
        }
    }
}
