//! `default`: a [`Start`](super::start::Start), and as much of a correction as the data support.
//!
//! Blocks of [`Terms`] share a prior variance, and each residue type may shift all but the last.
//! A value that is wild against the start, or then against the first fit, is given less weight.

use nalgebra::{DMatrix, DVector};

use super::noise::{self, STEADYING_SITES};
use super::prior::{NOISE, OVERRULING_SITES, SMALL_DEPARTURE, prior};
use super::terms::{LEADING, ResidueType, Terms};
use super::trust::Trust;
use super::{Data, Fit, Fitted, Line};
use crate::bma::{Group, Posterior, Shrunk, cross_products};
use crate::{Progress, Result};

/// With this many sites, half of what they share is expected of a type that has none.
const CARRYING_SITES: f64 = 30.0;
/// With fewer sites than this, the least that the weights of a type may sum to.
const HELD_SITES: usize = 15;
const LEAST_WEIGHT: f64 = 0.25;

/// How far a pKa usually lies from the model value.
const SHIFT: f64 = 1.2;

struct Regression {
    /// What standardises each term.
    factors: DVector<f64>,
    /// The types that have rows.
    groups: Vec<Group>,
    shrunk: Shrunk,
}

impl ResidueType {
    /// The noise by which its rows are weighed. The full ratio would leave the hard types with
    /// too little say in weights that they, too, must use.
    fn discount(&self) -> f64 {
        self.start.noise.sqrt()
    }
}

impl Regression {
    fn new(terms: &Terms, trust: &Trust, rows: &[usize], progress: &Progress) -> Result<Self> {
        let group = |(of, trust): (&ResidueType, &Vec<f64>)| {
            let mut trust = trust.iter();
            let products = cross_products(terms.count + 1, &of.rows, |row, z| {
                terms.write(row, z);
                let root = trust
                    .next()
                    .map_or(0.0, |trust| (trust / of.discount()).sqrt());
                z.iter_mut().for_each(|term| *term *= root);
            });
            let most = if of.rows.len() < OVERRULING_SITES {
                SMALL_DEPARTURE
            } else {
                f64::INFINITY
            };
            let mut leeway = vec![(1.0, most); terms.count];
            // The second term is the same throughout a type, so the first does its work.
            leeway[..2].copy_from_slice(&[(of.start.noise, f64::INFINITY), (1.0, 1e-9)]);
            Group { products, leeway }
        };
        let types = terms.types.iter().zip(&trust.0);
        let mut groups: Vec<Group> = types
            .filter(|of| !of.0.rows.is_empty())
            .map(group)
            .collect();
        let total: DMatrix<f64> = groups.iter().map(|group| &group.products).sum();
        let factors = terms.factors(rows, &total);
        let scaling = &factors * factors.transpose();
        groups
            .iter_mut()
            .for_each(|group| group.products.component_mul_assign(&scaling));
        let shrunk = Shrunk::new(&prior(terms, rows.len()), &groups, rows.len(), progress)?;
        Ok(Self {
            factors,
            groups,
            shrunk,
        })
    }

    /// The probability that a method's shared weight is not 0, from even odds, by the ratio of
    /// posterior to prior density at 0 (Dickey, Ann. Math. Stat. 42:204, 1971).
    fn inclusions(&self, terms: &Terms, shared: &Posterior) -> Vec<f64> {
        let log_density = |mean: f64, variance: f64| {
            -(mean * mean / variance.max(1e-300) + variance.max(1e-300).ln()) / 2.0
        };
        let map = terms.to_weights(&terms.other, &self.factors);
        let variances = map.component_mul(&map) * &self.shrunk.prior_variances;
        let inclusion = |(&start, weight): (&f64, usize)| {
            let before = log_density(start, variances[weight]);
            let after = log_density(shared.mean[weight], shared.sd(weight).powi(2));
            1.0 / (1.0 + (after - before).exp())
        };
        terms
            .other
            .start
            .weights
            .iter()
            .zip(1..)
            .map(inclusion)
            .collect()
    }

    /// Each group's noise as a multiple of the overall noise: cysteines are harder than lysines.
    fn noise_ratios(&self, terms: &Terms, rows: usize) -> Vec<f64> {
        let squares = |(group, fit): (&Group, &Posterior)| {
            let v = fit.mean.push(-1.0);
            v.dot(&(&group.products * &v)).max(1e-300)
        };
        let squares: Vec<f64> = self
            .groups
            .iter()
            .zip(&self.shrunk.groups)
            .map(squares)
            .collect();
        let overall = squares.iter().sum::<f64>() / rows as f64;
        let ratio = |(squares, of): (&f64, &ResidueType)| {
            (of.discount() * squares / overall + of.start.noise * STEADYING_SITES)
                / (of.rows.len() as f64 + STEADYING_SITES)
        };
        squares
            .iter()
            .zip(terms.types.iter().filter(|of| !of.rows.is_empty()))
            .map(ratio)
            .collect()
    }

