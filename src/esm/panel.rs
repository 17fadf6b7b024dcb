//! Operations on panels. A panel holds two vectors' worth of tokens, with a row for each feature:
//! the weights are then used as their file has them, and nothing is summed across lanes.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::weights::Affine;
use crate::network::multiply;
use crate::simd::{exp, load, polynomial, store};

/// Weights that are used on every panel before the next are fetched; they stay in the second-level cache.
const BLOCK: usize = 48 << 10;

/// The tokens in a panel.
#[inline(always)]
pub(super) fn tokens<S: Simd>() -> usize {
    2 * S::f32s::LEN
}

/// `out += weight × input + bias`, for each panel of `input`.
#[simd]
pub(super) fn add_dense<S: Simd>(simd: S, layer: &Affine, input: &[f32], out: &mut [f32]) {
    let (width, outputs) = (tokens::<S>(), layer.bias.len());
    let inputs = layer.weight.len() / outputs;
    let rows = (BLOCK / inputs).next_multiple_of(6);
    for (block, (weights, bias)) in layer
        .weight
        .chunks(rows * inputs)
        .zip(layer.bias.chunks(rows))
        .enumerate()
    {
        for (input, out) in input
            .chunks_exact(inputs * width)
            .zip(out.chunks_exact_mut(outputs * width))
        {
            let out = &mut out[block * rows * width..][..bias.len() * width];
            for (row, bias) in out.chunks_exact_mut(width).zip(bias) {
                row.iter_mut().for_each(|value| *value += bias);
            }
            multiply::<S, false>(simd, out, weights, input, width);
        }
    }
}

/// Layer normalisation.
#[simd]
pub(super) fn normalised<S: Simd>(simd: S, layer: &Affine, input: &[f32]) -> Vec<f32> {
    let (width, features) = (tokens::<S>(), layer.bias.len());
    let (mut out, zero) = (vec![0.0; input.len()], S::f32s::splat(simd, 0.0));
    for start in (0..input.len()).step_by(features * width) {
        for first in [start, start + S::f32s::LEN] {
            let (mut mean, mut variance) = (zero, zero);
            for row in 0..features {
                mean += load(simd, input, first + row * width);
            }
            mean /= features as f32;
            for row in 0..features {
                let centred = load(simd, input, first + row * width) - mean;
                variance = centred.mul_add(centred, variance);
            }
            let deviation = (variance / features as f32 + 1e-5).sqrt();
            for row in 0..features {
                let standard = (load(simd, input, first + row * width) - mean) / deviation;
                store::<S>(
                    standard.mul_add(layer.weight[row], layer.bias[row]),
                    &mut out,
                    first + row * width,
                );
            }
        }
    }
    out
}

/// x Φ(x), with the error function of Abramowitz & Stegun, 7.1.26.
#[simd]
pub(super) fn gelu<S: Simd>(simd: S, values: &mut [f32]) {
    const TAIL: [f32; 6] = [
        0.0,
        0.254_829_6,
        -0.284_496_74,
        1.421_413_7,
        -1.453_152,
        1.061_405_4,
    ];
    for at in (0..values.len()).step_by(S::f32s::LEN) {
        let x = load(simd, values, at);
        let t = S::f32s::splat(simd, 1.0)
            / x.abs()
                .mul_add(0.327_591_1 * std::f32::consts::FRAC_1_SQRT_2, 1.0);
        let tail = polynomial(simd, t, &TAIL) * exp(simd, (x * x * -0.5).max(-40.0));
        store::<S>(x.max(0.0) - x.abs() * tail * 0.5, values, at);
    }
}
