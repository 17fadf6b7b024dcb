//! Running a tape backwards: the gradient of a loss in the parameters.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::layer::Operation;
use super::matrix::{Matrix, add_scaled, multiply, transposed};
use super::region::spread;
use super::tape::{MESSAGE_SCALE, Tape, raw_messages};

impl Tape<'_> {
    /// `seeds` are the loss's gradients in the values of some layers.
    pub fn gradient(&self, seeds: Vec<(&str, Matrix)>) -> Vec<f32> {
        let mut deltas = vec![Matrix::default(); self.values.len()];
        for (name, seed) in seeds {
            deltas[self.index(name)] = seed;
        }
        dispatch!(crate::simd::level(), simd => backward(simd, self, deltas))
    }

    /// Takes a layer's delta out, to be added to and put back.
    fn take(&self, deltas: &mut [Matrix], layer: usize) -> Matrix {
        match std::mem::take(&mut deltas[layer]) {
            unused if unused.width == 0 => {
                Matrix::zeros(self.values[layer].height(), self.values[layer].width)
            }
            delta => delta,
        }
    }
}

/// Adds a layer's gradient, and the delta of its input if that is wanted.
#[inline(always)]
fn through_layer<S: Simd>(
    simd: S,
    delta: &[f32],
    width: usize,
    input: &[f32],
    flipped: &[f32],
    gradient: &mut [f32],
    input_delta: Option<&mut [f32]>,
) {
    let (weights, bias) = gradient.split_at_mut(gradient.len() - width);
    delta
        .chunks_exact(width)
        .for_each(|row| add_scaled(bias, 1.0, row));
    let inputs = weights.len() / width;
    // In blocks that stay in the first-level cache.
    for (input, delta) in input.chunks(48 * inputs).zip(delta.chunks(48 * width)) {
        multiply::<S, true>(simd, weights, input, delta, width);
    }
    if let Some(input_delta) = input_delta {
        multiply::<S, false>(simd, input_delta, delta, flipped, inputs);
    }
}

