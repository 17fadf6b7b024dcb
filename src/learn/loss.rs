//! List-wise losses over one target's decoys (Kamisetty & Langmead 2009). Lower scores are better.

use crate::compare::Similarity;
use crate::ranking::probability::{log_partition, top_one};
use crate::ranking::{Loss, Truth};

impl Truth {
    /// What a perfect ranker would score the decoy.
    pub(crate) fn ideal_score(self, similarity: &Similarity) -> f64 {
        match self {
            Self::GdtTs => -8.0 * similarity.gdt_ts,
            Self::Rmsd => similarity.rmsd,
            Self::Dockq => {
                -8.0 * similarity
                    .docking
                    .map_or(similarity.gdt_ts, |docking| docking.dockq)
            }
        }
    }

    pub(crate) fn lists_native(self) -> bool {
        self == Self::Rmsd
    }
}

fn log_add(a: f64, b: f64) -> f64 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}

impl Loss {
    /// The loss, and its derivative in each score.
    pub(crate) fn of(self, scores: &[f64], ideal: &[f64]) -> (f64, Vec<f64>) {
        match self {
            Self::CrossEntropy => {
                let wanted = top_one(ideal);
                let loss = log_partition(scores)
                    + std::iter::zip(&wanted, scores)
                        .map(|(p, score)| p * score)
                        .sum::<f64>();
                (
                    loss,
                    std::iter::zip(wanted, top_one(scores))
                        .map(|(p, q)| p - q)
                        .collect(),
                )
            }
            Self::Likelihood => likelihood(scores, ideal),
        }
    }
}

/// Per decoy, so that a long list weighs no more than a short one.
fn likelihood(scores: &[f64], ideal: &[f64]) -> (f64, Vec<f64>) {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| ideal[a].total_cmp(&ideal[b]));
    let (mut tails, mut tail) = (vec![0.0; scores.len()], f64::NEG_INFINITY);
    for &i in order.iter().rev() {
        tail = log_add(tail, -scores[i]);
        tails[i] = tail;
    }
    let (mut derivatives, mut heads, count) = (
        vec![0.0; scores.len()],
        f64::NEG_INFINITY,
        scores.len() as f64,
    );
    for &i in &order {
        heads = log_add(heads, -tails[i]);
        derivatives[i] = (1.0 - (heads - scores[i]).exp()) / count;
    }
    (
        std::iter::zip(scores, tails)
            .map(|(score, tail)| score + tail)
            .sum::<f64>()
            / count,
        derivatives,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn likelihood_is_the_product_of_successive_picks() {
        let weights = [4.0_f64, 1.0, 3.0];
        let (loss, _) = Loss::Likelihood.of(&weights.map(|w| -w.ln()), &[2.0, 3.0, 1.0]);
        assert!(((-3.0 * loss).exp() - 3.0 / 8.0 * 4.0 / 5.0).abs() < 1e-12);
    }

    #[test]
    fn huge_scores_give_finite_losses() {
        for loss in [Loss::CrossEntropy, Loss::Likelihood] {
            let (value, derivatives) = loss.of(&[1e5, -1e5, 3.0], &[1.0, 2.0, 3.0]);
            assert!(value.is_finite() && derivatives.iter().sum::<f64>().abs() < 1e-6);
        }
    }
}
