//! Running a network forwards. The tape keeps each layer's values, so that training can run it
//! backwards; scoring and training thus share one definition.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::layer::{Network, Operation};
use super::matrix::{Matrix, add_scaled, multiply};
use super::region::{Region, Regions, average};
use crate::simd::{level, load, store};

/// Rows that one task takes on.
const CHUNK: usize = 96;
/// Brings a sum over links back to about the size of one message.
pub(super) const MESSAGE_SCALE: f32 = 0.125;

pub struct Tape<'a> {
    pub(super) network: &'a Network,
    regions: &'a Regions,
    pub(super) values: Vec<Matrix>,
}

impl Network {
    /// The regions that its layers name, each made by `region`.
    pub fn regions(&self, region: impl Fn(&str) -> Region) -> Regions {
        let mut regions = Regions::new();
        for name in self.layers.iter().filter_map(|layer| layer.over.as_ref()) {
            regions.entry(name.clone()).or_insert_with(|| region(name));
        }
        regions
    }

    /// `inputs` are as [`gather`](Self::gather) gives them.
    pub fn run<'a>(&'a self, regions: &'a Regions, inputs: Vec<Matrix>) -> Tape<'a> {
        let mut tape = Tape {
            network: self,
            regions,
            values: Vec::with_capacity(self.layers.len()),
        };
        let mut inputs = inputs.into_iter();
        for (k, layer) in self.layers.iter().enumerate() {
            let value = match layer.inputs.is_empty() {
                true => tape.compute(k),
                false => inputs.next().expect("a matrix for each input layer"),
            };
            tape.values.push(value);
        }
        tape
    }
}

impl Tape<'_> {
    /// The values of a layer that the network is known to have.
    pub fn get(&self, name: &str) -> &Matrix {
        &self.values[self.index(name)]
    }

    pub(super) fn index(&self, name: &str) -> usize {
        self.network.index(name).expect("a layer of the network")
    }

    pub(super) fn region(&self, layer: usize) -> &Region {
        &self.regions[self.network.layers[layer]
            .over
            .as_ref()
            .expect("checked when it was read")]
    }

    fn compute(&self, k: usize) -> Matrix {
        let (operation, step) = (self.network.layers[k].operation, &self.network.steps[k]);
        let (width, parameters) = (
            step.width,
            &self.network.parameters[step.parameters.clone()],
        );
        let of: Vec<&Matrix> = step.sources.iter().map(|&k| &self.values[k]).collect();
        let height = of[of.len() - 1].height();
        match operation {
            Operation::Nodes | Operation::Links => unreachable!("inputs are given"),
            Operation::Linear | Operation::Relu => {
                let (mut out, rectified) =
                    (Matrix::zeros(height, width), operation == Operation::Relu);
                let rows = of[0].values.par_chunks(CHUNK * of[0].width);
                let chunks = out.values.par_chunks_mut(CHUNK * width).zip(rows);
                chunks.with_min_len(2).for_each(|(out, rows)| dispatch!(level(), simd => dense(simd, out, rows, parameters, width, rectified)));
                out
            }
            Operation::Concatenate => {
                let mut values = Vec::with_capacity(height * width);
                for i in 0..height {
                    of.iter()
                        .for_each(|part| values.extend_from_slice(part.row(i)));
                }
                Matrix { width, values }
            }
            Operation::Add => {
                let mut sum = of[0].clone();
                add_scaled(&mut sum.values, 1.0, &of[1].values);
                sum
            }
            Operation::Mean => {
                let mut out = Matrix::zeros(height, width);
                dispatch!(level(), simd => average(simd, self.region(k), of[0], &mut out));
                out
            }
            Operation::Messages => {
                let (mut out, parts) = (Matrix::zeros(height, width), [of[0], of[1], of[2]]);
                let (links, chunks) = (self.region(k), out.values.par_chunks_mut(CHUNK * width));
                chunks.enumerate().for_each(|(chunk, out)| dispatch!(level(), simd => sum_messages(simd, links, parts, parameters, chunk * CHUNK, out)));
                out
            }
        }
    }
}

#[simd]
fn dense<S: Simd>(
    simd: S,
    out: &mut [f32],
    rows: &[f32],
    layer: &[f32],
    width: usize,
    rectified: bool,
) {
    let (weights, bias) = layer.split_at(layer.len() - width);
    for row in out.chunks_exact_mut(width) {
        add_scaled(row, 1.0, bias);
    }
    multiply::<S, false>(simd, out, rows, weights, width);
    if rectified {
        out.iter_mut().for_each(|value| *value = value.max(0.0));
    }
}

/// Node i's messages before they are rectified, a row for each of its links.
#[inline(always)]
pub(super) fn raw_messages<S: Simd>(
    simd: S,
    links: &[(u32, f32)],
    [edges, receivers, senders]: [&Matrix; 3],
    layer: &[f32],
    i: usize,
    messages: &mut [f32],
) {
    let width = receivers.width;
    let (weights, bias) = layer.split_at(layer.len() - width);
    for at in (0..width).step_by(S::f32s::LEN) {
        let own = load(simd, receivers.row(i), at) + load(simd, bias, at);
        for (k, &(j, _)) in links.iter().enumerate() {
            store::<S>(
                own + load(simd, &senders.values, j as usize * width + at),
                messages,
                k * width + at,
            );
        }
    }
    let size = links.len() * edges.width;
    multiply::<S, false>(
        simd,
        messages,
        &edges.values[i * size..][..size],
        weights,
        width,
    );
}

#[simd]
fn sum_messages<S: Simd>(
    simd: S,
    links: &Region,
    parts: [&Matrix; 3],
    layer: &[f32],
    first: usize,
    out: &mut [f32],
) {
    let width = parts[1].width;
    let mut messages = vec![0.0; links.around(first).len() * width];
    for (out, i) in out.chunks_exact_mut(width).zip(first..) {
        raw_messages(simd, links.around(i), parts, layer, i, &mut messages);
        for at in (0..width).step_by(S::f32s::LEN) {
            let mut sum = S::f32s::splat(simd, 0.0);
            for (k, &(_, weight)) in links.around(i).iter().enumerate() {
                sum = load(simd, &messages, k * width + at)
                    .max(0.0)
                    .mul_add(weight, sum);
            }
            store::<S>(sum * MESSAGE_SCALE, out, at);
        }
    }
}
