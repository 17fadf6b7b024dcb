//! Stochastic training of a network: AdamW (Loshchilov & Hutter 2019) on a cosine schedule.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::checkpoint::Run;
use crate::Result;
use crate::network::{Network, add_scaled};

/// Examples in one step.
const BATCH: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    pub epochs: usize,
    pub rate: f32,
    pub decay: f32,
}

/// All that passes from one epoch to the next.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct State {
    epochs: usize,
    steps: i32,
    usual_norm: f32,
    parameters: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
}

/// `gradient` gives one example's, from the network, its index and a generator of its own, so that
/// the thread count changes no digit. `stage` names the checkpoint, and is part of the seed.
pub(super) fn train(
    mut network: Network,
    examples: usize,
    schedule: &Schedule,
    (run, stage): (&Run, &str),
    gradient: impl Fn(&Network, usize, &mut ChaCha8Rng) -> Vec<f32> + Sync,
) -> Result<Network> {
    let seed = stage.bytes().fold(run.seed, |seed, byte| {
        seed.wrapping_mul(257).wrapping_add(byte.into())
    });
    let stream = |number: usize| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(number as u64);
        random
    };
    let saved = run
        .checkpoints
        .load::<State>(stage)
        .filter(|state| state.parameters.len() == network.parameters().len());
    let mut state = saved.unwrap_or_else(|| State::new(&network, &mut stream(0)));
    network.parameters_mut().copy_from_slice(&state.parameters);
    let steps = schedule.epochs * examples.div_ceil(BATCH);
    for epoch in 1..=schedule.epochs {
        if epoch > state.epochs {
            let (mut random, mut order) = (stream(epoch), Vec::from_iter(0..examples));
            order.shuffle(&mut random);
            for batch in order.chunks(BATCH) {
                let seed: u64 = random.random();
                let part = |&k: &usize| {
                    gradient(&network, k, &mut ChaCha8Rng::seed_from_u64(seed ^ k as u64))
                };
                let mut parts: Vec<Vec<f32>> = batch.par_iter().map(part).collect();
                let mut total = parts.swap_remove(0);
                parts
                    .iter()
                    .for_each(|part| add_scaled(&mut total, 1.0, part));
                state.step(network.parameters_mut(), &total, schedule, steps);
                run.progress.check()?;
            }
            state.epochs = epoch;
            state.parameters.copy_from_slice(network.parameters());
            run.checkpoints.save(stage, &state)?;
        }
        run.progress.step()?;
    }
    network.round();
    Ok(network)
}

impl State {
    fn new(network: &Network, random: &mut ChaCha8Rng) -> Self {
        let zeros = vec![0.0; network.parameters().len()];
        let mut parameters = zeros.clone();
        for (place, width) in network.weighted() {
            let bound = (2.0 / (place.len() / width - 1) as f32).sqrt();
            parameters[place.start..place.end - width]
                .fill_with(|| random.random_range(-bound..bound));
        }
        Self {
            parameters,
            means: zeros.clone(),
            squares: zeros,
            ..Self::default()
        }
    }

    fn step(
        &mut self,
        parameters: &mut [f32],
        gradient: &[f32],
        schedule: &Schedule,
        steps: usize,
    ) {
        let norm = gradient
            .iter()
            .map(|&part| f64::from(part).powi(2))
            .sum::<f64>()
            .sqrt() as f32
            + 1e-12;
        let usual = if self.steps == 0 {
            norm
        } else {
            self.usual_norm
        };
        let clip = (2.0 * usual / norm).min(1.0);
        self.usual_norm = 0.98 * usual + 0.02 * clip * norm;
        self.steps += 1;
        let done = self.steps as f32 / steps as f32;
        let rate = schedule.rate
            * (done / 0.03).min(1.0)
            * (0.5 + 0.5 * (std::f32::consts::PI * done).cos());
        let (first, second) = (
            1.0 - 0.9_f32.powi(self.steps),
            1.0 - 0.99_f32.powi(self.steps),
        );
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((parameter, part), (mean, square)) in parameters.iter_mut().zip(gradient).zip(moments)
        {
            // The tiny constants keep an idle weight's moments from decaying into slow subnormals.
            *mean = 0.9 * *mean + 0.1 * clip * part + 1e-25;
            *square = 0.99 * *square + 0.01 * (clip * part).powi(2) + 1e-14;
            *parameter -=
                rate * (*mean / first / (*square / second).sqrt() + schedule.decay * *parameter);
        }
    }
}
