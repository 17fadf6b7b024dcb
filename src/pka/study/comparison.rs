//! One contestant against the estimator, on the sites that both predict.

use serde::Serialize;
use statrs::statistics::Statistics;

use super::trial::Score;
use crate::bma::signed_rank;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "server", schema(as = ContestantComparison))]
pub struct Comparison {
    /// How many sites both predict. The two are compared on those alone.
    pub sites: usize,
    /// The estimator's RMSE on them.
    pub estimator_rmse: f64,
    /// This contestant's RMSE less the estimator's: positive where the estimator is better.
    pub difference: f64,
    /// Of `difference`, allowing for the rows that splits share (Nadeau & Bengio, 2003).
    pub standard_error: Option<f64>,
    /// One-sided Wilcoxon signed-rank test. It takes splits as independent, and so overstates.
    pub p_value: f64,
    pub significant: bool,
}

pub fn defined(number: f64) -> Option<f64> {
    Some(number).filter(|number| !number.is_nan())
}

impl Comparison {
    pub(super) fn new(
        score: &Score,
        sites: usize,
        test_ratio: f64,
        threshold: f64,
    ) -> Option<Self> {
        let pairs = || {
            (score.rmse.iter().zip(&score.reference)).filter_map(|(ours, theirs)| ours.zip(*theirs))
        };
        let differences: Vec<f64> = pairs().map(|(ours, theirs)| ours - theirs).collect();
        let p_value = signed_rank(&differences);
        let variance =
            differences.iter().variance() * (1.0 / differences.len() as f64 + test_ratio);
        Some(Self {
            sites,
            estimator_rmse: pairs().map(|pair| pair.1).mean(),
            difference: defined(differences.iter().mean())?,
            standard_error: defined(variance.sqrt()),
            p_value,
            significant: p_value < threshold,
        })
    }
}
