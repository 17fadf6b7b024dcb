//! `default`: the plain mean of the methods, and as much of a correction as the data support.
//!
//! The measurement less that mean is regressed on blocks of standardised terms: the mean
//! itself; each method's departure from it; the features; and features times departures.
//! Each residue type may shift all but the last.

use nalgebra::{DMatrix, DVector};

use super::fit::write_terms;
use super::noise::{self, STEADYING_SITES};
use super::{Data, Fit, Fitted, Gaps, Line};
use crate::bma::{Block, Posterior, Prior, Shrunk, cross_products};
use crate::{Progress, Result};

// Prior variances in units of the noise, each with its weight. They run from "no effect" to
// "as large as the noise"; the rare large ones let the data overrule the plain mean entirely.
const FLAT: &[(f64, f64)] = &[(f64::INFINITY, 1.0)];
const SLOPE: &[(f64, f64)] = &[(0.01, 1.0), (0.3, 1.0), (10.0, 1.0), (1e4, 0.01)];
const DEPARTURE: &[(f64, f64)] = &[
    (0.001, 1.0),
    (0.01, 1.0),
    (0.1, 1.0),
    (1.0, 0.3),
    (20.0, 0.03),
    (1e4, 0.001),
];
const FEATURE: &[(f64, f64)] = &[(0.003, 1.0), (0.3, 1.0), (30.0, 0.1)];
const PRODUCT: &[(f64, f64)] = &[(0.001, 1.0), (0.03, 1.0), (1.0, 0.3)];
const TYPE_OFFSET: &[(f64, f64)] = &[(0.01, 1.0), (0.2, 1.0), (4.0, 1.0)];
// A few gross outliers would buy a middling variance; only a real difference pays for this last.
const TYPE_DEPARTURE: &[(f64, f64)] = &[(0.001, 1.0), (0.006, 1.0), (0.04, 1.0), (10.0, 0.001)];
const TYPE_FEATURE: &[(f64, f64)] = &[(0.003, 1.0), (0.3, 1.0)];
/// One type says nothing of how types differ, so another is taken to be off by about the noise.
const LONE_TYPE_OFFSET: &[(f64, f64)] = &[(0.5, 1.0)];

struct Regression {
    gaps: Gaps,
    /// The rows of each residue type that has any, with its place.
    types: Vec<(usize, Vec<usize>)>,
    /// From coefficients of the standardised terms to those of [`Line::posterior`].
    to_weights: DMatrix<f64>,
    /// The mean measurement, which is taken out beforehand.
    mean: f64,
    products: Vec<DMatrix<f64>>,
    shrunk: Shrunk,
}

impl Regression {
    fn new(data: &Data, rows: &[usize], progress: &Progress) -> Result<Self> {
        let (methods, features) = (data.methods.len(), data.features.len());
        let terms = 2 + methods + features * (1 + methods);
        let gaps = Gaps::new(data, rows);
        let mean = rows.iter().map(|&row| data.measured[row]).sum::<f64>() / rows.len() as f64;
        let mut types: Vec<(usize, Vec<usize>)> = Vec::new();
        for &row in rows {
            types.extend((types.len()..=data.types[row]).map(|index| (index, Vec::new())));
            types[data.types[row]].1.push(row);
        }
        types.retain(|(_, rows)| !rows.is_empty());

        let write = |row: usize, z: &mut [f64]| {
            write_terms(&gaps, data, row, &mut z[1..terms]);
            let level = z[2..2 + methods].iter().sum::<f64>() / methods as f64;
            z[2..2 + methods]
                .iter_mut()
                .for_each(|value| *value -= level);
            (z[0], z[1], z[terms]) = (1.0, level, data.measured[row] - mean - level);
        };
        let mut products: Vec<_> = types
            .iter()
            .map(|(_, rows)| cross_products(terms + 1, rows, write))
            .collect();
        let factors = factors(data, rows, &products.iter().sum());
        let scaling = &factors * factors.transpose();
        products
            .iter_mut()
            .for_each(|sums| sums.component_mul_assign(&scaling));

        let is_method = |j: usize| (1..=methods).contains(&j);
        let to_weights = DMatrix::from_fn(terms - 1, terms, |weight, term| {
            let share = f64::from(is_method(weight)) / methods as f64;
            factors[term]
                * match term {
                    0 => f64::from(weight == 0),
                    1 => share,
                    _ if is_method(term - 1) => f64::from(weight == term - 1) - share,
                    _ => f64::from(weight == term - 1),
                }
        });
        let shrunk = Shrunk::new(
            &prior(methods, features, types.len()),
            &products,
            rows.len(),
            progress,
        )?;
        Ok(Self {
            gaps,
            types,
            to_weights,
            mean,
            products,
            shrunk,
        })
    }

    /// Puts back the plain mean, and the units.
    fn weights(&self, correction: &Posterior) -> Posterior {
        let methods = self.gaps.typical.len();
        let mut weights = correction.mapped(&self.to_weights);
        weights.mean[0] += self.mean;
        weights
            .mean
            .rows_mut(1, methods)
            .add_scalar_mut(1.0 / methods as f64);
        weights
    }

