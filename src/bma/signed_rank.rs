//! Wilcoxon's signed-rank test.

use statrs::function::erf::erfc;

/// The one-sided p-value for differences that tend to be positive: the normal approximation,
/// with corrections for continuity and ties. Zeros are dropped.
pub fn signed_rank(differences: &[f64]) -> f64 {
    let mut sorted: Vec<f64> = differences.iter().copied().filter(|&d| d != 0.0).collect();
    if sorted.is_empty() {
        return 1.0;
    }
    sorted.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    let n = sorted.len() as f64;
    let mut variance = n * (n + 1.0) * (2.0 * n + 1.0) / 24.0;
    let (mut ranked, mut positive) = (0.0, 0.0);
    for ties in sorted.chunk_by(|a, b| a.abs() == b.abs()) {
        let count = ties.len() as f64;
        positive +=
            (ranked + (count + 1.0) / 2.0) * ties.iter().filter(|&&d| d > 0.0).count() as f64;
        variance -= (count.powi(3) - count) / 48.0;
        ranked += count;
    }
    let z = (positive - n * (n + 1.0) / 4.0 - 0.5) / variance.sqrt();
    erfc(z / std::f64::consts::SQRT_2) / 2.0
}
