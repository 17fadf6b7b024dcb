//! Bayesian model averaging over the decoys themselves. The scores are a posterior over which
//! decoy is right; a decoy's pool quality is its expected similarity to that one.

use std::collections::BTreeSet;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3;
use rayon::prelude::*;

use super::placed::Placed;
use super::pool_interfaces::{self, Footprint};
use super::ranker::Ranker;
use super::score::Scored;
use crate::compare::Reference;
use crate::sequence::Sequence;
use crate::simd::load;
use crate::structure::Neighbours;
use crate::{Progress, Result};

/// Only so many distinct decoys, the best, are candidates for the truth: cost stays linear.
const REFERENCES: usize = 64;
/// The references whose contacts choose the distances that are compared.
const SCOUTS: usize = 6;
/// Distances up to this are compared, in ångströms.
const RADIUS: f32 = 24.0;
/// One pair of residues in so many is compared.
const THINNING: u32 = 5;
/// A distance that is off by this much counts half, in ångströms.
const HALF_ERROR: f32 = 1.0;
/// Decoys more alike than this are copies: only the best of them is a reference.
const COPY: f64 = 0.9;
/// References more alike than this begin to share one vote.
const KIN: f64 = 0.3;
/// A decoy whose quality is lower by this is e times less likely to be the truth.
const TEMPERATURE: f64 = 0.05;

/// What its folds count for in the pool quality of a complex; the rest is its interfaces.
const FOLD_SHARE: f64 = 0.1;

/// What the pool needs of a decoy.
pub(crate) struct Trace {
    /// Cα atoms, by position in the target; NaN where absent.
    points: Vec<Vec3>,
    score: f64,
    /// In units of quality.
    merit: Option<f64>,
    /// Of a complex, from a ranker that judges interfaces.
    footprint: Option<Footprint>,
}

impl Trace {
    pub fn new(ranker: &Ranker, placed: &Placed, scored: &Scored) -> Self {
        let score = ranker.score(placed, &scored.total);
        let mut points = vec![Vec3::NAN; placed.target_length];
        for (residue, &position) in placed.backbone.residues.iter().zip(&placed.positions) {
            points[position] = residue.ca;
        }
        let footprint =
            scored
                .bindings
                .as_ref()
                .zip(scored.interface_quality)
                .map(|(bindings, quality)| {
                    let facing = bindings
                        .deciding()
                        .iter()
                        .flat_map(|binding| &binding.facing);
                    Footprint {
                        quality,
                        contacts: facing
                            .map(|pair| pair.residues.map(|i| placed.positions[i as usize] as u32))
                            .collect(),
                    }
                });
        Self {
            footprint,
            points,
            score,
            merit: match ranker.scoring().pools_by_score {
                true => Some(-TEMPERATURE * score),
                false => ranker.quality(placed, &scored.total),
            },
        }
    }

    /// Gives the residue at each position in the target another.
    fn move_to(&mut self, positions: &[Option<usize>]) {
        for position in self
            .footprint
            .iter_mut()
            .flat_map(|own| own.contacts.as_flattened_mut())
        {
            *position = positions[*position as usize].map_or(*position, |k| k as u32);
        }
        let before = std::mem::replace(&mut self.points, vec![Vec3::NAN; positions.len()]);
        for (point, position) in before.into_iter().zip(positions) {
            if let Some(k) = *position {
                self.points[k] = point;
            }
        }
    }

    /// Padded to whole vectors; an absent residue is very far from everything.
    fn distances(&self, pairs: &[(u32, u32)]) -> Vec<f32> {
        let mut distances: Vec<f32> = pairs
            .iter()
            .map(|&(i, j)| {
                self.points[i as usize]
                    .distance(self.points[j as usize])
                    .min(1e6)
            })
            .collect();
        distances.resize(pairs.len().next_multiple_of(16), 1e6);
        distances
    }

    fn contacts(&self) -> Vec<(u32, u32)> {
        let (present, points): (Vec<u32>, Vec<Vec3>) = (0..)
            .zip(self.points.iter().copied())
            .filter(|(_, point)| point.is_finite())
            .unzip();
        let neighbours = Neighbours::new(&points);
        let pairs = points.iter().zip(&present).flat_map(|(&point, &i)| {
            neighbours
                .around(point, RADIUS)
                .into_iter()
                .map(move |hit| (i, hit.0))
        });
        pairs
            .map(|(i, k)| (i, present[k as usize]))
            .filter(|&(i, j)| j > i + 2 && (i + j * 2) % THINNING == 0)
            .collect()
    }
}

