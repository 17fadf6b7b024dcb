//! Building a backbone's field: a node for each residue, an edge for each pair that can touch.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::contact::{CUTOFF, Contacts};
use super::fixed::{self, Fixed};
use super::rotamer::rotamers;
use super::surroundings::{self, Surroundings};
use super::template::Template;
use super::{SideChain, TERMS, Term, Terms, disulfide, node, pair, side_chain};
use crate::mrf::{Edge, Mrf, Node};
use crate::structure::{AminoAcid, Backbone, Neighbours};

/// A folded protein has at most about 20 CA atoms within this radius of one, in ångströms.
const CROWD_RADIUS: f32 = 8.0;
const LARGEST_CROWD: usize = 80;
/// Residues that one task takes on.
const CHUNK: usize = 32;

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

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "residue {residue} has {crowd} CA atoms within {CROWD_RADIUS} Å, past the density limit of {LARGEST_CROWD}; no protein is packed so densely"
)]
pub struct TooDense {
    residue: String,
    crowd: usize,
}

/// [`Settings`] with the tables that follow from them.
#[derive(Debug)]
pub struct ForceField {
    pub settings: Settings,
    contacts: Contacts,
    level: Level,
}

/// A backbone's side-chain problem. Backbone energies are part of their residues' nodes.
#[derive(Clone, Debug)]
pub struct Field {
    pub mrf: Mrf<TERMS>,
    pub side_chains: Vec<SideChain>,
    /// Each residue's half of the backbone's hydrogen bonds over more than four residues.
    pub long_range_bonds: Vec<f32>,
}

/// One residue before its edges are known.
struct Draft {
    chain: SideChain,
    /// By term, then rotamer.
    energies: Vec<f32>,
    bonds: Vec<(u32, f32)>,
    /// Residues that it may touch, and that leave the edge to it.
    partners: Vec<u32>,
}

/// What all of a backbone's drafts share.
struct Scene<'a> {
    force_field: &'a ForceField,
    backbone: &'a Backbone,
    fixed: Vec<Fixed>,
    extents: Vec<f32>,
    neighbours: Neighbours,
}

impl ForceField {
    pub fn new(settings: Settings, level: Level) -> Self {
        Self {
            settings,
            contacts: Contacts::new(settings.softness),
            level,
        }
    }

    fn is_charged(&self) -> bool {
        self.settings.weights.electrostatics.is_some()
    }

    pub fn build(&self, backbone: &Backbone) -> Result<Field, TooDense> {
        let centres: Vec<_> = backbone.residues.iter().map(|r| r.ca).collect();
        let residues = || (0..backbone.len()).into_par_iter().with_min_len(CHUNK);
        let scene = Scene {
            force_field: self,
            backbone,
            fixed: residues()
                .with_min_len(16 * CHUNK)
                .map(|i| Fixed::new(backbone, i))
                .collect(),
            extents: backbone
                .residues
                .iter()
                .map(|r| Template::of(r.amino_acid).extent)
                .collect(),
            neighbours: Neighbours::new(&centres),
        };
        let crowd = |i: usize| scene.neighbours.around(centres[i], CROWD_RADIUS).len();
        if let Some(i) = residues()
            .with_min_len(16 * CHUNK)
            .find_first(|&i| crowd(i) > LARGEST_CROWD)
        {
            return Err(TooDense {
                residue: backbone.label(&backbone.residues[i]),
                crowd: crowd(i),
            });
        }
        let drafts: Vec<Draft> = residues()
            .map_init(Default::default, |(around, scratch), i| dispatch!(self.level, simd => draft(simd, &scene, around, scratch, i)))
            .collect();
        let edges = residues()
            .map_init(
                Default::default,
                |scratch, i| dispatch!(self.level, simd => edges(simd, self, &drafts, scratch, i)),
            )
            .flatten_iter()
            .collect();
        let (mut bonds, mut long_range_bonds) = (vec![0.0; drafts.len()], vec![0.0; drafts.len()]);
        for (i, draft) in drafts.iter().enumerate() {
            for &(j, energy) in &draft.bonds {
                for end in [i, j as usize] {
                    bonds[end] += 0.5 * energy;
                    long_range_bonds[end] += if i.abs_diff(j as usize) > 4 {
                        0.5 * energy
                    } else {
                        0.0
                    };
                }
            }
        }
        let lanes = crate::simd::lanes(self.level);
        let node = |(draft, bonds): (Draft, f32)| {
            let log_shares: Vec<f32> = draft
                .chain
                .rotamers
                .iter()
                .map(|rotamer| rotamer.log_share)
                .collect();
            let constant = |term| {
                if term == Term::HydrogenBond as usize {
                    bonds
                } else {
                    0.0
                }
            };
            let node = Node::new(lanes, TERMS, &log_shares, |term, state| {
                draft.energies[term * log_shares.len() + state] + constant(term)
            });
            (node, draft.chain)
        };
        let (nodes, side_chains) = drafts
            .into_par_iter()
            .zip(bonds)
            .with_min_len(16 * CHUNK)
            .map(node)
            .unzip();
        Ok(Field {
            mrf: Mrf {
                level: self.level,
                nodes,
                edges,
            },
            side_chains,
            long_range_bonds,
        })
    }
}

