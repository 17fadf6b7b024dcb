//! Training the weights that act inside belief propagation. At a fixed point the free energy's
//! gradient in them is the expected terms, so each evaluation costs one run of BP.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::optimise::Minimum;
use super::targets::Target;
use crate::energy::TERMS;
use crate::mrf::TOLERANCE;
use crate::mrf::{Messages, Mrf};
use crate::ranking::Optimiser;
use crate::ranking::{Loss, Ranker, Truth};
use crate::{Progress, Result};

/// Evaluations of the loss, each one a run of BP on every decoy.
pub(crate) const BUDGET: usize = 30;
/// The prior's precision for the logarithm of each weight, in targets' worth of loss.
const STIFFNESS: f64 = 1.0;

/// Where a decoy's tables come from.
enum Tables<'a> {
    Kept(Mrf<TERMS>),
    /// Past the memory budget: built again for each evaluation, with the same pruning.
    Rebuilt(Box<dyn Fn() -> Mrf<TERMS> + Send + Sync + 'a>),
}

pub(crate) struct Member<'a> {
    tables: Tables<'a>,
    messages: Messages,
    /// Added to the free energy: the cost of what the decoy lacks.
    faults: f64,
    divisor: f64,
    ideal: f64,
}

/// One target's decoys.
pub(crate) type List<'a> = Vec<Member<'a>>;

/// A list for each target, its native first. Tables are kept while `memory` bytes last.
pub(crate) fn lists<'a>(
    targets: &'a [Target],
    ranker: &'a Ranker,
    truth: Truth,
    memory: usize,
    progress: &Progress,
) -> Result<Vec<List<'a>>> {
    progress.start(
        "tabulating",
        targets.iter().map(|target| target.list(true).len()).sum(),
    );
    let used = AtomicUsize::new(0);
    let member = |example: &'a super::targets::Example| {
        let build = move || {
            ranker
                .force_field
                .build(&example.placed.backbone)
                .expect("it was scored before")
                .mrf
        };
        let kept = (used.load(Relaxed) < memory)
            .then(build)
            .filter(|mrf| used.fetch_add(mrf.bytes(), Relaxed) + mrf.bytes() <= memory);
        let tables = kept.map_or(Tables::Rebuilt(Box::new(build)), Tables::Kept);
        let (faults, divisor) = (
            Ranker::physics().scoring().faults(&example.placed),
            example.placed.target_length as f64,
        );
        progress.step().map(|()| Member {
            tables,
            messages: Messages::default(),
            faults,
            divisor,
            ideal: truth.ideal_score(&example.similarity),
        })
    };
    targets
        .par_iter()
        .map(|target| target.list(true).par_iter().map(member).collect())
        .collect()
}

impl Member<'_> {
    /// The free energy with faults, and the expected terms, per residue of the target.
    pub fn solve(&mut self, weights: [f32; TERMS], tolerance: f32) -> (f64, [f64; TERMS]) {
        let mrf = match &self.tables {
            Tables::Kept(mrf) => Cow::Borrowed(mrf),
            Tables::Rebuilt(build) => Cow::Owned(build()),
        };
        let potentials = mrf.weighted(weights);
        potentials.sum_product(&mut self.messages, tolerance);
        let beliefs = potentials.beliefs(&self.messages);
        (
            (beliefs.free_energy() + self.faults) / self.divisor,
            beliefs.terms().map(|term| term / self.divisor),
        )
    }
}

/// The weights that `point` stands for: the starting ones, each times e to a parameter, so that
/// none changes sign. The last parameter is the logarithm of the scores' scale.
pub(crate) fn weights_at(start: &[f64; TERMS], point: &[f64]) -> [f64; TERMS] {
    std::array::from_fn(|k| (start[k] * point[k].clamp(-8.0, 3.0).exp()).clamp(-100.0, 100.0))
}

