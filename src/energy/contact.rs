//! The terms that depend on one distance: Lennard-Jones, split into attraction and soft
//! repulsion; solvation (Lazaridis & Karplus 1999); and screened electrostatics.

use fearless_simd::prelude::*;
use nalgebra::{Matrix4, Vector4};

use super::atom_type::{AtomType, Kind, Shape, TYPES};
use crate::simd::polynomial;

/// Attraction and solvation fade to nothing between these distances, in ångströms.
const FADE_START: f64 = 4.5;
pub(super) const CUTOFF: f32 = 6.0;
pub(super) const ELECTROSTATIC_CUTOFF: f32 = 5.5;
const SOLVATION_LENGTH: f64 = 3.5;

/// The constants of two heavy atom types.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    sigma_squared: f32,
    depth: f32,
    /// Repulsion is linear inside this distance, where (σ/d)² is `softest`.
    soft_start: f32,
    softest: f32,
    soft_slope: f32,
    /// Solvation as a cubic in 1/d², constant beyond `innermost`.
    solvation: [f32; 4],
    innermost: f32,
    /// The slopes at which attraction and solvation enter the fade, per its width.
    fade_slopes: [f32; 2],
}

/// A [`Contact`] for each pair of types.
#[derive(Debug)]
pub(super) struct Contacts {
    table: Vec<Contact>,
    kinds: usize,
}

impl Contacts {
    /// Repulsion turns linear at `softness` × σ.
    pub fn new(softness: f64) -> Self {
        // Interpolating at Chebyshev's points spares the kernel two exponentials for each pair.
        let (low, high) = (FADE_START.powi(-2), 2.3_f64.powi(-2));
        let knots = Vector4::new(0.0, 0.25, 0.68, 0.97).map(|t| low + t * (high - low));
        let inverse = Matrix4::from_fn(|r, c| knots[r].powi(c as i32))
            .try_inverse()
            .expect("distinct knots");
        let cubics: Vec<_> = TYPES
            .iter()
            .map(|kind| inverse * knots.map(|x| exclusion(kind, x.sqrt().recip())))
            .collect();
        let slopes: Vec<_> = TYPES
            .iter()
            .map(|kind| {
                (exclusion(kind, FADE_START + 1e-4) - exclusion(kind, FADE_START - 1e-4)) / 2e-4
            })
            .collect();
        let pairs = (0..TYPES.len()).flat_map(|i| (0..TYPES.len()).map(move |j| (i, j)));
        let table = pairs.map(|(i, j)| {
            let (a, b) = (&TYPES[i], &TYPES[j]);
            let (sigma, depth) = (sigma(a, b), (a.depth * b.depth).sqrt());
            let slope = |ratio: f64| 12.0 * depth * (ratio.powi(7) - ratio.powi(13)) / sigma;
            let is_carbon = |kind: &AtomType| ["CH1", "CH2", "CH3", "Caro"].contains(&kind.name);
            let innermost = if is_carbon(a) && is_carbon(b) {
                4.2
            } else {
                0.89 * sigma
            };
            let width = f64::from(CUTOFF) - FADE_START;
            Contact {
                sigma_squared: (sigma * sigma) as f32,
                depth: depth as f32,
                soft_start: (softness * sigma) as f32,
                softest: softness.powi(-2) as f32,
                soft_slope: -slope(softness.recip()) as f32,
                solvation: (cubics[i] * b.volume + cubics[j] * a.volume).cast().into(),
                innermost: innermost.powi(-2) as f32,
                fade_slopes: [
                    slope(sigma / FADE_START),
                    slopes[i] * b.volume + slopes[j] * a.volume,
                ]
                .map(|slope| (slope * width) as f32),
            }
        });
        Self {
            table: table.collect(),
            kinds: TYPES.len(),
        }
    }

    #[inline(always)]
    pub fn index(&self, a: Kind, b: Kind) -> u32 {
        (a * self.kinds + b) as u32
    }