pub(crate) fn qualities(
    mut traces: Vec<Trace>,
    target: &Sequence,
    progress: &Progress,
) -> Result<Vec<f64>> {
    relabel(&mut traces, target, progress)?;
    let folds = fold_qualities(&traces, progress)?;
    let footprints: Option<Vec<Footprint>> =
        traces.into_iter().map(|trace| trace.footprint).collect();
    Ok(match footprints.map(pool_interfaces::qualities) {
        Some(interfaces) => folds
            .iter()
            .zip(interfaces)
            .map(|(fold, interface)| interface + FOLD_SHARE * (fold - interface))
            .collect(),
        None => folds,
    })
}

fn fold_qualities(traces: &[Trace], progress: &Progress) -> Result<Vec<f64>> {
    let mut order: Vec<&Trace> = traces.iter().collect();
    order.sort_by(|a, b| a.score.total_cmp(&b.score));
    progress.start("pooling", 2 * traces.len());
    let (_, scouts) = distinct(&order, &order[..order.len().min(1)], SCOUTS, progress)?;
    let scouts: Vec<&Trace> = scouts.iter().map(|scout| scout.0).collect();
    let (pairs, references) = distinct(&order, &scouts, REFERENCES, progress)?;
    let merits = merits(
        &references
            .iter()
            .map(|reference| reference.0)
            .collect::<Vec<_>>(),
    );
    let best = merits.iter().copied().fold(f64::MIN, f64::max);
    let weight = |((_, own), merit): (&(&Trace, Vec<f32>), f64)| {
        let kin =
            |other: &(&Trace, Vec<f32>)| ((similarity(&other.1, own) - KIN) / (1.0 - KIN)).max(0.0);
        ((merit - best) / TEMPERATURE).exp() / references.iter().map(kin).sum::<f64>().max(1.0)
    };
    let weights: Vec<f64> = references.par_iter().zip(merits).map(weight).collect();
    let total: f64 = weights.iter().sum();
    let quality = |trace: &Trace| {
        let own = trace.distances(&pairs);
        let expected: f64 = references
            .iter()
            .zip(&weights)
            .map(|(truth, weight)| weight * similarity(&own, &truth.1))
            .sum();
        progress.step().map(|()| expected / total)
    };
    traces.par_iter().map(quality).collect()
}

/// Copies of a chain may come in any order: each decoy's are put in that of the best decoy.
fn relabel(traces: &mut [Trace], target: &Sequence, progress: &Progress) -> Result<()> {
    let best = traces.iter().min_by(|a, b| a.score.total_cmp(&b.score));
    let Some(best) = best.filter(|_| target.chains().len() > 1) else {
        return Ok(());
    };
    let reference = Reference::new(target.clone(), best.points.clone());
    traces.par_iter_mut().try_for_each(|trace| {
        if let Some(positions) = reference.map(target, &trace.points) {
            trace.move_to(&positions);
        }
        progress.check()
    })
}

type Compared<'a> = (Vec<(u32, u32)>, Vec<(&'a Trace, Vec<f32>)>);

/// The pairs that `scouts` have in contact, and the first `count` decoys that are no copy of an
/// earlier one, with their distances.
fn distinct<'a>(
    order: &[&'a Trace],
    scouts: &[&Trace],
    count: usize,
    progress: &Progress,
) -> Result<Compared<'a>> {
    let pairs: Vec<(u32, u32)> = scouts
        .iter()
        .flat_map(|scout| scout.contacts())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let mut kept: Vec<(&Trace, Vec<f32>)> = Vec::new();
    for &trace in order {
        progress.check()?;
        let own = trace.distances(&pairs);
        if !kept.iter().any(|other| similarity(&own, &other.1) > COPY) {
            kept.push((trace, own));
        }
        if kept.len() == count {
            break;
        }
    }
    Ok((pairs, kept))
}

/// For a ranker without quality, they are the order of the scores spread over a like range.
fn merits(references: &[&Trace]) -> Vec<f64> {
    let standing = |k: usize| -0.2 * k as f64 / references.len() as f64;
    references
        .iter()
        .enumerate()
        .map(|(k, trace)| trace.merit.unwrap_or(standing(k)))
        .collect()
}

/// Like lDDT, but smooth and over a longer range: how well `model` keeps the truth's distances.
fn similarity(model: &[f32], truth: &[f32]) -> f64 {
    #[simd]
    fn sums<S: Simd>(simd: S, model: &[f32], truth: &[f32]) -> (f32, f32) {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let (mut kept, mut tested) = (zero, zero);
        for at in (0..truth.len()).step_by(S::f32s::LEN) {
            let distance = load(simd, truth, at);
            let (error, counts) = (
                load(simd, model, at) - distance,
                distance.simd_lt(RADIUS).select(one, zero),
            );
            kept += counts / (error * error).mul_add(HALF_ERROR.powi(-2), 1.0);
            tested += counts;
        }
        (kept.reduce_sum(), tested.reduce_sum())
    }
    match dispatch!(crate::simd::level(), simd => sums(simd, model, truth)) {
        (_, 0.0) => 1.0,
        (kept, tested) => f64::from(kept / tested),
    }
}
