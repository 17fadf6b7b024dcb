//! The fixed atoms around one residue, a neighbouring residue to a lane, and their energy with
//! that residue's own fixed atoms.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::atom_type::{AMIDE_N, CARBONYL_O, Kind};
use super::contact::{CUTOFF, Contacts, bonded_weight, coulomb};
use super::fixed::{CB, DIPOLES, EXTENT, Fixed, H, O, REACHES, SLOTS};
use super::hydrogen_bond::{self, Bond};
use super::points::Points;
use super::template::Reach;
use crate::simd::{load, set_bits};
use crate::structure::{Backbone, Link};

/// The first lanes always hold the residues from two before to two after, if they are bonded.
const BONDED: usize = 5;
/// More bonds than matter.
const UNBONDED: f32 = 99.0;

/// For each slot, the bonds from that atom of each of the first residues to the central one's N, CA and C.
static PATHS: [[[f32; 32]; 3]; SLOTS] = {
    let mut paths = [[[UNBONDED; 32]; 3]; SLOTS];
    let mut slot = 0;
    while slot < SLOTS {
        let [n, ca, c] = REACHES[slot].0;
        let [to_n, to_ca, to_c] = &mut paths[slot];
        (
            to_n[0], to_n[1], to_n[2], to_ca[2], to_c[2], to_c[3], to_c[4],
        ) = (c + 4.0, c + 1.0, n, ca, c, n + 1.0, n + 4.0);
        slot += 1;
    }
    // A side chain reaches its own CB before CA.
    paths[CB][1][2] = -1.0;
    paths
};

/// Its buffers are reused from residue to residue.
#[derive(Default)]
pub(super) struct Surroundings {
    /// By vector of residues, then slot: x, y, z and charge, a vector each.
    pub values: Vec<f32>,
    /// By vector of residues, then slot, then lane.
    pub kinds: Vec<u32>,
    /// Padded to whole vectors with residues that are nowhere.
    pub residues: Vec<u32>,
    /// How many of the residues can touch the central one's fixed atoms.
    close: usize,
}

impl Surroundings {
    /// `near` lists residues with the squared distance of their CA from that of residue `i`,
    /// whose side chain reaches as far as `extent`.
    #[inline(always)]
    pub fn gather(
        &mut self,
        backbone: &Backbone,
        fixed: &[Fixed],
        i: usize,
        near: &[(u32, f32)],
        extent: f32,
        lanes: usize,
    ) {
        let bonded = |j: usize| backbone.residues[j].link == Link::Bonded;
        let chain = i - (1..=i.min(2)).take_while(|back| bonded(i - back)).count()
            ..=i + (0..2).take_while(|ahead| bonded(i + ahead)).count();
        self.residues.clear();
        self.residues.extend((0..BONDED).map(|k| {
            Some((i + k).wrapping_sub(2))
                .filter(|j| chain.contains(j))
                .map_or(u32::MAX, |j| j as u32)
        }));
        self.residues.resize(BONDED + near.len() + lanes, u32::MAX);
        let (touching, reachable) = (
            (2.0 * EXTENT + CUTOFF).powi(2),
            (extent + EXTENT + CUTOFF).powi(2),
        );
        let mut count = BONDED;
        for (from, to) in [(-1.0, touching), (touching, reachable)] {
            self.close = count;
            for &(j, squared) in near {
                self.residues[count] = j;
                count += usize::from(
                    (squared >= from)
                        & (squared < to)
                        & ((j as usize).wrapping_sub(*chain.start()) > chain.end() - chain.start()),
                );
            }
        }
        self.residues[count] = u32::MAX;
        self.residues.truncate(count.next_multiple_of(lanes));
        self.values
            .resize(self.values.len().max(4 * SLOTS * self.residues.len()), 0.0);
        self.kinds.resize(self.values.len() / 4, 0);
        let blocks = self
            .values
            .chunks_exact_mut(4 * SLOTS * lanes)
            .zip(self.kinds.chunks_exact_mut(SLOTS * lanes));
        for ((values, kinds), residues) in blocks.zip(self.residues.chunks_exact(lanes)) {
            for (lane, &j) in residues.iter().enumerate() {
                let residue = fixed.get(j as usize).unwrap_or(&Fixed::ABSENT);
                for slot in 0..SLOTS {
                    let at = 4 * slot * lanes + lane;
                    (values[at], values[at + lanes], values[at + 2 * lanes]) =
                        residue.positions[slot].into();
                    values[at + 3 * lanes] = residue.charges[slot];
                    kinds[slot * lanes + lane] = residue.kinds[slot] as u32;
                }
            }
        }
    }