    /// For a type with no measurements, which may differ from the others as they differ among
    /// themselves, and is no easier than sites usually are.
    fn unseen(&self, of: &ResidueType, rows: usize) -> Posterior {
        let mut unseen = self.shrunk.shared.clone();
        // An offset or a slope that a few acids share says little of a lysine.
        for term in 0..LEADING {
            let dropped = unseen.mean[term] * CARRYING_SITES / (rows as f64 + CARRYING_SITES);
            unseen.mean[term] -= dropped;
            unseen.covariance[(term, term)] += dropped * dropped;
        }
        for (term, variance) in self.shrunk.between_groups.iter().enumerate() {
            unseen.covariance[(term, term)] += variance * of.start.noise;
        }
        unseen.noise = unseen.noise.max(NOISE[0].0) * of.start.noise;
        unseen
    }
}

/// Keeps a type with few sites from running against its methods: the sum of
/// its weights is held to a floor, and the other coefficients move as they covary with it.
fn held_to_methods(mut weights: Posterior, methods: usize, sites: usize) -> Posterior {
    let short = LEAST_WEIGHT - weights.mean.rows(1, methods).sum();
    let covariances = weights.covariance.columns(1, methods).column_sum();
    let variance = covariances.rows(1, methods).sum();
    if (1..HELD_SITES).contains(&sites) && short > 0.0 && variance > 0.0 {
        let step = covariances * (short / variance);
        weights.covariance += &step * step.transpose();
        weights.mean += step;
    }
    weights
}

/// How well the methods of `data` explain `rows`, for comparing sets of methods.
pub fn log_evidence(data: &Data, rows: &[usize], progress: &Progress) -> Result<f64> {
    let terms = Terms::new(data, rows);
    let regression = Regression::new(&terms, &Trust::even(&terms), rows, progress)?;
    Ok(regression.shrunk.log_evidence)
}

pub fn fit(data: &Data, rows: &[usize], progress: &Progress) -> Result<Fitted> {
    let terms = Terms::new(data, rows);
    let trust = Trust::new(&terms, std::iter::empty());
    let mut regression = Regression::new(&terms, &trust, rows, progress)?;
    let groups = regression.shrunk.groups.iter();
    let second = Trust::new(
        &terms,
        groups.map(|of| of.mean.push(-1.0).component_mul(&regression.factors)),
    );
    if second != trust {
        regression = Regression::new(&terms, &second, rows, progress)?;
    }

    let weights = |of: &ResidueType, correction: &Posterior| {
        terms.weights(of, &regression.factors, correction)
    };
    let finished = |of: &ResidueType, correction: Posterior| {
        let weights = held_to_methods(weights(of, &correction), data.methods.len(), of.rows.len());
        noise::without_gaps(weights, &terms.gaps, data, &of.rows)
    };
    let shared = weights(&terms.other, &regression.shrunk.shared);
    let inclusions = regression.inclusions(&terms, &shared).into_iter().zip(1..);
    let methods = inclusions
        .map(|(inclusion, j)| (shared.sd(j), inclusion))
        .collect();
    let shared = Line::new(
        finished(&terms.other, regression.unseen(&terms.other, rows.len())),
        data,
        rows,
    );
    let mut groups = regression
        .shrunk
        .groups
        .iter()
        .zip(regression.noise_ratios(&terms, rows.len()));
    let by_type = terms.types.iter().map(|of| {
        let correction = match (of.rows.is_empty(), of.start.model) {
            (true, None) => return None,
            (true, Some(_)) => regression.unseen(of, rows.len()),
            (false, _) => groups.next().map(|(group, ratio)| Posterior {
                noise: group.noise * ratio,
                ..group.clone()
            })?,
        };
        let (mean, spread) = match of.start.model {
            Some(model) => (model, SHIFT * of.start.noise.sqrt()),
            None => (
                of.rows.iter().map(|&row| data.measured[row]).sum::<f64>() / of.rows.len() as f64,
                shared.spread,
            ),
        };
        Some(Line::steadied(
            finished(of, correction),
            data,
            &of.rows,
            mean,
            spread,
        ))
    });
    let by_type = by_type.collect();
    Ok(Fitted {
        fit: Fit {
            gaps: terms.gaps,
            shared,
            by_type,
        },
        rows: rows.len(),
        methods,
        subsets: Vec::new(),
        errors: None,
    })
}
