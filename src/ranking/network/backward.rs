//! Running a tape backwards: the gradient of a loss in the parameters.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::graph::NEIGHBOURS;
use super::matrix::{Matrix, add_scaled, multiply, transposed};
use super::region::spread;
use super::tape::{POOLING, Step, Tape, Value, raw_messages};

impl Tape<'_> {
    /// `seeds` are the loss's slopes in some of the tape's values.
    pub fn gradient(&self, seeds: Vec<(Value, Matrix)>) -> Vec<f32> {
        let mut slopes = vec![Matrix::default(); self.values.len()];
        for (value, seed) in seeds {
            slopes[value] = seed;
        }
        dispatch!(crate::simd::level(), simd => backward(simd, self, slopes))
    }

    /// Takes a value's slopes out, to be added to and put back.
    fn take(&self, slopes: &mut [Matrix], value: Value) -> Matrix {
        match std::mem::take(&mut slopes[value]) {
            unused if unused.width == 0 => {
                Matrix::zeros(self.values[value].height(), self.values[value].width)
            }
            slope => slope,
        }
    }
}

/// Adds a layer's gradient, and the slopes of its input if they are wanted.
#[inline(always)]
fn through_layer<S: Simd>(
    simd: S,
    slope: &[f32],
    width: usize,
    input: &[f32],
    flipped: &[f32],
    gradient: &mut [f32],
    input_slope: Option<&mut [f32]>,
) {
    let (weights, bias) = gradient.split_at_mut(gradient.len() - width);
    slope
        .chunks_exact(width)
        .for_each(|row| add_scaled(bias, 1.0, row));
    let inputs = weights.len() / width;
    // In blocks that stay in the first-level cache.
    for (input, slope) in input.chunks(48 * inputs).zip(slope.chunks(48 * width)) {
        multiply::<S, true>(simd, weights, input, slope, width);
    }
    if let Some(input_slope) = input_slope {
        multiply::<S, false>(simd, input_slope, slope, flipped, inputs);
    }
}

