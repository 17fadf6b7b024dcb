//! The energy of each of a side chain's rotamers against the fixed atoms around it.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::atom_type::{AMIDE_N, CARBONYL_O, Kind};
use super::contact::{CUTOFF, Contacts, ELECTROSTATIC_CUTOFF, bonded_weight, coulomb};
use super::fixed::{DIPOLES, Fixed, H, O, SLOTS};
use super::hydrogen_bond::{self, Bond};
use super::points::{Points, point};
use super::surroundings::Surroundings;
use super::template::FIRST_MOVING;
use super::worklist::Worklist;
use super::{SideChain, TERMS, Term};
use crate::simd::{set_bits, store};

/// Buffers that are reused from residue to residue.
#[derive(Default)]
pub(super) struct Scratch {
    list: Worklist,
    /// For each fixed atom, its weight with the moving atom at hand.
    weights: Vec<f32>,
}

/// By term, then padded rotamer.
#[simd]
pub(super) fn energies<S: Simd>(
    simd: S,
    chain: &SideChain,
    around: &Surroundings,
    fixed: &[Fixed],
    table: &Contacts,
    charged: bool,
    scratch: &mut Scratch,
) -> Vec<f32> {
    let (zero, lanes) = (S::f32s::splat(simd, 0.0), S::f32s::LEN);
    let (stride, atoms) = (chain.vectors() * lanes, SLOTS * around.residues.len());
    let mut energies = vec![0.0; TERMS * stride];
    let Scratch { list, weights } = scratch;
    weights.resize(weights.len().max(atoms), 0.0);
    let position = |k: u32| {
        point(
            &around.values,
            4 * (k as usize & !(lanes - 1)) + k as usize % lanes,
            lanes,
        )
    };
    for vector in 0..chain.vectors() {
        let (mut sums, mut bonds, mut electrostatics) = ([zero; 3], zero, zero);
        for (moving, atom) in chain.template.atoms.iter().enumerate() {
            let (points, bounds) = (
                chain.points(simd, vector, FIRST_MOVING + moving),
                chain.bounds_of(vector, moving),
            );
            if !atom.is_hydrogen() {
                list.reset(atoms);
                for first in (0..around.residues.len()).step_by(lanes) {
                    for slot in 0..H {
                        let (weight, at) = (
                            bonded_weight(simd, Surroundings::bonds(simd, first, slot, atom.reach)),
                            Surroundings::atom::<S>(first, slot),
                        );
                        store::<S>(weight, weights, at);
                        list.push(
                            simd,
                            at,
                            around.points(simd, first, slot).near(bounds, CUTOFF)
                                & weight.simd_gt(0.0),
                        );
                    }
                }
                for &k in list.items() {
                    let squared = points.squared_distance(Points::splat(simd, position(k)));
                    table
                        .between(atom.kind, around.kinds[k as usize] as Kind)
                        .add(
                            simd,
                            squared,
                            S::f32s::splat(simd, weights[k as usize]),
                            &mut sums,
                        );
                }
            }
            if charged && atom.charge != 0.0 {
                list.reset(atoms);
                for first in (0..around.residues.len()).step_by(lanes) {
                    for (slot, dipole) in DIPOLES.iter().enumerate() {
                        let path = Surroundings::bonds(simd, first, slot, atom.reach)
                            + (atom.dipole + dipole);
                        let (weight, at) = (
                            bonded_weight(simd, path)
                                * around.charges(simd, first, slot)
                                * atom.charge,
                            Surroundings::atom::<S>(first, slot),
                        );
                        store::<S>(weight, weights, at);
                        list.push(
                            simd,
                            at,
                            around
                                .points(simd, first, slot)
                                .near(bounds, ELECTROSTATIC_CUTOFF)
                                & weight.simd_ne(0.0),
                        );
                    }
                }
                for &k in list.items() {
                    electrostatics = coulomb(
                        simd,
                        points.squared_distance(Points::splat(simd, position(k))),
                    )
                    .mul_add(weights[k as usize], electrostatics);
                }
            }
            if atom.is_hydrogen() || atom.base.is_some() {
                bonds += hydrogen_bonds(simd, chain, vector, moving, around, fixed);
            }
        }
        for (term, sum) in [&sums[0], &sums[1], &sums[2], &bonds, &electrostatics]
            .into_iter()
            .enumerate()
        {
            store::<S>(*sum, &mut energies, term * stride + vector * lanes);
        }
    }
    for (energy, rotamer) in energies[Term::Rotamer as usize * stride..]
        .iter_mut()
        .zip(&chain.rotamers)
    {
        *energy = rotamer.surprise;
    }
    energies
}

/// The bonds of one moving hydrogen, or acceptor, with the backbone.
#[inline(always)]
fn hydrogen_bonds<S: Simd>(
    simd: S,
    chain: &SideChain,
    vector: usize,
    moving: usize,
    around: &Surroundings,
    fixed: &[Fixed],
) -> S::f32s {
    let (atom, points) = (
        &chain.template.atoms[moving],
        chain.points(simd, vector, FIRST_MOVING + moving),
    );
    let slot = if atom.is_hydrogen() { O } else { H };
    let mut sum = S::f32s::splat(simd, 0.0);
    for first in (0..around.residues.len()).step_by(S::f32s::LEN) {
        let near = around
            .points(simd, first, slot)
            .near(chain.bounds_of(vector, moving), hydrogen_bond::CUTOFF);
        for lane in set_bits(
            (near & Surroundings::bonds(simd, first, slot, atom.reach).simd_gt(4.5)).to_bitmask(),
            S::f32s::LEN,
        ) {
            let partner = &fixed[around.residues[first + lane] as usize];
            if !points
                .squared_distance(Points::splat(simd, partner.positions[slot]))
                .simd_lt(hydrogen_bond::CUTOFF.powi(2))
                .any_true()
            {
                continue;
            }
            sum += match atom.base {
                Some([base, other]) => {
                    let acceptor = [
                        points,
                        chain.points(simd, vector, base),
                        chain.points(simd, vector, other),
                    ];
                    hydrogen_bond::energy(
                        simd,
                        Bond::between(AMIDE_N, atom.kind),
                        &partner.donor(simd),
                        &acceptor,
                    )
                }
                None => {
                    let donor = [chain.points(simd, vector, atom.parents[0]), points];
                    hydrogen_bond::energy(
                        simd,
                        Bond::between(chain.donor_kind(moving), CARBONYL_O),
                        &donor,
                        &partner.acceptor(simd),
                    )
                }
            };
        }
    }
    sum
}