#[simd]
fn draft<S: Simd>(
    simd: S,
    scene: &Scene<'_>,
    around: &mut Surroundings,
    scratch: &mut node::Scratch,
    i: usize,
) -> Draft {
    let Scene {
        force_field,
        backbone,
        fixed,
        extents,
        ..
    } = scene;
    let (residue, settings, charged) = (
        &backbone.residues[i],
        &force_field.settings,
        force_field.is_charged(),
    );
    let near = scene
        .neighbours
        .around(residue.ca, 2.0 * extents[i].max(fixed::EXTENT) + CUTOFF);
    around.gather(backbone, fixed, i, &near, extents[i], S::f32s::LEN);

    let mut chain = side_chain::build(
        simd,
        residue.amino_acid,
        fixed[i].stem(),
        rotamers(backbone, i, settings),
    );
    let all = node::energies(
        simd,
        &chain,
        around,
        fixed,
        &force_field.contacts,
        charged,
        scratch,
    );
    let mut totals = vec![0.0; chain.rotamers.len()];
    for (row, weight) in all
        .chunks_exact(all.len() / TERMS)
        .zip(settings.weight_array())
    {
        totals
            .iter_mut()
            .zip(row)
            .for_each(|(total, energy)| *total += weight * energy);
    }
    let limit =
        totals.iter().copied().fold(f32::INFINITY, f32::min) + settings.pruning_window as f32;
    let kept: Vec<usize> = (0..totals.len()).filter(|&k| totals[k] <= limit).collect();
    if kept.len() < totals.len() {
        chain = side_chain::build(
            simd,
            residue.amino_acid,
            chain.stem,
            kept.iter().map(|&k| chain.rotamers[k]).collect(),
        );
    }

    let [attraction, repulsion, solvation, electrostatics] =
        surroundings::contacts(simd, &fixed[i], around, &force_field.contacts, charged);
    let mut energies = Vec::with_capacity(TERMS * kept.len());
    for (row, constant) in all.chunks_exact(all.len() / TERMS).zip([
        attraction,
        repulsion,
        solvation,
        0.0,
        electrostatics,
        0.0,
    ]) {
        energies.extend(kept.iter().map(|&k| row[k] + constant));
    }
    // The longer side chain finds the edge, so that short ones need not search far.
    let is_partner = |&&(j, squared): &&(u32, f32)| {
        let extent = extents[j as usize];
        (extent, j as usize) < (extents[i], i) && squared < (extent + extents[i] + CUTOFF).powi(2)
    };
    let partners = near.iter().filter(is_partner).map(|hit| hit.0).collect();
    Draft {
        chain,
        energies,
        bonds: surroundings::hydrogen_bonds(simd, &fixed[i], around, fixed),
        partners,
    }
}

#[simd]
fn edges<S: Simd>(
    simd: S,
    force_field: &ForceField,
    drafts: &[Draft],
    scratch: &mut pair::Scratch,
    i: usize,
) -> Vec<Edge> {
    let mut edges = Vec::new();
    for &j in &drafts[i].partners {
        let (own, other) = (&drafts[i].chain, &drafts[j as usize].chain);
        if !own.bounds.is_near(&other.bounds, CUTOFF) {
            continue;
        }
        // The one with more rotamers fills the lanes better.
        let ((r, rows), (c, columns)) = match own.rotamers.len() < other.rotamers.len() {
            true => ((i as u32, own), (j, other)),
            false => ((j, other), (i as u32, own)),
        };
        let mut energies = match force_field.is_charged() {
            true => pair::table::<S, true>(simd, rows, columns, &force_field.contacts, scratch),
            false => pair::table::<S, false>(simd, rows, columns, &force_field.contacts, scratch),
        };
        if energies.is_empty() {
            continue;
        }
        if (rows.amino_acid, columns.amino_acid) == (AminoAcid::Cys, AminoAcid::Cys) {
            disulfide::bridge(simd, rows, columns, &force_field.contacts, &mut energies);
        }
        edges.push(Edge {
            rows: r,
            columns: c,
            energies,
        });
    }
    edges
}
