//! The atoms of a residue that no rotamer moves.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::atom_type::{
    ALPHA_C, AMIDE_N, CARBONYL_C, CARBONYL_O, Kind, METHYLENE_C, POLAR_H, PROLINE_N,
};
use super::points::Points;
use super::template::{Reach, Template};
use crate::structure::{AminoAcid, Backbone};

pub(super) const N: usize = 0;
pub(super) const CA: usize = 1;
pub(super) const C: usize = 2;
pub(super) const O: usize = 3;
pub(super) const CB: usize = 4;
pub(super) const H: usize = 5;
pub(super) const SLOTS: usize = 6;

pub(super) const REACHES: [Reach; SLOTS] = [
    Reach([0.0, 1.0, 2.0]),
    Reach([1.0, 0.0, 1.0]),
    Reach([2.0, 1.0, 0.0]),
    Reach([3.0, 2.0, 1.0]),
    Reach([2.0, 1.0, 2.0]),
    Reach([1.0, 2.0, 3.0]),
];
/// Further bonds to the far end of each atom's dipole: from N to H, and from C to O.
pub(super) const DIPOLES: [f32; SLOTS] = [1.0, 0.0, 1.0, 0.0, 0.0, 0.0];
/// The farthest that a fixed atom is from its CA, in ångströms.
pub(super) const EXTENT: f32 = 2.5;
/// Where an atom that a residue lacks is kept, out of everyone's reach.
const NOWHERE: Vec3 = Vec3::splat(1e8);

#[derive(Clone, Debug)]
pub(super) struct Fixed {
    pub positions: [Vec3; SLOTS],
    pub charges: [f32; SLOTS],
    pub kinds: [Kind; SLOTS],
}

impl Fixed {
    pub const ABSENT: Self = Self {
        positions: [NOWHERE; SLOTS],
        charges: [0.0; SLOTS],
        kinds: [
            AMIDE_N,
            ALPHA_C,
            CARBONYL_C,
            CARBONYL_O,
            METHYLENE_C,
            POLAR_H,
        ],
    };

    pub fn new(backbone: &Backbone, i: usize) -> Self {
        let r = &backbone.residues[i];
        // Without its H, an N takes the charge of both, so that a chain's end stays neutral.
        let mut fixed = Self {
            positions: [r.n, r.ca, r.c, r.o, NOWHERE, NOWHERE],
            charges: [-0.262, 0.262, 0.765, -0.765, 0.0, 0.0],
            ..Self::ABSENT
        };
        if let Some(cb) = &Template::of(r.amino_acid).cb {
            let [(sin_angle, cos_angle), (sin, cos)] = cb.turns;
            fixed.positions[CB] = r.ca
                + r.frame() * Vec3::new(-cos_angle, sin_angle * cos, sin_angle * sin) * cb.length;
            (fixed.charges[CB], fixed.kinds[CB]) = (cb.charge, cb.kind);
        }
        if r.amino_acid == AminoAcid::Pro {
            (fixed.kinds[N], fixed.charges[N], fixed.charges[CA]) = (PROLINE_N, -0.475, 0.180);
        } else if let Some(before) = backbone.previous(i) {
            let outward = (r.n - r.ca).normalize_or_zero() + (r.n - before.c).normalize_or_zero();
            fixed.positions[H] = r.n + outward.normalize_or_zero() * 1.01;
            (fixed.charges[N], fixed.charges[H]) = (-0.770, 0.508);
        }
        fixed
    }

    #[inline(always)]
    pub fn has(&self, slot: usize) -> bool {
        self.positions[slot].x != NOWHERE.x
    }

    /// The start of every side chain.
    pub fn stem(&self) -> [Vec3; 4] {
        [N, CA, C, CB].map(|slot| self.positions[slot])
    }

    #[inline(always)]
    pub fn donor<S: Simd>(&self, simd: S) -> [Points<S>; 2] {
        [
            Points::splat(simd, self.positions[N]),
            Points::splat(simd, self.positions[H]),
        ]
    }

    #[inline(always)]
    pub fn acceptor<S: Simd>(&self, simd: S) -> [Points<S>; 3] {
        [
            Points::splat(simd, self.positions[O]),
            Points::splat(simd, self.positions[C]),
            Points::splat(simd, self.positions[CA]),
        ]
    }
}