/// A layer's delta is the loss's gradient in its values.
#[simd]
fn backward<S: Simd>(simd: S, tape: &Tape<'_>, mut deltas: Vec<Matrix>) -> Vec<f32> {
    let network = tape.network;
    let mut gradient = vec![0.0; network.parameters.len()];
    for (k, step) in network.steps.iter().enumerate().rev() {
        let mut delta = std::mem::take(&mut deltas[k]);
        let (width, of) = (delta.width, &step.sources);
        let parameters = &network.parameters[step.parameters.clone()];
        let gradient = &mut gradient[step.parameters.clone()];
        let flipped = || transposed(&parameters[..parameters.len() - width], width);
        match network.layers[k].operation {
            _ if width == 0 => {}
            Operation::Nodes | Operation::Links => {}
            operation @ (Operation::Linear | Operation::Relu) => {
                if operation == Operation::Relu {
                    for (delta, &out) in delta.values.iter_mut().zip(&tape.values[k].values) {
                        *delta = if out > 0.0 { *delta } else { 0.0 };
                    }
                }
                let is_computed = network.layers[of[0]].inputs.is_empty();
                let mut before = is_computed.then(|| tape.take(&mut deltas, of[0]));
                let flipped = if is_computed { flipped() } else { Vec::new() };
                let wanted = before.as_mut().map(|before| &mut before.values[..]);
                through_layer(
                    simd,
                    &delta.values,
                    width,
                    &tape.values[of[0]].values,
                    &flipped,
                    gradient,
                    wanted,
                );
                deltas[of[0]] = before.unwrap_or_default();
            }
            Operation::Concatenate => {
                let mut start = 0;
                for &part in of {
                    let mut before = tape.take(&mut deltas, part);
                    for i in 0..delta.height() {
                        add_scaled(before.row_mut(i), 1.0, &delta.row(i)[start..]);
                    }
                    start += before.width;
                    deltas[part] = before;
                }
            }
            Operation::Add => {
                for &part in of {
                    deltas[part] = tape.take(&mut deltas, part);
                    add_scaled(&mut deltas[part].values, 1.0, &delta.values);
                }
            }
            Operation::Mean => {
                deltas[of[0]] = tape.take(&mut deltas, of[0]);
                spread(simd, tape.region(k), &delta, &mut deltas[of[0]]);
            }
            Operation::Messages => {
                let parts = [of[0], of[1], of[2]];
                let values = parts.map(|part| &tape.values[part]);
                let [mut edges, mut receivers, mut senders] =
                    parts.map(|part| tape.take(&mut deltas, part));
                let (flipped, mut messages) = (flipped(), Vec::new());
                for i in 0..delta.height() {
                    let links = tape.region(k).around(i);
                    messages.resize(links.len() * width, 0.0);
                    // Computing the messages again is cheaper than having kept them.
                    raw_messages(simd, links, values, parameters, i, &mut messages);
                    for (message, &(j, weight)) in messages.chunks_exact_mut(width).zip(links) {
                        for (raw, delta) in message.iter_mut().zip(delta.row(i)) {
                            *raw = if *raw > 0.0 {
                                delta * weight * MESSAGE_SCALE
                            } else {
                                0.0
                            };
                        }
                        add_scaled(receivers.row_mut(i), 1.0, message);
                        add_scaled(senders.row_mut(j as usize), 1.0, message);
                    }
                    let rows = i * links.len() * edges.width..(i + 1) * links.len() * edges.width;
                    let (input, wanted) =
                        (&values[0].values[rows.clone()], &mut edges.values[rows]);
                    through_layer(
                        simd,
                        &messages,
                        width,
                        input,
                        &flipped,
                        gradient,
                        Some(wanted),
                    );
                }
                (deltas[of[0]], deltas[of[1]], deltas[of[2]]) = (edges, receivers, senders);
            }
        }
    }
    gradient
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use crate::network::{Blueprint, Input, Matrix, Network, Operation, Region, add_scaled};

    const NODES: usize = 21;
    const LINKS: usize = 5;

    fn every_operation() -> Network {
        let mut plan = Blueprint::default();
        let nodes = plan.input("nodes", Operation::Nodes, vec![Input::plain("a", 7)]);
        let links = plan.input("links", Operation::Links, vec![Input::plain("b", 3)]);
        let (edges, state) = (
            plan.relu("edges", &links, 16),
            plan.relu("state", &nodes, 64),
        );
        let [receivers, senders] =
            ["receivers", "senders"].map(|name| plan.linear(name, &state, 64));
        let heard = plan.messages("heard", [&edges, &receivers, &senders], "near", 64);
        let sum = plan.add("sum", [&state, &heard]);
        let [near, whole] = ["near", "whole"].map(|name| plan.mean(name, &sum, name));
        let all = plan.concatenate("all", &[&sum, &near, &whole]);
        plan.linear("head", &all, 16);
        plan.finish()
    }

    #[test]
    fn gradients_match_finite_differences_in_every_layer() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let member = |_| (random.random_range(0..NODES as u32), random.random());
        let near = Region::Local(LINKS, (0..NODES * LINKS).map(member).collect());
        let mut draw = |height: usize, width: usize| Matrix {
            width,
            values: (0..height * width)
                .map(|_| random.random_range(-0.3..0.3))
                .collect(),
        };
        let (inputs, mut network) = (
            vec![draw(NODES, 7), draw(NODES * LINKS, 3)],
            every_operation(),
        );
        network.parameters = draw(1, network.parameters.len()).values;
        let regions = network.regions(|name| {
            if name == "near" {
                near.clone()
            } else {
                Region::Whole
            }
        });
        // The loss is half the sum of squares of the outputs.
        let run = |network: &Network| {
            let tape = network.run(&regions, inputs.clone());
            let head = tape.get("head").clone();
            let loss: f64 = head
                .values
                .iter()
                .map(|&x| 0.5 * f64::from(x).powi(2))
                .sum();
            (loss, tape.gradient(vec![("head", head)]))
        };
        let gradient = run(&network).1;
        assert_eq!(network.weighted().count(), 6);
        for (place, _) in network.weighted() {
            let own = &gradient[place.clone()];
            let length = own.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let moved = |step: f32| {
                let mut moved = network.clone();
                add_scaled(&mut moved.parameters[place.clone()], step / length, own);
                run(&moved).0
            };
            let difference = (moved(2e-3) - moved(-2e-3)) / 4e-3;
            assert!(
                (difference / f64::from(length) - 1.0).abs() < 0.02,
                "{place:?}: {difference} against {length}"
            );
        }
    }
}