    /// The number of one slot's atom in the residue at `first`, which starts a vector.
    #[inline(always)]
    pub fn atom<S: Simd>(first: usize, slot: usize) -> usize {
        first * SLOTS + slot * S::f32s::LEN
    }

    #[inline(always)]
    pub fn points<S: Simd>(&self, simd: S, first: usize, slot: usize) -> Points<S> {
        Points::load(simd, &self.values, 4 * Self::atom::<S>(first, slot))
    }

    #[inline(always)]
    pub fn charges<S: Simd>(&self, simd: S, first: usize, slot: usize) -> S::f32s {
        load(
            simd,
            &self.values,
            4 * Self::atom::<S>(first, slot) + 3 * S::f32s::LEN,
        )
    }

    /// The bonds from those atoms to an atom of the central residue.
    #[inline(always)]
    pub fn bonds<S: Simd>(simd: S, first: usize, slot: usize, Reach(own): Reach) -> S::f32s {
        let ([n, ca, c], at) = (&PATHS[slot], first.min(16));
        (load(simd, n, at) + own[0])
            .min(load(simd, ca, at) + own[1])
            .min(load(simd, c, at) + own[2])
    }
}

/// Half of the attraction, repulsion, solvation and electrostatics between a residue's fixed
/// atoms and all others.
#[simd]
pub(super) fn contacts<S: Simd>(
    simd: S,
    own: &Fixed,
    around: &Surroundings,
    table: &Contacts,
    charged: bool,
) -> [f32; 4] {
    let (zero, lanes) = (S::f32s::splat(simd, 0.0), S::f32s::LEN);
    let (mut sums, mut electrostatics) = ([zero; 3], zero);
    let slots = if charged { SLOTS } else { H };
    for first in (0..around.close).step_by(lanes) {
        for (slot, dipole) in DIPOLES[..slots].iter().enumerate() {
            let points = around.points(simd, first, slot);
            let kinds = S::u32s::from_slice(
                simd,
                &around.kinds[Surroundings::atom::<S>(first, slot)..][..lanes],
            );
            // N and CB come in several types; each takes a pass, with the other lanes at no weight.
            let mut left = (1_u64 << lanes) - 1;
            while left != 0 {
                let kind = kinds[left.trailing_zeros() as usize];
                let alike = kinds.simd_eq(kind);
                left &= !alike.to_bitmask();
                for mine in (0..slots).filter(|&mine| own.has(mine)) {
                    let bonds = alike.select(
                        Surroundings::bonds(simd, first, slot, REACHES[mine]),
                        S::f32s::splat(simd, -9.0),
                    );
                    let squared = points.squared_distance(Points::splat(simd, own.positions[mine]));
                    if slot != H && mine != H {
                        table.between(own.kinds[mine], kind as Kind).add(
                            simd,
                            squared,
                            bonded_weight(simd, bonds),
                            &mut sums,
                        );
                    }
                    if charged {
                        let weight = bonded_weight(simd, bonds + (dipole + DIPOLES[mine]))
                            * own.charges[mine];
                        electrostatics +=
                            coulomb(simd, squared) * around.charges(simd, first, slot) * weight;
                    }
                }
            }
        }
    }
    [
        sums[0].reduce_sum(),
        sums[1].reduce_sum(),
        sums[2].reduce_sum(),
        electrostatics.reduce_sum(),
    ]
    .map(|sum| 0.5 * sum)
}

/// The residues whose O accepts a hydrogen bond from this one's H, with each bond's energy.
#[simd]
pub(super) fn hydrogen_bonds<S: Simd>(
    simd: S,
    own: &Fixed,
    around: &Surroundings,
    fixed: &[Fixed],
) -> Vec<(u32, f32)> {
    let (mut found, donor) = (Vec::new(), own.donor(simd));
    for first in (0..around.close)
        .step_by(S::f32s::LEN)
        .filter(|_| own.has(H))
    {
        let near = around
            .points(simd, first, O)
            .squared_distance(donor[1])
            .simd_lt(hydrogen_bond::CUTOFF.powi(2));
        let unbonded = Surroundings::bonds(simd, first, O, REACHES[H]).simd_gt(4.5);
        for j in set_bits((near & unbonded).to_bitmask(), S::f32s::LEN)
            .map(|lane| around.residues[first + lane])
        {
            found.push((
                j,
                hydrogen_bond::energy(
                    simd,
                    Bond::between(AMIDE_N, CARBONYL_O),
                    &donor,
                    &fixed[j as usize].acceptor(simd),
                )[0],
            ));
        }
    }
    found
}
