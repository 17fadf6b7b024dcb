//! Ligands, metals and nucleic acids: fixed atoms that side chains avoid, or bind. Files say little
//! of their chemistry, so an atom's type follows from its element, and it has no charge.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec3;

use super::atom_type::{Kind, kind};
use super::contact::{CUTOFF, Contacts};
use super::fixed::{self, Fixed};
use super::points::Points;
use super::template::FIRST_MOVING;
use super::{SideChain, TERMS};
use crate::simd::{exp, load, store};
use crate::structure::{AminoAcid, Backbone, LigandAtom, Neighbours};
use crate::text::parameter_rows;

/// A crystal has about 700 heavy atoms within this radius, in ångströms.
pub(super) const CROWD_RADIUS: f32 = 14.0;
pub(super) const LARGEST_CROWD: usize = 1500;
/// Discrete rotamers seldom meet a bond's length, so its well is this wide, in ångströms.
const BOND_WIDTH: f32 = 0.6;
const COVALENT_DEPTH: f32 = 6.0;
/// Repulsion begins this far inside a bond's length; for an atom that cannot bond, at this distance.
const BOND_SLACK: f32 = 0.3;
const METAL_RADIUS: f32 = 2.8;
const STIFFNESS: f32 = 12.0;
/// A bonded side chain's atoms come closer than their radii allow to the atoms around the one
/// that it bonds to, as a histidine does to a haem's ring. Those within this reach count for little.
const CROWDED_REACH: f32 = 3.2;
const CROWDED_WEIGHT: f32 = 0.25;
/// The most atoms that one residue is tried against as bonding partners.
const MOST_CENTRES: usize = 12;

#[derive(Clone, Copy)]
struct Bond {
    length: f32,
    depth: f32,
}

struct Donor {
    amino_acid: AminoAcid,
    atom: &'static str,
    soft: Option<Bond>,
    hard: Option<Bond>,
    /// Its length, and the farthest that its partner is from CB.
    covalent: Option<(f32, f32)>,
}

static DONORS: LazyLock<Vec<Donor>> = LazyLock::new(|| {
    let donor = |row: Vec<&'static str>| {
        let pair = |k: usize| row[k].parse().ok().zip(row[k + 1].parse().ok());
        let bond = |k: usize| pair(k).map(|(length, depth)| Bond { length, depth });
        Donor {
            amino_acid: AminoAcid::standard(row[0]).expect("an amino acid"),
            atom: row[1],
            soft: bond(2),
            hard: bond(4),
            covalent: pair(6),
        }
    };
    parameter_rows(include_str!("../../data/ligand_bonds.tsv"))
        .map(donor)
        .collect()
});

pub(super) struct Ligands<'a> {
    atoms: &'a [LigandAtom],
    pub neighbours: Neighbours,
    /// For carbon, nitrogen, oxygen and anything larger. Nitrogen and oxygen both donate and accept.
    kinds: [Kind; 4],
}

