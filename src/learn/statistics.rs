//! The few statistics that evaluating a ranker needs.

use rand::{RngExt, SeedableRng};

const RESAMPLES: usize = 2000;

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// 0 when either side is constant.
pub(crate) fn pearson(a: &[f64], b: &[f64]) -> f64 {
    let (mean_a, mean_b) = (mean(a), mean(b));
    let sum = |f: fn(f64, f64) -> f64| {
        std::iter::zip(a, b)
            .map(|(a, b)| f(a - mean_a, b - mean_b))
            .sum::<f64>()
    };
    let spread = (sum(|a, _| a * a) * sum(|_, b| b * b)).sqrt();
    if spread > 1e-20 {
        sum(|a, b| a * b) / spread
    } else {
        0.0
    }
}

pub(crate) fn spearman(a: &[f64], b: &[f64]) -> f64 {
    pearson(&ranks(a), &ranks(b))
}

/// The chance that a positive has a higher value than a negative; `None` without both.
pub(crate) fn auc(values: &[f64], is_positive: &[bool]) -> Option<f64> {
    let positives = ranks(values)
        .into_iter()
        .zip(is_positive)
        .filter(|pair| *pair.1);
    let (count, sum) = positives.fold((0.0, 0.0), |(count, sum), (rank, _)| {
        (count + 1.0, sum + rank)
    });
    let pairs = count * (values.len() as f64 - count);
    (pairs > 0.0).then(|| (sum - 0.5 * count * count) / pairs)
}

/// Ties share their mean rank.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        (sorted.partition_point(|v| v < value) + sorted.partition_point(|v| v <= value)) as f64
            / 2.0
    };
    values.iter().map(rank).collect()
}

pub(crate) fn quantile(values: &mut [f64], share: f64) -> f64 {
    let index = ((values.len() - 1) as f64 * share).round() as usize;
    *values.select_nth_unstable_by(index, f64::total_cmp).1
}

/// A mean over targets, with its 95% bootstrap interval.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Estimate {
    pub mean: f64,
    pub lower: f64,
    pub upper: f64,
}

impl Estimate {
    pub(crate) fn of(values: &[f64], seed: u64) -> Self {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
        let mut resample = || {
            values
                .iter()
                .map(|_| values[random.random_range(0..values.len())])
                .sum::<f64>()
                / values.len() as f64
        };
        let mut means: Vec<f64> = (0..RESAMPLES).map(|_| resample()).collect();
        Self {
            mean: mean(values),
            lower: quantile(&mut means, 0.025),
            upper: quantile(&mut means, 0.975),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_their_rank() {
        // Ranks (1, 2.5, 2.5, 4) against (1, 2, 3, 4).
        assert!(
            (spearman(&[1.0, 5.0, 5.0, 9.0], &[0.1, 0.2, 0.3, 7.0]) - 0.9_f64.sqrt()).abs() < 1e-12
        );
    }

    #[test]
    fn auc_is_the_share_of_pairs_in_the_right_order() {
        let found = auc(
            &[0.1, 0.4, 0.4, 0.8, 0.3],
            &[false, false, true, true, true],
        );
        assert_eq!((found, auc(&[0.1], &[true])), (Some(4.5 / 6.0), None));
    }

    #[test]
    fn the_interval_is_two_standard_errors_wide_each_way() {
        let values: Vec<f64> = (0..400).map(|k| f64::from(k % 2)).collect();
        let estimate = Estimate::of(&values, 1);
        assert!((estimate.upper - estimate.lower - 2.0 * 1.96 * 0.025).abs() < 0.01);
    }
}
