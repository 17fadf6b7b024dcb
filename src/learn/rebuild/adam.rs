//! Stochastic training of a network: AdamW (Loshchilov & Hutter 2019) on a cosine schedule.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::network::Network;
use crate::{Progress, Result};

pub(super) struct Schedule {
    pub epochs: usize,
    pub batch: usize,
    pub rate: f32,
    pub decay: f32,
    pub seed: u64,
}

/// `gradient` gives one example's, from the network, its index and a generator of its own,
/// so that the thread count changes no digit.
pub(super) fn train(
    mut network: Network,
    examples: usize,
    schedule: &Schedule,
    progress: &Progress,
    gradient: impl Fn(&Network, usize, &mut ChaCha8Rng) -> Vec<f32> + Sync,
) -> Result<Network> {
    let mut random = ChaCha8Rng::seed_from_u64(schedule.seed);
    for (place, width) in network.weighted().collect::<Vec<_>>() {
        let bound = (2.0 / (place.len() / width - 1) as f32).sqrt();
        let weights = &mut network.parameters_mut()[place.start..place.end - width];
        weights.fill_with(|| random.random_range(-bound..bound));
    }
    let mut means = vec![0.0_f32; network.parameters().len()];
    let mut squares = means.clone();
    let mut order: Vec<usize> = (0..examples).collect();
    let (steps, mut step, mut usual_norm) = (
        schedule.epochs * examples.div_ceil(schedule.batch),
        0,
        f32::INFINITY,
    );
    for _ in 0..schedule.epochs {
        order.shuffle(&mut random);
        for batch in order.chunks(schedule.batch) {
            let seed: u64 = random.random();
            let parts: Vec<Vec<f32>> = batch
                .par_iter()
                .map(|&k| gradient(&network, k, &mut ChaCha8Rng::seed_from_u64(seed ^ k as u64)))
                .collect();
            let Some(total) = parts
                .into_iter()
                .reduce(|sum, part| sum.into_iter().zip(part).map(|(a, b)| a + b).collect())
            else {
                continue;
            };
            let norm = total
                .iter()
                .map(|&derivative| f64::from(derivative).powi(2))
                .sum::<f64>()
                .sqrt() as f32
                + 1e-12;
            let clip = (2.0 * usual_norm / norm).min(1.0);
            usual_norm = if step == 0 {
                norm
            } else {
                0.98 * usual_norm + 0.02 * clip * norm
            };
            step += 1;
            let done = step as f32 / steps as f32;
            let rate = schedule.rate
                * (done / 0.03).min(1.0)
                * (0.5 + 0.5 * (std::f32::consts::PI * done).cos());
            let (first, second) = (1.0 - 0.9_f32.powi(step), 1.0 - 0.99_f32.powi(step));
            for (((parameter, mean), square), derivative) in network
                .parameters_mut()
                .iter_mut()
                .zip(&mut means)
                .zip(&mut squares)
                .zip(total)
            {
                // The tiny constants keep an idle weight's moments from decaying into slow subnormals.
                *mean = 0.9 * *mean + 0.1 * clip * derivative + 1e-25;
                *square = 0.99 * *square + 0.01 * (clip * derivative).powi(2) + 1e-14;
                *parameter -= rate
                    * (*mean / first / (*square / second).sqrt() + schedule.decay * *parameter);
            }
        }
        progress.step()?;
    }
    network.round();
    Ok(network)
}
