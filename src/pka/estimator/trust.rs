//! Keeping a wild value from steering a fit.

use nalgebra::DVector;
use statrs::statistics::{Data as Sample, OrderStatistics};

use super::prior::{NOISE, NOISE_ROWS};
use super::terms::{LEADING, Terms};

/// An error is wild past this many times the largest that so many sites should have.
const WILD: f64 = 1.6;

/// A mean square disagreement past this, in pKa units squared, is a wild prediction and no excuse.
const ABSURD: f64 = 50.0;

/// How much each row counts, by type: less than 1 for a wild value.
#[derive(PartialEq)]
pub struct Trust(pub Vec<Vec<f64>>);

impl Trust {
    pub fn even(terms: &Terms) -> Self {
        Self(
            terms
                .types
                .iter()
                .map(|of| vec![1.0; of.rows.len()])
                .collect(),
        )
    }

    /// From the errors that a fit leaves, or the start if there is none. `groups` has the
    /// coefficients, then -1, of each type that has rows.
    pub fn new(terms: &Terms, mut groups: impl Iterator<Item = DVector<f64>>) -> Self {
        let methods = terms.data.methods.len();
        let mut z = DVector::zeros(terms.count + 1);
        let squares = terms.types.iter().map(|of| {
            let coefficients = (!of.rows.is_empty()).then(|| groups.next()).flatten();
            let square = |&row: &usize| {
                terms.write(row, z.as_mut_slice());
                let error = coefficients
                    .as_ref()
                    .map_or(z[terms.count], |of| of.dot(&z));
                // Where the methods see a large shift, or disagree, a large error is no surprise.
                let doubt = z[LEADING - 1].powi(2)
                    + z.rows(LEADING, methods).norm_squared() / methods as f64;
                let doubt = if doubt < ABSURD { doubt } else { 0.0 };
                error * error / (of.start.noise * (1.0 + 6.0 * doubt.min(4.0)))
            };
            of.rows.iter().map(square).collect()
        });
        let squares: Vec<Vec<f64>> = squares.collect();
        let rows = squares.iter().map(Vec::len).sum::<usize>() as f64;
        // A normal distribution's median square is 0.455 of its variance.
        let median = Sample::new(squares.concat()).median() / 0.455;
        let noise = (rows * median + NOISE_ROWS * NOISE[0].0) / (rows + NOISE_ROWS);
        let most = WILD.powi(2) * 2.0 * rows.ln() * noise;
        // Past that, a value's pull on the fit falls as its error grows.
        let trust = |square: &f64| (most / square).min(1.0).powi(2);
        Self(
            squares
                .iter()
                .map(|squares| squares.iter().map(trust).collect())
                .collect(),
        )
    }
}
