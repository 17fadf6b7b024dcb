//! Fitted weights, and what they predict for a site.

use statrs::statistics::Statistics;

use super::{Data, Gaps};
use crate::bma::{Posterior, Subset};

/// The weights for one residue type.
#[derive(Clone)]
pub struct Line {
    /// Over these terms: 1; each method, less its typical value; each feature; and each
    /// feature times each method's departure from the mean of the methods.
    pub posterior: Posterior,
    /// How many sites were measured, and their mean and standard deviation: all that there is
    /// to go on for a site that no method predicts.
    pub sites: usize,
    pub mean: f64,
    pub spread: f64,
}

impl Line {
    pub fn new(posterior: Posterior, data: &Data, rows: &[usize]) -> Self {
        let measured = || rows.iter().map(|&row| data.measured[row]);
        Self {
            posterior,
            sites: rows.len(),
            mean: measured().mean(),
            spread: measured().std_dev(),
        }
    }

    /// For one residue type, which may have few `rows` or none. A guess at their `mean` and
    /// `spread` counts as one site more.
    pub fn steadied(
        posterior: Posterior,
        data: &Data,
        rows: &[usize],
        mean: f64,
        spread: f64,
    ) -> Self {
        let values = || rows.iter().map(|&row| data.measured[row]).chain([mean]);
        let count = rows.len() as f64 + 1.0;
        Self {
            posterior,
            sites: rows.len(),
            mean: values().mean(),
            spread: (values().population_variance() + spread * spread / count).sqrt(),
        }
    }
}

pub struct Fit {
    pub gaps: Gaps,
    /// For a residue type without a line of its own.
    pub shared: Line,
    pub by_type: Vec<Option<Line>>,
}

impl Fit {
    /// A site's pKa and the square of its scale. `terms` is room to work in.
    pub fn predict(&self, data: &Data, row: usize, terms: &mut Vec<f64>) -> (f64, f64) {
        let line = self
            .by_type
            .get(data.types[row])
            .and_then(Option::as_ref)
            .unwrap_or(&self.shared);
        let posterior = &line.posterior;
        let methods = data.methods.len();
        terms.resize(posterior.mean.len(), 0.0);
        write_terms(&self.gaps, data, row, terms);
        let mut variance = posterior.variance(terms);
        match data.present(row) {
            0 => {
                return (
                    line.mean,
                    variance.max(line.spread.powi(2))
                        * (1.0 + f64::from(line.sites > 0) / line.sites.max(1) as f64),
                );
            }
            present if present < methods => variance += self.gaps.variance(data, row, posterior),
            _ => {}
        }
        // An absent feature has variance 1 about the 0 that stands for it.
        for (values, term) in data.features.iter().zip(1 + methods..terms.len()) {
            if values[row].is_nan() {
                variance += posterior.mean[term].powi(2) + posterior.sd(term).powi(2);
            }
        }
        (posterior.predict(terms), variance)
    }
}

/// Writes the terms of [`Line::posterior`]. `terms` may end before the features.
pub fn write_terms(gaps: &Gaps, data: &Data, row: usize, terms: &mut [f64]) {
    let (methods, rest) = terms[1..].split_at_mut(data.methods.len());
    let level = gaps.fill(data, row, methods);
    if !rest.is_empty() {
        let (features, products) = rest.split_at_mut(data.features.len());
        for ((term, values), products) in features
            .iter_mut()
            .zip(data.features)
            .zip(products.chunks_mut(methods.len()))
        {
            *term = if values[row].is_nan() {
                0.0
            } else {
                values[row]
            };
            products
                .iter_mut()
                .zip(&*methods)
                .for_each(|(product, value)| *product = *term * (value - level));
        }
    }
    terms[0] = 1.0;
}

/// A [`Fit`], and what else its estimator can say.
pub struct Fitted {
    pub fit: Fit,
    /// How many rows it learnt from.
    pub rows: usize,
    /// The standard deviation of each method's weight, and its inclusion probability.
    pub methods: Vec<(f64, f64)>,
    pub subsets: Vec<Subset>,
    /// The Monte Carlo errors of each weight and inclusion probability, if they were sampled.
    pub errors: Option<Vec<(f64, f64)>>,
}
