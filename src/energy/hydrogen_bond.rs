//! Hydrogen bonds: a compact fit to the orientation-dependent term of O'Meara et al. (2015).

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::atom_type::{Kind, Shape, TYPES};
use super::points::Points;
use crate::simd::{acos, exp, sin_cos};
use crate::text::parameter_rows;

/// From hydrogen to acceptor, in ångströms.
pub(super) const CUTOFF: f32 = 3.2;

/// The constants of a donor type and an acceptor type.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bond {
    best_distance: f32,
    weight: f32,
    shape: Shape,
}

static BONDS: LazyLock<Vec<Vec<Option<Bond>>>> = LazyLock::new(|| {
    let rows: Vec<_> = parameter_rows(include_str!("../../data/hydrogen_bonds.tsv")).collect();
    let bond = |donor: Kind, acceptor: Kind| {
        let ((donor, strength), (acceptor, weight, shape)) =
            TYPES[donor].donor.zip(TYPES[acceptor].acceptor)?;
        let best_distance = rows.iter().find(|row| row[..2] == [donor, acceptor])?[2]
            .parse()
            .ok()?;
        Some(Bond {
            best_distance,
            weight: strength * weight,
            shape,
        })
    };
    (0..TYPES.len())
        .map(|donor| {
            (0..TYPES.len())
                .map(|acceptor| bond(donor, acceptor))
                .collect()
        })
        .collect()
});

impl Bond {
    /// The types are those of the two heavy atoms.
    pub fn between(donor: Kind, acceptor: Kind) -> Self {
        BONDS[donor][acceptor].expect("a class pair in hydrogen_bonds.tsv")
    }
}

#[inline(always)]
fn well<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    -exp(simd, (-x * x).max(-30.0)) + 1.0
}

/// `donor` is the heavy atom and its hydrogen; `acceptor` is the atom and the two that orient it.
#[simd]
pub(super) fn energy<S: Simd>(
    simd: S,
    bond: Bond,
    donor: &[Points<S>; 2],
    acceptor: &[Points<S>; 3],
) -> S::f32s {
    let constant = |value: f32| S::f32s::splat(simd, value);
    let ([heavy, hydrogen], [atom, base, other]) = (*donor, *acceptor);
    let distance = hydrogen.squared_distance(atom).sqrt();
    let outward = hydrogen.minus(atom).unit();
    let stretch = distance - bond.best_distance;
    let by_distance = stretch.simd_lt(0.0).select(
        stretch * stretch * 3.0,
        well(simd, stretch * (1.0 / 0.9)) * 1.9,
    ) - 0.5;
    let by_donor = (-heavy.minus(hydrogen).unit().dot(outward) + 1.0).mul_add(1.8, -0.5);
    let by_acceptor = match bond.shape {
        Shape::Ring => {
            let inward = base
                .along(other.minus(base), constant(0.5))
                .minus(atom)
                .unit();
            (inward.dot(outward) + 1.0).mul_add(1.2, -0.5)
        }
        Shape::Hydroxyl => {
            let mut worst = constant(0.0);
            for neighbour in [base, other] {
                let angle = acos(simd, neighbour.minus(atom).unit().dot(outward));
                worst = worst.max(well(
                    simd,
                    (angle - 115_f32.to_radians()) * 36_f32.to_radians().recip(),
                ));
            }
            worst * 0.75
        }
        Shape::Sp2 => {
            let axis = base.minus(atom).unit();
            let cosine = axis.dot(outward);
            let height = other.minus(base).cross(axis).unit().dot(outward);
            let out_of_plane = (height * height / (-cosine * cosine + 1.0).max(1e-6)).min(1.0);
            let turn = ((-acos(simd, cosine) + 120_f32.to_radians()) * (1.0 / 0.357))
                .max(0.0)
                .min(std::f32::consts::PI);
            let rise = -sin_cos(simd, turn).1;
            let wide = (cosine * (cosine * cosine).mul_add(-4.0, 3.0)).mul_add(0.375, -0.125);
            let planar = cosine.simd_lt(-0.5).select(wide, rise.mul_add(0.8, 0.3));
            (rise.mul_add(0.425, 0.675) - planar).mul_add(out_of_plane, planar)
        }
    };
    let sum = ((by_distance + by_donor + by_acceptor) * bond.weight).min(0.1);
    let rounded = sum
        .simd_lt(-0.1)
        .select(sum, (sum - 0.1) * (sum - 0.1) * -2.5);
    distance.simd_lt(CUTOFF).select(rounded, constant(0.0))
}