    /// Each type's noise as a multiple of the overall noise: cysteines are harder than lysines.
    fn noise_ratios(&self, rows: usize) -> Vec<f64> {
        let squares = |(sums, group): (&DMatrix<f64>, &Posterior)| {
            let v = group.mean.push(-1.0);
            v.dot(&(sums * &v)).max(1e-300)
        };
        let squares: Vec<f64> = self
            .products
            .iter()
            .zip(&self.shrunk.groups)
            .map(squares)
            .collect();
        let overall = squares.iter().sum::<f64>() / rows as f64;
        let ratio = |(squares, (_, rows)): (&f64, &(usize, Vec<usize>))| {
            (squares / overall + STEADYING_SITES) / (rows.len() as f64 + STEADYING_SITES)
        };
        squares.iter().zip(&self.types).map(ratio).collect()
    }

    /// The probability that a method's shared weight is not 0, from even odds, by the ratio of
    /// posterior to prior density at 0 (Dickey, Ann. Math. Stat. 42:204, 1971).
    fn inclusion(&self, shared: &Posterior, method: usize) -> f64 {
        let log_density = |mean: f64, variance: f64| {
            -(mean * mean / variance.max(1e-300) + variance.max(1e-300).ln()) / 2.0
        };
        let map = self.to_weights.row(method + 1);
        let prior_variance = (1..map.len())
            .map(|term| map[term].powi(2) * self.shrunk.prior_variances[term])
            .sum();
        let before = log_density(1.0 / self.gaps.typical.len() as f64, prior_variance);
        let after = log_density(shared.mean[method + 1], shared.sd(method + 1).powi(2));
        1.0 / (1.0 + (after - before).exp())
    }
}

/// What standardises each term, given their cross-products. A method that strays far from the
/// others gets a small factor, and so a weight that is shrunk harder.
fn factors(data: &Data, rows: &[usize], products: &DMatrix<f64>) -> DVector<f64> {
    let (methods, features) = (data.methods.len(), data.features.len());
    // Less than this is rounding, not a signal to be scaled up.
    let factor = |variance: f64| variance.max(1e-6).sqrt().recip();
    let squares = |method: usize| products[(2 + method, 2 + method)];
    let overall = (0..methods).map(squares).sum::<f64>() / (methods * rows.len()) as f64;
    let departures = data.methods.iter().enumerate().map(|(method, values)| {
        let present = rows.iter().filter(|&&row| !values[row].is_nan()).count() as f64;
        // A tenth of the overall variance bounds the factor of a method that is the mean.
        factor(0.9 * (squares(method) + overall) / (present + 1.0) + 0.1 * overall)
    });
    let departures: Vec<f64> = departures.collect();
    let level = factor(products[(1, 1)] / rows.len() as f64);
    [
        &[1.0, level],
        &departures[..],
        &vec![1.0; features],
        &departures.repeat(features),
        &[1.0],
    ]
    .concat()
    .into()
}

fn prior(methods: usize, features: usize, types: usize) -> Prior {
    let blocks = |blocks: &[(usize, &'static [(f64, f64)])]| {
        blocks
            .iter()
            .map(|&(terms, variances)| Block { terms, variances })
            .collect()
    };
    Prior {
        shared: blocks(&[
            (1, FLAT),
            (1, SLOPE),
            (methods, DEPARTURE),
            (features, FEATURE),
            (features * methods, PRODUCT),
        ]),
        departures: match types {
            1 => blocks(&[(1, LONE_TYPE_OFFSET)]),
            _ => blocks(&[
                (1, TYPE_OFFSET),
                (1 + methods, TYPE_DEPARTURE),
                (features, TYPE_FEATURE),
            ]),
        },
    }
}

/// How well the methods of `data` explain `rows`, for comparing sets of methods.
pub fn log_evidence(data: &Data, rows: &[usize], progress: &Progress) -> Result<f64> {
    Ok(Regression::new(data, rows, progress)?.shrunk.log_evidence)
}

pub fn fit(data: &Data, rows: &[usize], progress: &Progress) -> Result<Fitted> {
    let regression = Regression::new(data, rows, progress)?;
    let shrunk = &regression.shrunk;
    let shared = regression.weights(&shrunk.shared);
    let methods = (0..data.methods.len())
        .map(|j| (shared.sd(j + 1), regression.inclusion(&shared, j)))
        .collect();

    let mut unseen = shrunk.shared.clone();
    for (term, variance) in shrunk.between_groups.iter().enumerate() {
        unseen.covariance[(term, term)] += variance;
    }
    let without_gaps = |weights, rows| noise::without_gaps(weights, &regression.gaps, data, rows);
    let shared = Line::new(
        without_gaps(regression.weights(&unseen), rows),
        data,
        rows,
        None,
    );
    let mut by_type = Vec::new();
    for (((index, rows), group), ratio) in regression
        .types
        .iter()
        .zip(&shrunk.groups)
        .zip(regression.noise_ratios(rows.len()))
    {
        let weights = Posterior {
            noise: group.noise * ratio,
            ..regression.weights(group)
        };
        by_type.resize(*index, None);
        by_type.push(Some(Line::new(
            without_gaps(weights, rows),
            data,
            rows,
            Some(&shared),
        )));
    }
    Ok(Fitted {
        fit: Fit {
            gaps: regression.gaps,
            shared,
            by_type,
        },
        rows: rows.len(),
        methods,
        subsets: Vec::new(),
        errors: None,
    })
}
