//! What no rotamer moves, and how one node or one edge of the field is made in it.

use fearless_simd::{Level, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::contact::{CUTOFF, Contacts};
use super::fixed::{self, Fixed};
use super::ligand::{self, Ligands};
use super::rotamer::rotamers;
use super::surroundings::{self, Surroundings};
use super::template::Template;
use super::{Settings, SideChain, TERMS, Term, disulfide, node, pair, side_chain};
use crate::mrf::{Edge, Node};
use crate::structure::{AminoAcid, Backbone, Neighbours};

/// A folded protein has at most about 20 CA atoms within this radius of one, in ångströms.
const CROWD_RADIUS: f32 = 8.0;
const LARGEST_CROWD: usize = 80;
/// Residues that one task takes on, where each is little work.
const CHUNK: usize = 512;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(
    "residue {residue} has {crowd} {what} atoms within {radius} Å, past the density limit of {limit}; no protein is packed so densely"
)]
pub struct TooDense {
    residue: String,
    what: &'static str,
    crowd: usize,
    radius: f32,
    limit: usize,
}

/// A backbone, ready for its side chains.
pub struct Scene<'a> {
    pub(super) backbone: &'a Backbone,
    pub(super) settings: &'a Settings,
    contacts: &'a Contacts,
    pub(super) level: Level,
    pub(super) fixed: Vec<Fixed>,
    /// How far each side chain can reach from its CA.
    pub(super) extents: Vec<f32>,
    /// Of the CA atoms.
    pub(super) neighbours: Neighbours,
    ligands: Option<Ligands<'a>>,
}

/// One residue before its edges are known.
pub(super) struct Draft {
    pub chain: SideChain,
    /// By term, then rotamer.
    energies: Vec<f32>,
    /// The backbone hydrogen bonds that it donates.
    pub bonds: Vec<(u32, f32)>,
    /// Residues that it may touch, and that leave the edge to it.
    pub partners: Vec<u32>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(
        backbone: &'a Backbone,
        settings: &'a Settings,
        contacts: &'a Contacts,
        level: Level,
    ) -> Result<Self, TooDense> {
        let centres: Vec<_> = backbone.residues.iter().map(|r| r.ca).collect();
        let residues = || (0..backbone.len()).into_par_iter().with_min_len(CHUNK);
        let thin = |atoms: &Neighbours, what, radius, limit| {
            let crowd = |i: usize| atoms.around(centres[i], radius).len();
            residues()
                .find_first(|&i| crowd(i) > limit)
                .map_or(Ok(()), |i| {
                    let residue = backbone.label(&backbone.residues[i]);
                    Err(TooDense {
                        residue,
                        what,
                        crowd: crowd(i),
                        radius,
                        limit,
                    })
                })
        };
        let neighbours = Neighbours::new(&centres);
        thin(&neighbours, "CA", CROWD_RADIUS, LARGEST_CROWD)?;
        let ligands = (settings.ligands && !backbone.ligands.is_empty())
            .then(|| Ligands::new(&backbone.ligands));
        if let Some(ligands) = &ligands {
            thin(
                &ligands.neighbours,
                "ligand",
                ligand::CROWD_RADIUS,
                ligand::LARGEST_CROWD,
            )?;
        }
        let extent = |r: &crate::structure::Residue| Template::of(r.amino_acid).extent;
        Ok(Self {
            backbone,
            settings,
            contacts,
            level,
            fixed: residues().map(|i| Fixed::new(backbone, i)).collect(),
            extents: backbone.residues.iter().map(extent).collect(),
            neighbours,
            ligands,
        })
    }

    fn is_charged(&self) -> bool {
        self.settings.weights.electrostatics.is_some()
    }

    /// The residues that [`draft`] must know of, with the squared distances of their CA atoms.
    pub(super) fn near(&self, i: usize) -> Vec<(u32, f32)> {
        let radius = 2.0 * self.extents[i].max(fixed::EXTENT) + CUTOFF;
        self.neighbours.around(self.backbone.residues[i].ca, radius)
    }
}