    #[inline(always)]
    pub fn at(&self, index: u32) -> &Contact {
        &self.table[index as usize]
    }

    #[inline(always)]
    pub fn between(&self, a: Kind, b: Kind) -> &Contact {
        self.at(self.index(a, b))
    }
}

/// The solvation energy that an atom loses per unit of volume at `distance`.
fn exclusion(kind: &AtomType, distance: f64) -> f64 {
    let gaussian = (-((distance - kind.radius) / SOLVATION_LENGTH).powi(2)).exp();
    -kind.free_energy * gaussian
        / (2.0 * std::f64::consts::PI.powf(1.5) * SOLVATION_LENGTH * distance * distance)
}

/// The distance of the minimum; atoms that can hydrogen-bond come closer than their radii.
fn sigma(a: &AtomType, b: &AtomType) -> f64 {
    let bonds = |donor: &AtomType, acceptor: &AtomType| {
        donor.donor.is_some() && acceptor.acceptor.is_some()
    };
    let is_hydroxyl = |kind: &AtomType| matches!(kind.acceptor, Some((_, _, Shape::Hydroxyl)));
    match bonds(a, b) || bonds(b, a) {
        true if is_hydroxyl(a) || is_hydroxyl(b) => 2.6,
        true => 3.0,
        false => a.radius + b.radius,
    }
}

impl Contact {
    /// Adds attraction, repulsion and solvation at a squared distance, times `weight`, to `sums`.
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        simd: S,
        squared: S::f32s,
        weight: S::f32s,
        sums: &mut [S::f32s; 3],
    ) {
        const START: f32 = FADE_START as f32;
        let distance = squared.sqrt();
        let inverse = squared.recip().max(1.0 / (START * START));
        // The two Hermite cubics that carry a value and a slope down to zero.
        let t = distance
            .mul_add(1.0 / (CUTOFF - START), -START / (CUTOFF - START))
            .max(0.0)
            .min(1.0);
        let left = (t - 1.0) * (t - 1.0) * weight;
        let by_slope = left * t;
        let by_value = by_slope.mul_add(2.0, left);
        let ratio = (inverse * self.sigma_squared).min(self.softest);
        let sixth = ratio * ratio * ratio;
        let outer = sixth.min(1.0);
        let inner = sixth - outer;
        let attraction = outer * (outer - 2.0) * self.depth;
        let repulsion = (inner * self.depth).mul_add(
            inner,
            (-distance + self.soft_start).max(0.0) * self.soft_slope,
        );
        let solvation = polynomial(simd, inverse.min(self.innermost), &self.solvation);
        sums[0] = attraction.mul_add(by_value, by_slope.mul_add(self.fade_slopes[0], sums[0]));
        sums[1] = repulsion.mul_add(weight, sums[1]);
        sums[2] = solvation.mul_add(by_value, by_slope.mul_add(self.fade_slopes[1], sums[2]));
    }
}

/// The energy of two unit charges under Rosetta's distance-dependent dielectric, which a cubic
/// in 1/d² follows to 2% of its peak.
#[inline(always)]
pub(super) fn coulomb<S: Simd>(simd: S, squared: S::f32s) -> S::f32s {
    let inverse = squared.recip().min(1.0 / (1.6 * 1.6));
    let y = (inverse - ELECTROSTATIC_CUTOFF.powi(-2)).max(0.0);
    y * polynomial(simd, y, &[55.0, 52.0, -131.0])
}

/// Atoms up to three bonds apart do not interact, and those four apart only weakly.
#[inline(always)]
pub(super) fn bonded_weight<S: Simd>(simd: S, bonds: S::f32s) -> S::f32s {
    bonds
        .simd_gt(4.5)
        .select(S::f32s::splat(simd, 1.0), (bonds - 3.0).max(0.0) * 0.2)
}