#[simd]
fn backward<S: Simd>(simd: S, tape: &Tape<'_>, mut slopes: Vec<Matrix>) -> Vec<f32> {
    let mut gradient = vec![0.0; tape.parameters.len()];
    let flipped = |layer: &super::tape::Layer| {
        transposed(
            &tape.parameters[layer.range()][..layer.inputs * layer.outputs],
            layer.outputs,
        )
    };
    for (value, step) in tape.steps.iter().enumerate().rev() {
        let mut slope = std::mem::take(&mut slopes[value]);
        let width = slope.width;
        match step {
            _ if width == 0 => {}
            Step::Input => {}
            Step::Dense {
                input,
                layer,
                rectified,
            } => {
                if *rectified {
                    slope
                        .values
                        .iter_mut()
                        .zip(&tape.values[value].values)
                        .for_each(|(slope, &out)| *slope = if out > 0.0 { *slope } else { 0.0 });
                }
                let mut before = (!matches!(tape.steps[*input], Step::Input))
                    .then(|| tape.take(&mut slopes, *input));
                through_layer(
                    simd,
                    &slope.values,
                    width,
                    &tape.values[*input].values,
                    &flipped(layer),
                    &mut gradient[layer.range()],
                    before.as_mut().map(|before| &mut before.values[..]),
                );
                slopes[*input] = before.unwrap_or_default();
            }
            Step::Concatenate(parts) => {
                let mut start = 0;
                for &part in parts {
                    let mut before = tape.take(&mut slopes, part);
                    (0..slope.height())
                        .for_each(|i| add_scaled(before.row_mut(i), 1.0, &slope.row(i)[start..]));
                    start += before.width;
                    slopes[part] = before;
                }
            }
            Step::Add(a, b) => {
                for &part in [a, b] {
                    slopes[part] = tape.take(&mut slopes, part);
                    add_scaled(&mut slopes[part].values, 1.0, &slope.values);
                }
            }
            Step::Mean(input, region) => {
                slopes[*input] = tape.take(&mut slopes, *input);
                spread(simd, region, &slope, &mut slopes[*input]);
            }
            Step::Messages {
                edges,
                receivers,
                senders,
                layer,
            } => {
                let parts = [*edges, *receivers, *senders];
                let [mut of_edges, mut of_receivers, mut of_senders] =
                    parts.map(|part| tape.take(&mut slopes, part));
                let (flipped, mut messages) = (flipped(layer), vec![0.0; NEIGHBOURS * width]);
                for i in 0..slope.height() {
                    // Computing the messages again is cheaper than having kept them.
                    raw_messages(
                        simd,
                        tape.graph,
                        parts.map(|part| &tape.values[part]),
                        &tape.parameters[layer.range()],
                        i,
                        &mut messages,
                    );
                    for (message, &(j, weight)) in
                        messages.chunks_exact_mut(width).zip(tape.graph.around(i))
                    {
                        message
                            .iter_mut()
                            .zip(slope.row(i))
                            .for_each(|(raw, slope)| {
                                *raw = if *raw > 0.0 {
                                    slope * weight * POOLING
                                } else {
                                    0.0
                                }
                            });
                        add_scaled(of_receivers.row_mut(i), 1.0, message);
                        add_scaled(of_senders.row_mut(j as usize), 1.0, message);
                    }
                    let rows = i * NEIGHBOURS * layer.inputs..(i + 1) * NEIGHBOURS * layer.inputs;
                    through_layer(
                        simd,
                        &messages,
                        width,
                        &tape.values[*edges].values[rows.clone()],
                        &flipped,
                        &mut gradient[layer.range()],
                        Some(&mut of_edges.values[rows]),
                    );
                }
                (slopes[*edges], slopes[*receivers], slopes[*senders]) =
                    (of_edges, of_receivers, of_senders);
            }
        }
    }
    gradient
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::super::graph::{Graph, identities};
    use super::super::region::Regions;
    use super::super::{encoder, encoder_layers, judge, judge_layers};
    use super::*;
    use crate::input::Source;
    use crate::structure::read_backbones;

    #[test]
    fn gradients_match_finite_differences_in_every_layer() {
        let source = Source::path(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/examples/ranking/crambin/native.pdb"
        ));
        let backbone = read_backbones(&[source], &Default::default(), &Default::default())
            .unwrap()
            .remove(0)
            .model
            .unwrap();
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut draw = |count: usize, size: f32| -> Vec<f32> {
            (0..count)
                .map(|_| random.random_range(-size..size))
                .collect()
        };
        let inputs = Matrix {
            width: judge::INPUTS,
            values: draw(backbone.len() * judge::INPUTS, 1.0),
        };
        // The loss is half the sum of squares of the outputs.
        let run = |is_judge: bool, parameters: &[f32]| {
            let (graph, geometry) = Graph::new(&backbone);
            let regions = Regions::new(&graph);
            let mut tape = Tape::new(&graph, parameters);
            let outputs = if is_judge {
                vec![judge::judge(&mut tape, &regions, inputs.clone())]
            } else {
                let encoded = encoder::encode(&mut tape, geometry, identities(&backbone));
                vec![
                    encoded.identities[0],
                    encoded.identities[1],
                    encoded.verdict,
                ]
            };
            let loss: f64 = outputs
                .iter()
                .flat_map(|&value| &tape.get(value).values)
                .map(|&x| 0.5 * f64::from(x).powi(2))
                .sum();
            (
                loss,
                tape.gradient(
                    outputs
                        .iter()
                        .map(|&value| (value, tape.get(value).clone()))
                        .collect(),
                ),
            )
        };
        for (is_judge, layers) in [(false, encoder_layers()), (true, judge_layers())] {
            let parameters = draw(layers[layers.len() - 1].range().end, 0.15);
            let gradient = run(is_judge, &parameters).1;
            for layer in &layers {
                let length = gradient[layer.range()]
                    .iter()
                    .map(|slope| slope * slope)
                    .sum::<f32>()
                    .sqrt();
                let moved = |step: f32| {
                    let mut moved = parameters.clone();
                    add_scaled(
                        &mut moved[layer.range()],
                        step / length,
                        &gradient[layer.range()],
                    );
                    run(is_judge, &moved).0
                };
                let difference = (moved(2e-3) - moved(-2e-3)) / 4e-3;
                assert!(
                    (difference / f64::from(length) - 1.0).abs() < 0.02,
                    "{layer:?}: {difference} against {length}"
                );
            }
        }
    }
}