/// The mean loss over lists, and its gradient in `point`.
fn objective(
    lists: &mut [&mut [Member]],
    start: &[f64; TERMS],
    point: &[f64],
    loss: Loss,
    tolerance: f32,
    progress: &Progress,
) -> Result<(f64, Vec<f64>)> {
    let (weights, scale) = (weights_at(start, point), point[TERMS].min(20.0).exp());
    let each = lists.par_iter_mut().map(|list| {
        let solve = |member: &mut Member| {
            progress
                .check()
                .map(|()| member.solve(weights.map(|w| w as f32), tolerance))
        };
        let solved: Vec<_> = list.par_iter_mut().map(solve).collect::<Result<_>>()?;
        let scores: Vec<f64> = solved
            .iter()
            .map(|(free_energy, _)| scale * free_energy)
            .collect();
        let (value, derivatives) = loss.of(
            &scores,
            &list.iter().map(|member| member.ideal).collect::<Vec<_>>(),
        );
        let slope = |k: usize| -> f64 {
            let derivative = |i: usize| {
                if k < TERMS {
                    scale * weights[k] * solved[i].1[k]
                } else {
                    scores[i]
                }
            };
            derivatives
                .iter()
                .enumerate()
                .map(|(i, slope)| slope * derivative(i))
                .sum()
        };
        Ok((value, (0..=TERMS).map(slope).collect::<Vec<f64>>()))
    });
    let each: Vec<_> = each.collect::<Result<_>>()?;
    let count = each.len() as f64;
    let gradient = (0..=TERMS).map(|k| each.iter().map(|list| list.1[k]).sum::<f64>() / count);
    Ok((
        each.iter().map(|list| list.0).sum::<f64>() / count,
        gradient.collect(),
    ))
}

pub(crate) fn fit(
    lists: &mut [&mut [Member]],
    start: &[f64; TERMS],
    loss: Loss,
    optimiser: Optimiser,
    progress: &Progress,
) -> Result<Minimum> {
    progress.start("field", BUDGET);
    let stiffness = STIFFNESS / lists.len() as f64;
    optimiser.minimise(vec![0.0; TERMS + 1], BUDGET, |point| {
        let (mut value, mut gradient) = objective(lists, start, point, loss, TOLERANCE, progress)?;
        for k in 0..=TERMS {
            // The scale is all but free.
            let stiffness = if k < TERMS {
                stiffness
            } else {
                0.01 * stiffness
            };
            value += 0.5 * stiffness * point[k] * point[k];
            gradient[k] += stiffness * point[k];
        }
        progress.step().map(|()| (value, gradient))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mrf::tests::random_field;

    const START: [f64; TERMS] = [1.0; TERMS];

    /// Lists of loopy fields whose true order is that of their free energy under `planted`.
    fn synthetic(count: u64, planted: [f32; TERMS]) -> Vec<List<'static>> {
        let member = |seed| {
            let mrf = random_field(seed, &[3, 4, 2, 3], &[(0, 1), (1, 2), (2, 3), (3, 0)], 0.4);
            let mut member = Member {
                tables: Tables::Kept(mrf),
                messages: Messages::default(),
                faults: 0.0,
                divisor: 1.0,
                ideal: 0.0,
            };
            member.ideal = member.solve(planted, 1e-5).0;
            member
        };
        (0..count)
            .map(|list| (0..10).map(|k| member(10 * list + k)).collect())
            .collect()
    }

    #[test]
    fn both_gradients_match_finite_differences_through_belief_propagation() {
        let mut lists = synthetic(3, [1.5, 0.5, 1.0, 2.0, 0.7, 1.2]);
        let mut lists: Vec<_> = lists.iter_mut().map(Vec::as_mut_slice).collect();
        let point = [0.1, -0.2, 0.3, 0.0, -0.1, 0.2, 0.4];
        for loss in [Loss::CrossEntropy, Loss::Likelihood] {
            let mut at = |point: &[f64]| {
                objective(&mut lists, &START, point, loss, 1e-6, &Progress::default()).unwrap()
            };
            for (k, slope) in at(&point).1.into_iter().enumerate() {
                let moved = |step: f64| {
                    std::array::from_fn::<_, 7, _>(|j| point[j] + if j == k { step } else { 0.0 })
                };
                let difference = (at(&moved(0.01)).0 - at(&moved(-0.01)).0) / 0.02;
                assert!(
                    (difference - slope).abs() < 5e-4,
                    "{loss:?} {k}: {difference} against {slope}"
                );
            }
        }
    }

    #[test]
    fn training_recovers_planted_weights() {
        let planted = [1.6, 0.6, 1.0, 1.4, 0.7, 1.2];
        let mut lists = synthetic(200, planted);
        let mut lists: Vec<_> = lists.iter_mut().map(Vec::as_mut_slice).collect();
        let found = fit(
            &mut lists,
            &START,
            Loss::CrossEntropy,
            Optimiser::Lbfgs,
            &Progress::default(),
        )
        .unwrap();
        for (weight, planted) in weights_at(&START, &found.point).into_iter().zip(planted) {
            assert!(
                (weight / f64::from(planted) - 1.0).abs() < 0.1,
                "{weight} against {planted}"
            );
        }
    }
}
