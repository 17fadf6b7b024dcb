//! Self-attention with rotary positions, and what the contact head needs of its maps.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::panel::tokens;
use crate::network::{add_scaled, multiply};
use crate::simd::{exp, load, store};

/// One layer's keys and values, with a row for each feature and a column for each token.
pub(super) struct Memory<'a> {
    pub keys: &'a [f32],
    pub values: &'a [f32],
    /// Tokens, the two that mark the ends included.
    pub length: usize,
    /// The contact head's weight for each of the layer's heads.
    pub contact_weights: &'a [f32],
}

/// The cosines and then the sines of one head's angles, as a panel for the tokens from `first` on.
pub(super) fn rotations(frequencies: &[f32], first: usize, width: usize) -> Vec<f32> {
    let angles = || {
        frequencies
            .iter()
            .flat_map(|frequency| (first..first + width).map(move |token| token as f32 * frequency))
    };
    angles()
        .map(f32::cos)
        .chain(angles().map(f32::sin))
        .collect()
}

/// Turns each head of a panel by its tokens' positions, and scales it.
#[inline(always)]
pub(super) fn rotate(panel: &mut [f32], rotations: &[f32], scale: f32) {
    let (cosines, sines) = rotations.split_at(rotations.len() / 2);
    for head in panel.chunks_exact_mut(rotations.len()) {
        let (first, second) = head.split_at_mut(cosines.len());
        for ((a, b), (cos, sin)) in first.iter_mut().zip(second).zip(cosines.iter().zip(sines)) {
            (*a, *b) = (scale * (*a * cos - *b * sin), scale * (*b * cos + *a * sin));
        }
    }
}

/// Attends from the panel of `queries` whose first token is `first`, and writes what they hear into
/// `heard`. Among residues alone, it adds the weighted maps to `maps`, a row for each key; and each
/// head's row and column sums to `margins`, a row for each head.
#[simd]
pub(super) fn attend<S: Simd>(
    simd: S,
    memory: &Memory<'_>,
    first: usize,
    queries: &[f32],
    heard: &mut [f32],
    maps: &mut [f32],
    margins: &mut [f32],
) {
    let Memory {
        keys,
        values,
        length,
        contact_weights,
    } = *memory;
    let (width, lanes) = (tokens::<S>(), S::f32s::LEN);
    let depth = queries.len() / width / contact_weights.len();
    let (mut map, zero) = (vec![0.0; length * width], S::f32s::splat(simd, 0.0));
    for (head, &weight) in contact_weights.iter().enumerate() {
        let (own, remembered) = (
            head * depth * width..(head + 1) * depth * width,
            head * depth * length..(head + 1) * depth * length,
        );
        map.fill(0.0);
        multiply::<S, true>(
            simd,
            &mut map,
            &keys[remembered.clone()],
            &queries[own.clone()],
            width,
        );
        softmax(simd, &mut map);
        multiply::<S, false>(simd, &mut heard[own], &values[remembered], &map, width);
        add_scaled(maps, weight, &map);
        let margins = &mut margins[head * length..][..length];
        for half in [0, lanes] {
            let is_residue = |lane: usize| (1..length - 1).contains(&(first + half + lane));
            let (counted, mut given) = (
                S::f32s::from_fn(simd, |lane| f32::from(is_residue(lane))),
                zero,
            );
            for (key, margin) in margins.iter_mut().enumerate().take(length - 1).skip(1) {
                let attention = load(simd, &map, key * width + half) * counted;
                given += attention;
                *margin += attention.reduce_sum();
            }
            for lane in (0..lanes).filter(|&lane| is_residue(lane)) {
                margins[first + half + lane] += given[lane];
            }
        }
    }
}

/// Down each column of a panel.
#[inline(always)]
fn softmax<S: Simd>(simd: S, map: &mut [f32]) {
    for half in [0, S::f32s::LEN] {
        let (end, width) = (map.len(), tokens::<S>());
        let (mut largest, mut total) = (S::f32s::splat(simd, f32::MIN), S::f32s::splat(simd, 0.0));
        for at in (half..end).step_by(width) {
            largest = largest.max(load(simd, map, at));
        }
        for at in (half..end).step_by(width) {
            // The floor keeps later products clear of slow subnormal numbers.
            let weight = exp(simd, (load(simd, map, at) - largest).max(-40.0));
            store::<S>(weight, map, at);
            total += weight;
        }
        let scale = S::f32s::splat(simd, 1.0) / total;
        for at in (half..end).step_by(width) {
            store::<S>(load(simd, map, at) * scale, map, at);
        }
    }
}
