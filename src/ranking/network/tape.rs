//! The few operations that the networks are made of. A tape records them, so that training can
//! run them backwards; scoring and training thus share one definition of each network.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::graph::{Graph, NEIGHBOURS};
use super::matrix::{Matrix, add_scaled, multiply};
use super::region::{Region, average};
use crate::simd::{level, load, store};

/// Rows that one task takes on.
const CHUNK: usize = 96;
/// Brings a sum over neighbours back to about the size of one message.
pub(super) const POOLING: f32 = 0.125;

/// A matrix on the tape.
pub(crate) type Value = usize;

/// A weight matrix and, as its last row, a bias.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    pub offset: usize,
    pub inputs: usize,
    pub outputs: usize,
}

impl Layer {
    pub fn range(&self) -> std::ops::Range<usize> {
        self.offset..self.offset + (self.inputs + 1) * self.outputs
    }
}

pub(super) enum Step<'a> {
    Input,
    Dense {
        input: Value,
        layer: Layer,
        rectified: bool,
    },
    Concatenate(Vec<Value>),
    Add(Value, Value),
    Mean(Value, &'a Region),
    Messages {
        edges: Value,
        receivers: Value,
        senders: Value,
        layer: Layer,
    },
}

pub(crate) struct Tape<'a> {
    pub(super) graph: &'a Graph,
    pub(super) parameters: &'a [f32],
    pub(super) steps: Vec<Step<'a>>,
    pub(super) values: Vec<Matrix>,
    /// Layers take their parameters in the order of their use.
    pub layers: Vec<Layer>,
}

impl<'a> Tape<'a> {
    pub fn new(graph: &'a Graph, parameters: &'a [f32]) -> Self {
        Self {
            graph,
            parameters,
            steps: Vec::new(),
            values: Vec::new(),
            layers: Vec::new(),
        }
    }

    pub fn get(&self, value: Value) -> &Matrix {
        &self.values[value]
    }

    fn push(&mut self, step: Step<'a>, matrix: Matrix) -> Value {
        self.steps.push(step);
        self.values.push(matrix);
        self.values.len() - 1
    }

    fn layer(&mut self, input: Value, outputs: usize) -> Layer {
        let offset = self.layers.last().map_or(0, |last| last.range().end);
        self.layers.push(Layer {
            offset,
            inputs: self.values[input].width,
            outputs,
        });
        self.layers[self.layers.len() - 1]
    }

    pub(super) fn input(&mut self, matrix: Matrix) -> Value {
        self.push(Step::Input, matrix)
    }

    pub(super) fn linear(&mut self, input: Value, outputs: usize) -> Value {
        self.dense(input, outputs, false)
    }

    pub(super) fn rectified(&mut self, input: Value, outputs: usize) -> Value {
        self.dense(input, outputs, true)
    }

    fn dense(&mut self, input: Value, outputs: usize, rectified: bool) -> Value {
        let (layer, rows) = (self.layer(input, outputs), &self.values[input]);
        let mut out = Matrix::zeros(rows.height(), outputs);
        let chunks = out
            .values
            .par_chunks_mut(CHUNK * outputs)
            .zip(rows.values.par_chunks(CHUNK * rows.width));
        chunks.with_min_len(2).for_each(|(out, rows)| dispatch!(level(), simd => dense(simd, out, rows, &self.parameters[layer.range()], outputs, rectified)));
        self.push(
            Step::Dense {
                input,
                layer,
                rectified,
            },
            out,
        )
    }

    pub(super) fn concatenate(&mut self, parts: &[Value]) -> Value {
        let (height, width) = (
            self.values[parts[0]].height(),
            parts.iter().map(|&part| self.values[part].width).sum(),
        );
        let mut values = Vec::with_capacity(height * width);
        for i in 0..height {
            for &part in parts {
                values.extend_from_slice(self.values[part].row(i));
            }
        }
        self.push(Step::Concatenate(parts.to_vec()), Matrix { width, values })
    }

    pub(super) fn add(&mut self, a: Value, b: Value) -> Value {
        let mut sum = self.values[a].clone();
        add_scaled(&mut sum.values, 1.0, &self.values[b].values);
        self.push(Step::Add(a, b), sum)
    }

    pub(super) fn mean(&mut self, input: Value, region: &'a Region) -> Value {
        let rows = &self.values[input];
        let mut out = Matrix::zeros(rows.height(), rows.width);
        dispatch!(level(), simd => average(simd, region, rows, &mut out));
        self.push(Step::Mean(input, region), out)
    }

    /// For each residue, the weighted sum over its neighbours of relu(layer(edge) + receiver + sender).
    pub(super) fn messages(&mut self, edges: Value, receivers: Value, senders: Value) -> Value {
        let width = self.values[receivers].width;
        let layer = self.layer(edges, width);
        let mut out = Matrix::zeros(self.values[receivers].height(), width);
        let parts = [edges, receivers, senders].map(|value| &self.values[value]);
        let chunks = out.values.par_chunks_mut(CHUNK * width).enumerate();
        chunks.for_each(|(chunk, out)| dispatch!(level(), simd => pool(simd, self.graph, parts, &self.parameters[layer.range()], chunk * CHUNK, out)));
        self.push(
            Step::Messages {
                edges,
                receivers,
                senders,
                layer,
            },
            out,
        )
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

/// Residue i's messages before they are rectified, a row for each neighbour.
#[inline(always)]
pub(super) fn raw_messages<S: Simd>(
    simd: S,
    graph: &Graph,
    [edges, receivers, senders]: [&Matrix; 3],
    layer: &[f32],
    i: usize,
    messages: &mut [f32],
) {
    let width = receivers.width;
    let (weights, bias) = layer.split_at(layer.len() - width);
    for at in (0..width).step_by(S::f32s::LEN) {
        let own = load(simd, receivers.row(i), at) + load(simd, bias, at);
        for (k, &(j, _)) in graph.around(i).iter().enumerate() {
            store::<S>(
                own + load(simd, &senders.values, j as usize * width + at),
                messages,
                k * width + at,
            );
        }
    }
    multiply::<S, false>(
        simd,
        messages,
        &edges.values[i * NEIGHBOURS * edges.width..][..NEIGHBOURS * edges.width],
        weights,
        width,
    );
}

#[simd]
fn pool<S: Simd>(
    simd: S,
    graph: &Graph,
    parts: [&Matrix; 3],
    layer: &[f32],
    first: usize,
    out: &mut [f32],
) {
    let width = parts[1].width;
    let mut messages = vec![0.0; NEIGHBOURS * width];
    for (out, i) in out.chunks_exact_mut(width).zip(first..) {
        raw_messages(simd, graph, parts, layer, i, &mut messages);
        for at in (0..width).step_by(S::f32s::LEN) {
            let mut sum = S::f32s::splat(simd, 0.0);
            for (k, &(_, weight)) in graph.around(i).iter().enumerate() {
                sum = load(simd, &messages, k * width + at)
                    .max(0.0)
                    .mul_add(weight, sum);
            }
            store::<S>(sum * POOLING, out, at);
        }
    }
}
