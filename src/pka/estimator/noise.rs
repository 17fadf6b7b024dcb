//! The noise of a site without gaps, from a fit that had some.

use super::fit::write_terms;
use super::{Data, Gaps};
use crate::bma::Posterior;

/// How many sites' worth of the overall noise steadies an estimate from part of the sites.
pub const STEADYING_SITES: f64 = 10.0;

/// Takes from the noise what the gaps in `rows` put there, since a prediction adds its own.
pub fn without_gaps(weights: Posterior, gaps: &Gaps, data: &Data, rows: &[usize]) -> Posterior {
    let complete = |row: usize| data.present(row) == data.methods.len();
    if rows.iter().all(|&row| complete(row)) {
        return weights;
    }
    let mut terms = vec![0.0; weights.mean.len()];
    let square_and_added = |&row: &usize| {
        write_terms(gaps, data, row, &mut terms);
        let added = if complete(row) {
            0.0
        } else {
            gaps.variance(data, row, &weights)
        };
        (
            (data.measured[row] - weights.predict(&terms)).powi(2),
            added,
        )
    };
    let errors: Vec<(f64, f64)> = rows.iter().map(square_and_added).collect();
    let count = rows.len() as f64;
    let overall = (errors.iter().map(|error| error.0).sum::<f64>() / count).max(1e-30);
    // Scoring for the maximum likelihood of a square whose mean is the noise plus what is added.
    let mut share = 1.0;
    for _ in 0..5 {
        let (mut sum, mut total) = (0.0, 0.0);
        for (square, added) in &errors {
            let weight = (share + added / overall).powi(-2);
            sum += weight * (square - added) / overall;
            total += weight;
        }
        share = (sum / total).clamp(0.1, 1.0);
    }
    let steadied = (share * count + STEADYING_SITES) / (count + STEADYING_SITES);
    Posterior {
        noise: weights.noise * steadied,
        ..weights
    }
}
