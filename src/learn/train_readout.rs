//! Training the weights that combine belief propagation's results, with the field held fixed.

use super::statistics::quantile;
use crate::Result;
use crate::ranking::Optimiser;
use crate::ranking::features::FEATURES;
use crate::ranking::{Features, Loss, Scoring};

const BUDGET: usize = 300;
/// The prior's precision for the logarithm of the scale, in targets' worth of loss.
const SCALE_STIFFNESS: f64 = 0.5;

/// A decoy, as the read-out sees it.
pub(crate) struct Row {
    /// Under the starting read-out, faults included, per residue of the target.
    pub start: f64,
    /// Per residue of the target.
    pub features: Features,
    pub ideal: f64,
}

pub(crate) struct List {
    pub rows: Vec<Row>,
    pub loss: Loss,
    pub weight: f64,
}

pub(crate) struct Readout {
    /// The new weights are `scale` times the starting ones, plus `change`.
    pub scale: f64,
    pub change: Features,
    pub curve: Vec<f64>,
}

/// The typical spread of a column among one target's decoys.
fn spread(lists: &[Vec<Vec<f64>>], k: usize) -> f64 {
    let variance = |list: &Vec<Vec<f64>>| {
        let mean = list.iter().map(|row| row[k]).sum::<f64>() / list.len() as f64;
        list.iter().map(|row| (row[k] - mean).powi(2)).sum::<f64>() / list.len() as f64
    };
    (lists.iter().map(variance).sum::<f64>() / lists.len() as f64).sqrt()
}

/// `stiffness` is the prior's precision for each standardised weight, in targets' worth of loss.
/// Without one, only the scale is learned.
pub(crate) fn fit(lists: &[List], optimiser: Optimiser, stiffness: Option<f64>) -> Result<Readout> {
    let columns = |row: &Row| [&[row.start], &row.features.to_array()[..]].concat();
    let table: Vec<Vec<Vec<f64>>> = lists
        .iter()
        .map(|list| list.rows.iter().map(columns).collect())
        .collect();
    let unit = |k: usize| {
        Some(spread(&table, k))
            .filter(|&spread| spread > 1e-9 && (stiffness.is_some() || k == 0))
            .map_or(0.0, f64::recip)
    };
    let units: Vec<f64> = (0..=FEATURES).map(unit).collect();
    // The scale is a logarithm, so that no handful of targets can turn the ranker round.
    let weights_at = |point: &[f64]| -> Vec<f64> {
        (0..=FEATURES)
            .map(|k| {
                units[k]
                    * if k == 0 {
                        point[0].min(20.0).exp()
                    } else {
                        point[k]
                    }
            })
            .collect()
    };
    let count: f64 = lists.iter().map(|list| list.weight).sum();
    let found = optimiser.minimise(vec![0.0; FEATURES + 1], BUDGET, |point| {
        let weights = weights_at(point);
        let stiffness = |k: usize| {
            if k == 0 {
                SCALE_STIFFNESS
            } else {
                stiffness.unwrap_or(1.0)
            }
        };
        let mut value: f64 = (0..=FEATURES)
            .map(|k| 0.5 * stiffness(k) * point[k] * point[k])
            .sum();
        let mut gradient: Vec<f64> = (0..=FEATURES).map(|k| stiffness(k) * point[k]).collect();
        for (list, rows) in lists.iter().zip(&table) {
            let scores: Vec<f64> = rows
                .iter()
                .map(|row| row.iter().zip(&weights).map(|(x, w)| x * w).sum())
                .collect();
            let (part, derivatives) = list.loss.of(
                &scores,
                &list.rows.iter().map(|row| row.ideal).collect::<Vec<_>>(),
            );
            value += list.weight * part;
            for (k, sum) in gradient.iter_mut().enumerate() {
                *sum += list.weight
                    * rows
                        .iter()
                        .zip(&derivatives)
                        .map(|(row, slope)| slope * row[k])
                        .sum::<f64>()
                    * if k == 0 { weights[0] } else { units[k] };
            }
        }
        Ok((
            value / count,
            gradient.into_iter().map(|slope| slope / count).collect(),
        ))
    })?;
    let weights = weights_at(&found.point);
    let scale = if units[0] == 0.0 { 1.0 } else { weights[0] };
    Ok(Readout {
        scale,
        change: Features::from_array(std::array::from_fn(|k| weights[k + 1])),
        curve: found.curve,
    })
}

impl Scoring {
    pub(crate) fn rescale(&mut self, factor: f64) {
        self.readout = self.readout.times(factor);
        self.absent_cost *= factor;
        self.break_cost *= factor;
    }

    /// Raises the cost of an absent residue beyond that of the worst among `residues`, by half
    /// again, since leaving one out also relieves its neighbours. A break costs as much.
    pub(crate) fn price_faults<'a>(&mut self, residues: impl Iterator<Item = &'a Features>) {
        let mut costs: Vec<f64> = residues
            .map(|features| self.readout.dot(features))
            .collect();
        let (usual, bad) = (quantile(&mut costs, 0.5), quantile(&mut costs, 0.999));
        self.absent_cost = self.absent_cost.max(usual + 1.5 * (bad - usual));
        self.break_cost = self.break_cost.max(bad - usual);
    }
}
