//! One set of weights in the model file, to and from the numbers that predict.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::Feature;
use crate::bma::Posterior;
use crate::pka::estimator::Line;

/// pKa = `intercept` + Σ `coefficient` × the method's value, plus the features' terms.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Weights {
    /// How many measured sites they were learnt from.
    pub sites: usize,
    /// On the methods' own values: nothing is centred.
    pub intercept: f64,
    pub methods: Vec<MethodWeight>,
    pub feature_weights: Vec<FeatureWeight>,
    /// The standard deviation of a measurement about the line.
    pub noise: f64,
    /// Of the pKa at `typical`, the methods' coefficients, the features' coefficients, and
    /// then each feature's interactions. Includes the uncertainty over models.
    pub covariance: Vec<Vec<f64>>,
    /// Of the measurements: the prediction for a site that no method covers.
    pub measured_mean: f64,
    pub measured_sd: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct MethodWeight {
    pub name: String,
    pub coefficient: f64,
    pub sd: f64,
    /// That the coefficient is not 0. Not given for single residue types.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inclusion_probability: Option<f64>,
    /// The standard error of `coefficient`, when subsets were sampled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub monte_carlo_error: Option<f64>,
    /// The standard error of `inclusion_probability`, when subsets were sampled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inclusion_monte_carlo_error: Option<f64>,
}

/// The effects of one standard deviation of a feature.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct FeatureWeight {
    pub name: String,
    /// On the pKa.
    pub coefficient: f64,
    pub sd: f64,
    /// On each method's weight.
    pub interactions: Vec<f64>,
}

pub(super) fn to_rows(matrix: &DMatrix<f64>) -> Vec<Vec<f64>> {
    matrix
        .row_iter()
        .map(|row| row.iter().copied().collect())
        .collect()
}

pub(super) fn from_rows(rows: &[Vec<f64>]) -> DMatrix<f64> {
    DMatrix::from_fn(rows.len(), rows.len(), |i, j| rows[i][j])
}

impl Weights {
    pub(super) fn new(
        line: &Line,
        names: &[String],
        features: &[Feature],
        typical: &[f64],
    ) -> Self {
        let posterior = &line.posterior;
        let method = |(name, term): (&String, usize)| MethodWeight {
            name: name.clone(),
            coefficient: posterior.mean[term],
            sd: posterior.sd(term),
            inclusion_probability: None,
            monte_carlo_error: None,
            inclusion_monte_carlo_error: None,
        };
        let first = 1 + names.len();
        let interactions = posterior.mean.as_slice()[first + features.len()..].chunks(names.len());
        let feature =
            |((feature, interactions), term): ((&Feature, &[f64]), usize)| FeatureWeight {
                name: feature.category.as_ref().map_or_else(
                    || feature.name.clone(),
                    |category| format!("{}={category}", feature.name),
                ),
                coefficient: posterior.mean[term],
                sd: posterior.sd(term),
                interactions: interactions.to_vec(),
            };
        let mut weights = Self {
            sites: line.sites,
            intercept: posterior.mean[0],
            methods: names.iter().zip(1..).map(method).collect(),
            feature_weights: features
                .iter()
                .zip(interactions)
                .zip(first..)
                .map(feature)
                .collect(),
            noise: posterior.noise.sqrt(),
            covariance: to_rows(&posterior.covariance),
            measured_mean: line.mean,
            measured_sd: line.spread,
        };
        weights.intercept -= weights.weigh(typical);
        // Rounding can leave the variance of a perfect fit just under 0.
        for (term, row) in weights.covariance.iter_mut().enumerate() {
            row[term] = row[term].max(0.0);
        }
        weights
    }

    fn weigh(&self, values: &[f64]) -> f64 {
        self.methods
            .iter()
            .zip(values)
            .map(|(method, value)| method.coefficient * value)
            .sum()
    }

    pub(super) fn line(&self, typical: &[f64], freedom: f64) -> Line {
        let mut mean = vec![self.intercept + self.weigh(typical)];
        mean.extend(self.methods.iter().map(|method| method.coefficient));
        mean.extend(
            self.feature_weights
                .iter()
                .map(|feature| feature.coefficient),
        );
        mean.extend(
            self.feature_weights
                .iter()
                .flat_map(|feature| &feature.interactions),
        );
        let posterior = Posterior {
            mean: DVector::from_vec(mean),
            covariance: from_rows(&self.covariance),
            noise: self.noise.powi(2),
            freedom,
        };
        Line {
            posterior,
            sites: self.sites,
            mean: self.measured_mean,
            spread: self.measured_sd,
        }
    }

    /// The name, coefficient, standard deviation and inclusion probability of each term.
    pub fn terms(&self) -> Vec<(String, f64, Option<f64>, Option<f64>)> {
        let mut terms = vec![("(intercept)".to_owned(), self.intercept, None, None)];
        terms.extend(self.methods.iter().map(|of| {
            (
                of.name.clone(),
                of.coefficient,
                Some(of.sd),
                of.inclusion_probability,
            )
        }));
        for feature in &self.feature_weights {
            terms.push((
                feature.name.clone(),
                feature.coefficient,
                Some(feature.sd),
                None,
            ));
            let interactions = self.methods.iter().zip(&feature.interactions);
            terms.extend(interactions.map(|(method, &coefficient)| {
                (
                    format!("{} × {}", feature.name, method.name),
                    coefficient,
                    None,
                    None,
                )
            }));
        }
        terms
    }
}
