//! Weighted sums over subsets of columns, and the average that they give.

use nalgebra::{DMatrix, DVector};

use super::{Moments, Posterior};

/// How many of the most probable subsets are reported.
pub(super) const REPORTED: usize = 10;

#[derive(Clone, Debug)]
pub struct Subset {
    /// Counted from 0, ascending.
    pub columns: Vec<usize>,
    pub probability: f64,
}

pub struct Average {
    /// Of the intercept, then each column's coefficient.
    pub posterior: Posterior,
    pub inclusion: Vec<f64>,
    /// Most probable first.
    pub subsets: Vec<Subset>,
    /// Monte Carlo standard errors of each coefficient and inclusion probability; none if exact.
    pub errors: Option<Vec<(f64, f64)>>,
}

/// Weighted sums over some subsets, on the scale of the correlations.
pub(super) struct Tally {
    /// Σ w (v vᵀ + s² (XᵀX)⁻¹) for v = (-1, β), so that the corner is Σ w.
    pub second: DMatrix<f64>,
    /// Σ w s².
    pub noise: f64,
    /// Σ w over the subsets that hold each column, which count from 1.
    pub inclusion: DVector<f64>,
    /// The heaviest subsets, with w for a probability.
    pub heaviest: Vec<Subset>,
}

impl Tally {
    pub fn new(columns: usize) -> Self {
        Self {
            second: DMatrix::zeros(columns + 1, columns + 1),
            noise: 0.0,
            inclusion: DVector::zeros(columns + 1),
            heaviest: Vec::new(),
        }
    }

    /// Adds in the order given, so that threads change no digit.
    pub fn sum(columns: usize, tallies: &[Self]) -> Self {
        let mut sum = Self::new(columns);
        for tally in tallies {
            sum.second += &tally.second;
            sum.noise += tally.noise;
            sum.inclusion += &tally.inclusion;
            sum.heaviest.extend_from_slice(&tally.heaviest);
        }
        sum
    }

    pub fn average(&self, moments: &Moments) -> Average {
        let rows = moments.rows as f64;
        let total = self.second[(0, 0)];
        // With no subset to fit, as when every column is constant, the mean alone is left.
        let (per_weight, noise) = match total > 0.0 {
            true => (1.0 / total, self.noise / total),
            false => (0.0, moments.correlation[(0, 0)] / (rows - 1.0)),
        };
        let mean = self.second.column(0) * -per_weight;
        let inclusion: Vec<f64> = self
            .inclusion
            .iter()
            .skip(1)
            .map(|w| (w * per_weight).min(1.0))
            .collect();
        let mut posterior = Posterior {
            covariance: &self.second * per_weight - &mean * mean.transpose(),
            mean,
            noise: noise * moments.scales[0].powi(2) * moments.correlation[(0, 0)],
            freedom: (rows - 1.0 - inclusion.iter().sum::<f64>()).max(1.0),
        }
        .mapped(&moments.to_units());
        posterior.mean[0] += moments.means[0];
        posterior.covariance[(0, 0)] += posterior.noise / rows;

        let mut subsets = self.heaviest.clone();
        subsets.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        subsets.truncate(REPORTED);
        for subset in &mut subsets {
            subset.probability = (subset.probability * per_weight).min(1.0);
        }
        Average {
            posterior,
            inclusion,
            subsets,
            errors: None,
        }
    }
}