impl Draft {
    /// `bonds` are its halves of backbone hydrogen bonds.
    pub fn node<'b>(&self, level: Level, bonds: impl Iterator<Item = &'b (u32, f32)>) -> Node {
        let log_shares: Vec<f32> = self
            .chain
            .rotamers
            .iter()
            .map(|rotamer| rotamer.log_share)
            .collect();
        let mut constants = [0.0; TERMS];
        constants[Term::HydrogenBond as usize] = bonds.map(|bond| bond.1).sum();
        Node::new(
            crate::simd::lanes(level),
            TERMS,
            &log_shares,
            |term, state| self.energies[term * log_shares.len() + state] + constants[term],
        )
    }
}

/// Residue i's rotamers against the fixed atoms of the residues in `near`, pruned.
#[simd]
pub(super) fn draft<S: Simd>(
    simd: S,
    scene: &Scene<'_>,
    buffers: &mut (Surroundings, node::Scratch),
    i: usize,
    near: &[(u32, f32)],
) -> Draft {
    let Scene {
        backbone,
        settings,
        contacts,
        fixed,
        extents,
        ..
    } = scene;
    let (around, scratch) = buffers;
    let (residue, charged) = (&backbone.residues[i], scene.is_charged());
    around.gather(backbone, fixed, i, near, extents[i], S::f32s::LEN);
    let build = |rotamers| side_chain::build(simd, residue.amino_acid, fixed[i].stem(), rotamers);
    let mut chain = build(rotamers(backbone, i, settings));
    let mut all = node::energies(simd, &chain, around, fixed, contacts, charged, scratch);
    if let Some(ligands) = &scene.ligands {
        ligand::add(
            simd,
            &ligands.around(backbone, i, extents[i]),
            &chain,
            &fixed[i],
            contacts,
            &mut all,
        );
    }
    let rows = || all.chunks_exact(all.len() / TERMS);
    let mut totals = vec![0.0; chain.rotamers.len()];
    for (row, weight) in rows().zip(settings.weight_array()) {
        totals
            .iter_mut()
            .zip(row)
            .for_each(|(total, energy)| *total += weight * energy);
    }
    let limit =
        totals.iter().copied().fold(f32::INFINITY, f32::min) + settings.pruning_window as f32;
    let kept: Vec<usize> = (0..totals.len()).filter(|&k| totals[k] <= limit).collect();
    if kept.len() < totals.len() {
        chain = build(kept.iter().map(|&k| chain.rotamers[k]).collect());
    }

    let [attraction, repulsion, solvation, electrostatics] =
        surroundings::contacts(simd, &fixed[i], around, contacts, charged);
    let mut energies = Vec::with_capacity(TERMS * kept.len());
    for (row, constant) in rows().zip([attraction, repulsion, solvation, 0.0, electrostatics, 0.0])
    {
        energies.extend(kept.iter().map(|&k| row[k] + constant));
    }
    // The longer side chain finds the edge, so that short ones need not search far.
    let is_partner = |&&(j, squared): &&(u32, f32)| {
        let extent = extents[j as usize];
        (extent, j as usize) < (extents[i], i) && squared < (extent + extents[i] + CUTOFF).powi(2)
    };
    Draft {
        chain,
        energies,
        bonds: surroundings::hydrogen_bonds(simd, &fixed[i], around, fixed),
        partners: near.iter().filter(is_partner).map(|hit| hit.0).collect(),
    }
}

/// The edge between two nodes, each with its side chain, unless they can never touch.
#[simd]
pub(super) fn edge<S: Simd>(
    simd: S,
    scene: &Scene<'_>,
    ends: [(u32, &SideChain); 2],
    scratch: &mut pair::Scratch,
) -> Option<Edge> {
    let [own, other] = ends;
    if !own.1.bounds.is_near(&other.1.bounds, CUTOFF) {
        return None;
    }
    // The one with more rotamers fills the lanes better.
    let ((r, rows), (c, columns)) = match own.1.rotamers.len() < other.1.rotamers.len() {
        true => (own, other),
        false => (other, own),
    };
    let mut energies = match scene.is_charged() {
        true => pair::table::<S, true>(simd, rows, columns, scene.contacts, scratch),
        false => pair::table::<S, false>(simd, rows, columns, scene.contacts, scratch),
    };
    if energies.is_empty() {
        return None;
    }
    if (rows.amino_acid, columns.amino_acid) == (AminoAcid::Cys, AminoAcid::Cys) {
        disulfide::bridge(simd, rows, columns, scene.contacts, &mut energies);
    }
    Some(Edge {
        rows: r,
        columns: c,
        energies,
    })
}
