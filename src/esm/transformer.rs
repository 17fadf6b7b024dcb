//! ESM-2's forward pass, and its contact head (Rao et al., ICLR 2021): a logistic regression on
//! every attention map, made symmetric and with the average product taken out. The head is linear
//! in the maps, so they are summed as they come and never kept.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::attention::{Memory, attend, rotate, rotations};
use super::panel::{add_dense, gelu, normalised, tokens};
use super::weights::{Affine, Weights};
use crate::network::{add_scaled, sigmoid};
use crate::simd::{lanes, level};
use crate::{Progress, Result};

/// The tokens, from the fifth on. The first marks a chain's start, and the third its end.
const LETTERS: &[u8] = b"LAGVSERTIDPKQNFYMHWCXBUZO";
const START: usize = 0;
const END: usize = 2;
const UNKNOWN: usize = 3;
/// Training masked 12% of the tokens, and scaled the embeddings to match.
const EMBEDDING_SCALE: f32 = 0.88;
/// Panels that one task takes through a layer at most; each reads all its weights.
const MOST_PANELS: usize = 16;

#[derive(Default)]
struct Layer {
    attention_norm: Affine,
    /// For queries, keys and values.
    projections: [Affine; 3],
    mix: Affine,
    feed_norm: Affine,
    expand: Affine,
    contract: Affine,
}

impl Layer {
    fn read(&mut self, weights: &Weights, number: usize, is_last: bool) -> Result<()> {
        let [query, key, value] = &mut self.projections;
        let parts = [
            ("attention.LayerNorm", &mut self.attention_norm),
            ("attention.self.query", query),
            ("attention.self.key", key),
            ("attention.self.value", value),
            ("attention.output.dense", &mut self.mix),
            ("LayerNorm", &mut self.feed_norm),
            ("intermediate.dense", &mut self.expand),
            ("output.dense", &mut self.contract),
        ];
        // Only the last layer's attention is of use.
        let needed = parts.into_par_iter().take(if is_last { 4 } else { 8 });
        needed.try_for_each(|(name, affine)| {
            weights.read_affine(&format!("encoder.layer.{number}.{name}"), affine)
        })
    }
}

/// The probability that each residue touches each other one, row by row.
pub(super) fn contact_map(
    weights: &Weights,
    letters: &[u8],
    progress: &Progress,
) -> Result<Vec<f32>> {
    let (mut head, mut frequencies, mut layer) = (Affine::default(), Vec::new(), Layer::default());
    weights.read_affine("contact_head.regression", &mut head)?;
    weights.read(
        "encoder.layer.0.attention.self.rotary_embeddings.inv_freq",
        &mut frequencies,
    )?;
    let (layers, length, width) = (weights.layers(), letters.len() + 2, 2 * lanes(level()));
    let (heads, panels) = (head.weight.len() / layers, length.div_ceil(width));
    let features = 2 * frequencies.len() * heads;
    let (size, task) = (
        features * width,
        panels
            .div_ceil(rayon::current_num_threads())
            .min(MOST_PANELS),
    );
    let turns: Vec<_> = (0..panels)
        .map(|panel| rotations(&frequencies, panel * width, width))
        .collect();
    let mut state = embed(weights, letters, features, width)?;
    let (mut maps, mut margins) = (vec![0.0; panels * length * width], Vec::new());
    for (number, contact_weights) in head.weight.chunks_exact(heads).enumerate() {
        let is_last = number + 1 == layers;
        layer.read(weights, number, is_last)?;
        let projected: Vec<[Vec<f32>; 3]> = (state
            .par_chunks(task * size)
            .zip(turns.par_chunks(task)))
        .map(|(state, turns)| dispatch!(level(), simd => project(simd, &layer, state, turns)))
        .collect();
        let panels_of = |k: usize| {
            projected
                .iter()
                .flat_map(move |parts| parts[k].chunks_exact(size))
        };
        let [keys, values] = [1, 2].map(|k| unpack(panels_of(k), features, length));
        let memory = Memory {
            keys: &keys,
            values: &values,
            length,
            contact_weights,
        };
        let (mut heard, mut parts) = (vec![0.0; state.len()], vec![0.0; panels * heads * length]);
        let outputs = (
            heard.par_chunks_mut(size),
            maps.par_chunks_mut(length * width),
            parts.par_chunks_mut(heads * length),
        );
        (panels_of(0).collect::<Vec<_>>(), outputs).into_par_iter().enumerate().for_each(|(panel, (queries, (heard, maps, parts)))| {
            dispatch!(level(), simd => attend(simd, &memory, panel * width, queries, heard, maps, parts));
        });
        margins.resize((number + 1) * heads * length, 0.0);
        for part in parts.chunks_exact(heads * length) {
            add_scaled(&mut margins[number * heads * length..], 1.0, part);
        }
        if !is_last {
            (state.par_chunks_mut(task * size).zip(heard.par_chunks(task * size)))
                .for_each(|(state, heard)| dispatch!(level(), simd => feed_forward(simd, &layer, state, heard)));
        }
        progress.step()?;
    }
    let maps = unpack(maps.chunks_exact(length * width), length, length);
    Ok(regress(&head, &maps, &margins, length))
}

