//! The experiment of Kamisetty & Langmead (2009): on random half splits of the targets, the
//! `physics` field's point estimate, its free energy G, and G with weights trained on each loss.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::measures::{Means, TargetResult, measure};
use super::targets::{Example, Target};
use super::train_field;
use crate::mrf::TOLERANCE;
use crate::ranking::{Loss, Optimiser, Ranker, Truth};
use crate::{Error, Limits, Progress, Result};

const METHODS: [&str; 4] = [
    "point estimate",
    "G, untrained",
    "G, trained on likelihood",
    "G, trained on cross-entropy",
];

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ProtocolRow {
    pub method: &'static str,
    /// Over the test halves.
    pub means: Means,
}

pub(crate) fn run(
    targets: &[Target],
    splits: u32,
    seed: u32,
    limits: &Limits,
    progress: &Progress,
) -> Result<Vec<ProtocolRow>> {
    if targets.len() < 2 {
        return Err(Error::Input(
            "`splits` needs at least two targets: one to train on and one to test".into(),
        ));
    }
    let physics = Ranker::physics();
    let start = physics.scoring().field.weights.to_array();
    let untrained = |example: &Example| {
        let (scored, faults) = (
            physics
                .assess(&example.placed.backbone)
                .expect("it was scored before"),
            physics.scoring().faults(&example.placed),
        );
        progress.check().map(|()| {
            (
                scored.point_estimate + faults,
                scored.total.free_energy + faults,
            )
        })
    };
    let untrained: Vec<(Vec<f64>, Vec<f64>)> = targets
        .par_iter()
        .map(|target| target.list(true).par_iter().map(untrained).collect())
        .collect::<Result<_>>()?;
    let mut lists = train_field::lists(
        targets,
        &physics,
        Truth::Rmsd,
        limits.table_bytes as usize,
        progress,
    )?;
    let mut results: [Vec<Vec<TargetResult>>; 4] =
        std::array::from_fn(|_| vec![Vec::new(); targets.len()]);
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed.into());
    for _ in 0..splits {
        let mut trains: Vec<bool> = (0..targets.len()).map(|k| k % 2 == 0).collect();
        trains.shuffle(&mut random);
        let tested = || (0..targets.len()).filter(|&k| !trains[k]);
        for k in tested() {
            results[0][k].push(measure(&targets[k], &untrained[k].0));
            results[1][k].push(measure(&targets[k], &untrained[k].1));
        }
        for (row, loss) in [(2, Loss::Likelihood), (3, Loss::CrossEntropy)] {
            let mut half: Vec<_> = lists
                .iter_mut()
                .zip(&trains)
                .filter(|list| *list.1)
                .map(|list| list.0.as_mut_slice())
                .collect();
            let found = train_field::fit(&mut half, &start, loss, Optimiser::Descent, progress)?;
            let weights = train_field::weights_at(&start, &found.point).map(|weight| weight as f32);
            for k in tested() {
                let scores: Vec<f64> = lists[k]
                    .par_iter_mut()
                    .map(|member| member.solve(weights, TOLERANCE).0)
                    .collect();
                results[row][k].push(measure(&targets[k], &scores));
            }
        }
    }
    let row = |(method, results): (&'static str, &Vec<Vec<TargetResult>>)| {
        let tested: Vec<&[TargetResult]> = results
            .iter()
            .filter(|results| !results.is_empty())
            .map(Vec::as_slice)
            .collect();
        ProtocolRow {
            method,
            means: Means::over(&tested, seed),
        }
    };
    Ok(METHODS.into_iter().zip(&results).map(row).collect())
}
