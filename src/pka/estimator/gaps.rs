//! Standing in for a method that gave no value, and the variance that this adds.
//!
//! A gap is filled with the site's level (the mean of the methods that are there, each less
//! its typical value) plus the missing method's typical value.

use nalgebra::DMatrix;

use super::Data;
use crate::bma::{Posterior, cross_products};

#[derive(Clone)]
pub struct Gaps {
    /// Each method's mean, as if it had predicted every site.
    pub typical: Vec<f64>,
    /// The mean square difference between each two methods, less their typical values.
    pub disagreement: DMatrix<f64>,
}

impl Gaps {
    pub fn new(data: &Data, rows: &[usize]) -> Self {
        let methods = data.methods.len();
        let mut gaps = Self {
            typical: vec![0.0; methods],
            disagreement: DMatrix::zeros(methods, methods),
        };
        let complete = rows.iter().all(|&row| data.present(row) == methods);
        // A method that covers only acids has a low mean, but no low bias: sites and methods
        // are fitted in turn.
        let mut mean_level = 0.0;
        for _ in 0..if complete { 1 } else { 4 } {
            let levels: Vec<f64> = rows.iter().map(|&row| gaps.level(data, row)).collect();
            mean_level = levels.iter().sum::<f64>() / rows.len() as f64;
            for (typical, values) in gaps.typical.iter_mut().zip(&data.methods) {
                let offsets = rows
                    .iter()
                    .zip(&levels)
                    .map(|(&row, level)| values[row] - level)
                    .filter(|offset| !offset.is_nan());
                let (sum, count) = offsets.fold((0.0, 0.0), |(sum, count), offset| {
                    (sum + offset, count + 1.0)
                });
                *typical = sum / f64::max(count, 1.0);
            }
        }
        gaps.typical
            .iter_mut()
            .for_each(|typical| *typical += mean_level);
        gaps.disagreement = gaps.disagreement(data, rows, complete);
        gaps
    }

    fn disagreement(&self, data: &Data, rows: &[usize], complete: bool) -> DMatrix<f64> {
        let p = data.methods.len();
        // Over the sites that both methods predict, Σ (a - b)² = Σ a² + Σ b² - 2 Σ ab.
        let sums = cross_products(if complete { p } else { 3 * p }, rows, |row, z| {
            let level = self.fill(data, row, &mut z[..p]);
            for j in 0..p {
                z[j] -= level;
                if !complete {
                    z[p + j] = z[j] * z[j];
                    z[2 * p + j] = f64::from(!data.methods[j][row].is_nan());
                }
            }
        });
        let squares = |i: usize, j: usize| {
            if complete {
                sums[(i, i)]
            } else {
                sums[(p + i, 2 * p + j)]
            }
        };
        let count = |i: usize, j: usize| {
            if complete {
                rows.len() as f64
            } else {
                sums[(2 * p + i, 2 * p + j)]
            }
        };
        let total = |i, j| (squares(i, j) + squares(j, i) - 2.0 * sums[(i, j)]).max(0.0);
        let pairs = || (0..p).flat_map(|i| (0..i).map(move |j| (i, j)));
        let usual = pairs().map(|(i, j)| total(i, j)).sum::<f64>()
            / pairs().map(|(i, j)| count(i, j)).sum::<f64>().max(1.0);
        // One site's worth of the usual disagreement serves two methods that never meet.
        DMatrix::from_fn(p, p, |i, j| {
            if i == j {
                0.0
            } else {
                (total(i, j) + usual) / (count(i, j) + 1.0)
            }
        })
    }

    pub fn level(&self, data: &Data, row: usize) -> f64 {
        let centred = data
            .methods
            .iter()
            .zip(&self.typical)
            .map(|(values, typical)| values[row] - typical);
        let (sum, count) = centred
            .filter(|value| !value.is_nan())
            .fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        sum / f64::max(count, 1.0)
    }

    /// Writes each method less its typical value, with the level for a gap; returns the level.
    pub fn fill(&self, data: &Data, row: usize, centred: &mut [f64]) -> f64 {
        let level = self.level(data, row);
        for ((centred, values), typical) in centred.iter_mut().zip(&data.methods).zip(&self.typical)
        {
            *centred = if values[row].is_nan() {
                level
            } else {
                values[row] - typical
            };
        }
        level
    }

    /// The expected square of what the missing values would have changed in the prediction.
    pub fn variance(&self, data: &Data, row: usize, weights: &Posterior) -> f64 {
        let (missing, present): (Vec<usize>, Vec<usize>) =
            (0..data.methods.len()).partition(|&j| data.methods[j][row].is_nan());
        let towards = |i: usize| {
            present
                .iter()
                .map(|&j| self.disagreement[(j, i)])
                .sum::<f64>()
                / present.len() as f64
        };
        let within = present.iter().map(|&j| towards(j)).sum::<f64>() / present.len() as f64;
        let distances: Vec<(usize, f64)> = missing.iter().map(|&i| (i, towards(i))).collect();
        let mut variance = 0.0;
        for &(i, from_i) in &distances {
            for &(j, from_j) in &distances {
                let errors = (from_i + from_j - within - self.disagreement[(i, j)]) / 2.0;
                variance += errors
                    * (weights.mean[i + 1] * weights.mean[j + 1]
                        + weights.covariance[(i + 1, j + 1)]);
            }
        }
        variance.max(0.0)
    }
}
