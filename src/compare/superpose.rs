//! Superposing two sets of paired points: the least-squares fit (Kabsch 1976), and the search
//! over partial fits behind GDT_TS and TM-score (Zhang & Skolnick 2004).

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use glam::{Affine3A, DMat3, DVec3, Vec3};
use nalgebra::Matrix3;

use crate::simd::load;

const GDT_CUTOFFS: [f32; 4] = [1.0, 2.0, 4.0, 8.0];
/// Seeds of each length; more than this change the scores by under 0.001.
const SEEDS: usize = 24;
const ROUNDS: usize = 20;

/// The sums over pairs that decide a fit.
#[derive(Clone, Copy, Default, PartialEq)]
struct Moments {
    count: f64,
    moving: DVec3,
    fixed: DVec3,
    /// Column k is the sum of the fixed points, each times its moving point's coordinate k.
    products: [DVec3; 3],
}

impl Moments {
    fn of(pairs: &[(Vec3, Vec3)]) -> Self {
        pairs.iter().fold(Self::default(), |sum, (moving, fixed)| {
            let (moving, fixed) = (moving.as_dvec3(), fixed.as_dvec3());
            Self {
                count: sum.count + 1.0,
                moving: sum.moving + moving,
                fixed: sum.fixed + fixed,
                products: [0, 1, 2].map(|k| sum.products[k] + fixed * moving[k]),
            }
        })
    }

    fn fit(&self) -> Affine3A {
        let (moving, fixed) = (self.moving / self.count, self.fixed / self.count);
        let covariance = Matrix3::from_fn(|r, c| self.products[c][r] - self.fixed[r] * moving[c]);
        let svd = covariance.try_svd(true, true, 1e-12, 200);
        let Some((mut u, v_t)) = svd.and_then(|svd| svd.u.zip(svd.v_t)) else {
            return Affine3A::IDENTITY;
        };
        if (u * v_t).determinant() < 0.0 {
            u.column_mut(2).neg_mut();
        }
        let rotation = DMat3::from_cols_slice((u * v_t).as_slice());
        Affine3A::from_mat3_translation(rotation.as_mat3(), (fixed - rotation * moving).as_vec3())
    }
}

/// The motion that brings the first point of each pair closest to the second.
pub(crate) fn fit(pairs: &[(Vec3, Vec3)]) -> Affine3A {
    Moments::of(pairs).fit()
}

pub(crate) fn rmsd(pairs: &[(Vec3, Vec3)]) -> f64 {
    deviation(pairs, fit(pairs))
}

/// The RMSD under a given motion.
pub(crate) fn deviation(pairs: &[(Vec3, Vec3)], motion: Affine3A) -> f64 {
    let squared = pairs
        .iter()
        .map(|&(moving, fixed)| f64::from(motion.transform_point3(moving).distance_squared(fixed)));
    (squared.sum::<f64>() / pairs.len() as f64).sqrt()
}

/// GDT_TS and TM-score, as shares of a native of `length` residues.
pub(crate) fn gdt_and_tm(pairs: &[(Vec3, Vec3)], length: usize) -> (f64, f64) {
    let centres = Moments::of(pairs);
    let centre = |sum: DVec3| (sum / centres.count).as_vec3();
    let pairs: Vec<_> = pairs
        .iter()
        .map(|&(a, b)| (a - centre(centres.moving), b - centre(centres.fixed)))
        .collect();
    let padded = pairs.len().next_multiple_of(16);
    // Padding lies too far from its partner to count.
    let column = |k: usize| {
        (0..padded)
            .map(|i| {
                pairs
                    .get(i)
                    .map_or([0.0, 1e9][k / 3], |pair| [pair.0, pair.1][k / 3][k % 3])
            })
            .collect()
    };
    let columns: [Vec<f32>; 6] = std::array::from_fn(column);
    let d0 = (1.24 * (length as f32 - 15.0).cbrt() - 1.8).max(0.5);
    let mut best = [0.0_f32; 5];
    let mut measure = |moments: &Moments, cutoff: f32| {
        let (scores, close) = dispatch!(crate::simd::level(), simd => compare(simd, &columns, moments.fit(), d0, cutoff));
        best = std::array::from_fn(|k| best[k].max(scores[k]));
        close
    };
    let (n, reach) = (pairs.len(), d0.clamp(4.5, 8.0));
    let mut widths: Vec<usize> = (0..5)
        .map(|halvings| n >> halvings)
        .filter(|&width| width > 4)
        .collect();
    widths.push(n.min(4));
    let mut visited = std::collections::HashSet::new();
    for width in widths {
        for start in (0..=n - width).step_by((n - width).div_ceil(SEEDS).max(1)) {
            let mut close = measure(&Moments::of(&pairs[start..start + width]), reach - 1.0);
            // Most seeds soon reach a set of residues that an earlier one has been through.
            for _ in 0..ROUNDS {
                if close.count < 3.0 || !visited.insert(close.moving.to_array().map(f64::to_bits)) {
                    break;
                }
                close = measure(&close, reach + 1.0);
            }
        }
    }
    let share = |count: f32| f64::from(count) / length as f64;
    (share(best[..4].iter().sum()) / 4.0, share(best[4]))
}

/// Under `motion`: the counts within each GDT cutoff and the TM sum, and the moments of the
/// pairs within `cutoff`.
#[simd]
fn compare<S: Simd>(
    simd: S,
    columns: &[Vec<f32>; 6],
    motion: Affine3A,
    d0: f32,
    cutoff: f32,
) -> ([f32; 5], Moments) {
    let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
    let (mut scores, mut sums) = ([zero; 5], [zero; 16]);
    let motion = motion.to_cols_array_2d();
    for at in (0..columns[0].len()).step_by(S::f32s::LEN) {
        let mut point = [zero; 6];
        for k in 0..6 {
            point[k] = load(simd, &columns[k], at);
        }
        let mut squared = zero;
        for k in 0..3 {
            let moved = point[0] * motion[0][k] + point[1] * motion[1][k] + point[2] * motion[2][k];
            let offset = moved + motion[3][k] - point[3 + k];
            squared = offset.mul_add(offset, squared);
        }
        for k in 0..4 {
            scores[k] += squared.simd_le(GDT_CUTOFFS[k].powi(2)).select(one, zero);
        }
        scores[4] += one / squared.mul_add(d0.powi(-2), 1.0);
        let close = squared.simd_lt(cutoff * cutoff).select(one, zero);
        sums[15] += close;
        for k in 0..3 {
            let moving = point[k] * close;
            sums[k] += moving;
            sums[3 + k] += point[3 + k] * close;
            for r in 0..3 {
                sums[6 + 3 * k + r] += moving * point[3 + r];
            }
        }
    }
    let sums = sums.map(|sum| f64::from(sum.reduce_sum()));
    let triple = |at: usize| DVec3::from_slice(&sums[at..]);
    let moments = Moments {
        count: sums[15],
        moving: triple(0),
        fixed: triple(3),
        products: [6, 9, 12].map(triple),
    };
    (scores.map(|score| score.reduce_sum()), moments)
}