/// The ligand atoms within one residue's reach.
#[derive(Default)]
pub(super) struct Pocket {
    /// Each with its type and its weight.
    obstacles: Vec<(Vec3, Kind, f32)>,
    /// Metals and covalent partners, each with the residue's atoms that bond to it.
    centres: Vec<(Vec3, Vec<(&'static str, Bond)>)>,
}

impl<'a> Ligands<'a> {
    pub fn new(atoms: &'a [LigandAtom]) -> Self {
        let points: Vec<Vec3> = atoms.iter().map(|atom| atom.position).collect();
        Self {
            atoms,
            neighbours: Neighbours::new(&points),
            kinds: ["Caro", "NhisD", "OH", "S"].map(kind),
        }
    }

    pub fn around(&self, backbone: &Backbone, i: usize, extent: f32) -> Pocket {
        let residue = &backbone.residues[i];
        let mut near = self
            .neighbours
            .around(residue.ca, extent.max(fixed::EXTENT) + CUTOFF);
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        let donors = || {
            DONORS
                .iter()
                .filter(|donor| donor.amino_acid == residue.amino_acid)
        };
        // Asparagine takes a sugar only two residues before a serine or a threonine.
        let is_hydroxyl =
            |r: &crate::structure::Residue| matches!(r.amino_acid, AminoAcid::Ser | AminoAcid::Thr);
        let mut is_free = residue.amino_acid != AminoAcid::Asn
            || backbone.residues.get(i + 2).is_some_and(is_hydroxyl);
        let mut is_bound = false;
        let (mut pocket, cb) = (Pocket::default(), residue.ideal_cb());
        for atom in near.iter().map(|hit| &self.atoms[hit.0 as usize]) {
            let symbol = atom.element.symbol().to_ascii_uppercase();
            let covalent = donors().find_map(|donor| {
                let (length, from_cb) = donor.covalent?;
                let is_bonded = is_free
                    && matches!(&*symbol, "C" | "P")
                    && atom.position.distance(cb) < from_cb;
                is_bonded.then_some((
                    donor.atom,
                    Bond {
                        length,
                        depth: COVALENT_DEPTH,
                    },
                ))
            });
            if let Some(bond) = covalent {
                (is_free, is_bound) = (false, true);
                pocket.centres.push((atom.position, vec![bond]));
            } else if atom.element.is_metal() {
                let bond = |donor: &Donor| match &*symbol {
                    "MG" => donor.hard.map(|bond| Bond {
                        length: bond.length - 0.3,
                        ..bond
                    }),
                    "LI" | "NA" | "K" | "RB" | "CS" | "CA" | "SR" | "BA" => donor.hard,
                    _ => donor.soft,
                };
                let bonds = donors()
                    .filter(|_| !is_bound)
                    .filter_map(|donor| Some((donor.atom, bond(donor)?)));
                pocket.centres.push((atom.position, bonds.collect()));
            } else {
                let kind = ["C", "N", "O"].iter().position(|known| *known == symbol);
                pocket
                    .obstacles
                    .push((atom.position, self.kinds[kind.unwrap_or(3)], 1.0));
            }
        }
        pocket.centres.truncate(MOST_CENTRES);
        for (position, _, weight) in &mut pocket.obstacles {
            let mut bonding = pocket.centres.iter().filter(|centre| !centre.1.is_empty());
            if bonding.any(|centre| centre.0.distance(*position) < CROWDED_REACH) {
                *weight = CROWDED_WEIGHT;
            }
        }
        pocket
    }
}

/// Adds the pocket's attraction, repulsion and solvation to `energies`: by term, then padded rotamer.
#[simd]
pub(super) fn add<S: Simd>(
    simd: S,
    pocket: &Pocket,
    chain: &SideChain,
    fixed: &Fixed,
    contacts: &Contacts,
    energies: &mut [f32],
) {
    let (zero, stride) = (S::f32s::splat(simd, 0.0), energies.len() / TERMS);
    let mut constant = [zero; 3];
    for slot in (0..fixed::H).filter(|&slot| fixed.has(slot)) {
        avoid(
            simd,
            pocket,
            contacts,
            Points::splat(simd, fixed.positions[slot]),
            fixed.kinds[slot],
            &mut constant,
        );
    }
    for vector in 0..chain.vectors() {
        let mut sums = constant;
        for (moving, atom) in chain.template.counted(false).iter().enumerate() {
            let points = chain.points(simd, vector, FIRST_MOVING + moving);
            avoid(simd, pocket, contacts, points, atom.kind, &mut sums);
            for (centre, bonds) in &pocket.centres {
                let distance = points.squared_distance(Points::splat(simd, *centre)).sqrt();
                let bond = bonds
                    .iter()
                    .find(|bond| bond.0 == atom.name)
                    .map(|bond| bond.1);
                if let Some(Bond { length, depth }) = bond {
                    let stretch = (distance - length) * BOND_WIDTH.recip();
                    sums[0] -= exp(simd, (stretch * stretch * -0.5).max(-30.0)) * depth;
                }
                // A donor's own neighbours are nearer the centre than a stranger could be.
                let nearest = bonds
                    .iter()
                    .map(|bond| bond.1.length + 0.5)
                    .fold(METAL_RADIUS, f32::min);
                let overlap =
                    (-distance + bond.map_or(nearest, |bond| bond.length - BOND_SLACK)).max(0.0);
                sums[1] += overlap * overlap * STIFFNESS;
            }
        }
        for (term, sum) in sums.iter().enumerate() {
            let at = term * stride + vector * S::f32s::LEN;
            store::<S>(load(simd, energies, at) + *sum, energies, at);
        }
    }
}

#[inline(always)]
fn avoid<S: Simd>(
    simd: S,
    pocket: &Pocket,
    contacts: &Contacts,
    points: Points<S>,
    kind: Kind,
    sums: &mut [S::f32s; 3],
) {
    for &(position, other, weight) in &pocket.obstacles {
        let squared = points.squared_distance(Points::splat(simd, position));
        if squared.simd_lt(CUTOFF * CUTOFF).any_true() {
            contacts
                .between(kind, other)
                .add(simd, squared, S::f32s::splat(simd, weight), sums);
        }
    }
}