fn embed(weights: &Weights, letters: &[u8], features: usize, width: usize) -> Result<Vec<f32>> {
    let mut table = Vec::new();
    weights.read("embeddings.word_embeddings.weight", &mut table)?;
    let token = |letter: &u8| {
        LETTERS
            .iter()
            .position(|known| known == letter)
            .map_or(UNKNOWN, |k| k + 4)
    };
    let mut state = vec![0.0; (letters.len() + 2).next_multiple_of(width) * features];
    for (at, token) in [START]
        .into_iter()
        .chain(letters.iter().map(token))
        .chain([END])
        .enumerate()
    {
        for (feature, value) in table[token * features..][..features].iter().enumerate() {
            state[(at / width * features + feature) * width + at % width] = EMBEDDING_SCALE * value;
        }
    }
    Ok(state)
}

/// Panels side by side as one matrix, without their padding.
fn unpack<'a>(panels: impl Iterator<Item = &'a [f32]>, rows: usize, length: usize) -> Vec<f32> {
    let mut matrix = vec![0.0; rows * length];
    for (k, panel) in panels.enumerate() {
        let width = panel.len() / rows;
        let count = width.min(length - k * width);
        for (row, values) in matrix
            .chunks_exact_mut(length)
            .zip(panel.chunks_exact(width))
        {
            row[k * width..][..count].copy_from_slice(&values[..count]);
        }
    }
    matrix
}

#[simd]
fn project<S: Simd>(simd: S, layer: &Layer, state: &[f32], turns: &[Vec<f32>]) -> [Vec<f32>; 3] {
    let input = normalised(simd, &layer.attention_norm, state);
    let mut parts = [(); 3].map(|()| vec![0.0; state.len()]);
    for (part, projection) in parts.iter_mut().zip(&layer.projections) {
        add_dense(simd, projection, &input, part);
    }
    let depth = turns[0].len() / tokens::<S>();
    for (part, scale) in parts.iter_mut().zip([(depth as f32).sqrt().recip(), 1.0]) {
        for (panel, turns) in part.chunks_exact_mut(state.len() / turns.len()).zip(turns) {
            rotate(panel, turns, scale);
        }
    }
    parts
}

#[simd]
fn feed_forward<S: Simd>(simd: S, layer: &Layer, state: &mut [f32], heard: &[f32]) {
    add_dense(simd, &layer.mix, heard, state);
    let mut hidden = vec![0.0; state.len() / layer.mix.bias.len() * layer.expand.bias.len()];
    add_dense(
        simd,
        &layer.expand,
        &normalised(simd, &layer.feed_norm, state),
        &mut hidden,
    );
    gelu(simd, &mut hidden);
    add_dense(simd, &layer.contract, &hidden, state);
}

/// `maps` is the weighted sum of all heads' maps, and `margins` each head's row sums plus column sums.
fn regress(head: &Affine, maps: &[f32], margins: &[f32], length: usize) -> Vec<f32> {
    let margins = || margins.chunks_exact(length);
    let factors: Vec<f32> = margins()
        .zip(&head.weight)
        .map(|(sums, weight)| -weight / sums.iter().sum::<f32>())
        .collect();
    let row = |i: usize| {
        let mut logits: Vec<f32> = (1..length - 1)
            .map(|j| head.bias[0] + maps[i * length + j] + maps[j * length + i])
            .collect();
        for (sums, factor) in margins().zip(&factors) {
            add_scaled(&mut logits, factor * sums[i], &sums[1..]);
        }
        logits.into_iter().map(sigmoid)
    };
    (1..length - 1).into_par_iter().flat_map_iter(row).collect()
}
