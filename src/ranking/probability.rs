//! From scores to probabilities. Lower scores are better.

/// Probability that each decoy is the best one.
pub(crate) fn top_one(scores: &[f64]) -> Vec<f64> {
    let log_total = log_partition(scores);
    scores
        .iter()
        .map(|score| (-score - log_total).exp())
        .collect()
}

pub(crate) fn log_partition(scores: &[f64]) -> f64 {
    let lowest = scores.iter().copied().fold(f64::INFINITY, f64::min);
    scores
        .iter()
        .map(|score| (lowest - score).exp())
        .sum::<f64>()
        .ln()
        - lowest
}
