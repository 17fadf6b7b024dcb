//! Regression whose errors follow Student's t, so that a wild value does not steer it (Lange,
//! Little & Taylor, J. Am. Stat. Assoc. 84:881, 1989).

use nalgebra::{DMatrix, DVector};

#[derive(Clone, Copy)]
pub struct Student {
    pub freedom: f64,
    /// The square of its scale.
    pub variance: f64,
}

impl Student {
    /// How much a row with this error counts.
    pub fn weight(self, error: f64) -> f64 {
        (self.freedom + 1.0) / (self.freedom + error * error / self.variance)
    }
}

/// The most probable coefficients, each with a normal prior: its mean and standard deviation.
/// A row stands for as many observations as `counts` says.
pub fn robust_fit(
    design: &DMatrix<f64>,
    targets: &DVector<f64>,
    counts: &[f64],
    priors: &[(f64, f64)],
    errors: Student,
) -> DVector<f64> {
    const ROUNDS: usize = 10;
    let mut weights = DVector::from_column_slice(counts);
    let mut coefficients = DVector::zeros(priors.len());
    for _ in 0..ROUNDS {
        let mut weighted = design.transpose();
        (weighted.column_iter_mut().zip(&weights))
            .for_each(|(mut row, &weight)| row *= weight / errors.variance);
        let (mut precision, mut pull) = (&weighted * design, &weighted * targets);
        for (term, (mean, sd)) in priors.iter().enumerate() {
            precision[(term, term)] += sd.powi(-2);
            pull[term] += mean * sd.powi(-2);
        }
        coefficients = precision
            .cholesky()
            .map_or(coefficients, |factor| factor.solve(&pull));
        let left = targets - design * &coefficients;
        weights = DVector::from_fn(counts.len(), |row, _| {
            counts[row] * errors.weight(left[row])
        });
    }
    coefficients
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_of_the_posterior_vanishes_at_the_fit() {
        let design = DMatrix::from_fn(12, 2, |row, term| (row as f64 / 4.0).powi(term as i32));
        let targets = DVector::from_fn(12, |row, _| {
            if row == 3 {
                40.0
            } else {
                row as f64 / 2.0 + 0.1 * (row as f64).sin()
            }
        });
        let (priors, errors) = (
            [(0.0, 1.0), (1.0, 0.5)],
            Student {
                freedom: 4.0,
                variance: 0.3,
            },
        );
        let loss = |at: &DVector<f64>| {
            let left = &targets - &design * at;
            let prior = priors
                .iter()
                .zip(at)
                .map(|((mean, sd), value)| ((value - mean) / sd).powi(2) / 2.0);
            prior.sum::<f64>()
                + left
                    .iter()
                    .map(|error| 2.5 * (error * error / 1.2).ln_1p())
                    .sum::<f64>()
        };
        let found = robust_fit(&design, &targets, &[1.0; 12], &priors, errors);
        assert!((found[1] - 2.0).abs() < 0.15, "{found}");
        for term in 0..2 {
            let step = DVector::from_fn(2, |k, _| 1e-5 * f64::from(k == term));
            assert!((loss(&(&found + &step)) - loss(&(&found - &step))).abs() / 2e-5 < 1e-3);
        }
    }
}
