//! The terms on which `default` regresses what its start leaves of a measurement: 1; the mean
//! prediction for the site's residue type; the site's own, less that; each method's departure
//! from it; the features; and features times departures.

use nalgebra::{DMatrix, DVector};

use super::fit::write_terms;
use super::start::Start;
use super::{Data, Gaps};
use crate::bma::Posterior;

/// How many terms come before the methods' departures. The last of them is the slope.
pub const LEADING: usize = 3;

pub struct ResidueType {
    pub rows: Vec<usize>,
    pub start: Start,
    /// The mean level of the methods at its rows; without any, that of its model pKa.
    centre: f64,
}

pub struct Terms<'a> {
    pub data: &'a Data<'a>,
    pub gaps: Gaps,
    /// One for each of the data's type names.
    pub types: Vec<ResidueType>,
    /// For a type that has no name there.
    pub other: ResidueType,
    pub count: usize,
}

impl<'a> Terms<'a> {
    pub fn new(data: &'a Data<'a>, rows: &[usize]) -> Self {
        let (methods, gaps) = (data.methods.len(), Gaps::new(data, rows));
        let typical = gaps.typical.iter().sum::<f64>() / methods as f64;
        let of_type = |name: &str, rows: Vec<usize>| {
            let start = Start::new(&data.names, name);
            let centre = match rows.len() {
                0 => start.model.map_or(0.0, |model| model - typical),
                count => rows.iter().map(|&row| gaps.level(data, row)).sum::<f64>() / count as f64,
            };
            ResidueType {
                rows,
                start,
                centre,
            }
        };
        let mut by_type = vec![Vec::new(); data.type_names.len()];
        rows.iter()
            .for_each(|&row| by_type[data.types[row]].push(row));
        Self {
            types: (data.type_names.iter().zip(by_type))
                .map(|(name, rows)| of_type(name, rows))
                .collect(),
            other: of_type("", Vec::new()),
            count: LEADING + methods + data.features.len() * (1 + methods),
            data,
            gaps,
        }
    }

    /// Writes the terms, and then the measurement less the start.
    pub fn write(&self, row: usize, z: &mut [f64]) {
        let (of, methods) = (&self.types[self.data.types[row]], self.data.methods.len());
        write_terms(&self.gaps, self.data, row, &mut z[LEADING - 1..self.count]);
        let centred = &mut z[LEADING..][..methods];
        let values = centred
            .iter()
            .zip(&self.gaps.typical)
            .map(|(centred, typical)| centred + typical);
        let start: f64 = values
            .zip(&of.start.weights)
            .map(|(value, weight)| value * weight)
            .sum();
        let level = centred.iter().sum::<f64>() / methods as f64;
        centred.iter_mut().for_each(|value| *value -= level);
        z[..LEADING].copy_from_slice(&[1.0, of.centre, level - of.centre]);
        z[self.count] = self.data.measured[row] - start;
    }

    /// What standardises each term, given their weighted cross-products over `rows`. A method
    /// that strays far from the others gets a small factor, and so a weight that is shrunk harder.
    pub fn factors(&self, rows: &[usize], products: &DMatrix<f64>) -> DVector<f64> {
        // A few sites on which the methods happen to agree say little about the next, so the
        // usual variance counts as this many more.
        const USUAL_SITES: f64 = 3.0;
        let (methods, features) = (self.data.methods.len(), self.data.features.len());
        let count = rows.len() as f64;
        let mean_square = |term: usize| products[(term, term)] / products[(0, 0)];
        let overall = (LEADING..LEADING + methods).map(mean_square).sum::<f64>() / methods as f64;
        let factor = |variance: f64, usual: f64| {
            ((count + USUAL_SITES) / (count * variance + USUAL_SITES * usual)).sqrt()
        };
        let departures = self
            .data
            .methods
            .iter()
            .zip(LEADING..)
            .map(|(values, term)| {
                let present = rows.iter().filter(|&&row| !values[row].is_nan()).count() as f64;
                // A tenth of the overall variance bounds the factor of a method that is the mean.
                let own = (count * mean_square(term) + overall) / (present + 1.0);
                factor(0.9 * own + 0.1 * overall, 0.25)
            });
        let departures: Vec<f64> = departures.collect();
        [
            &[
                1.0,
                factor(mean_square(1), 4.0),
                factor(mean_square(2), 1.0),
            ],
            &departures[..],
            &vec![1.0; features],
            &departures.repeat(features),
            &[1.0],
        ]
        .concat()
        .into()
    }

    /// From coefficients of the standardised terms to those of a [`Line`](super::Line).
    pub fn to_weights(&self, of: &ResidueType, factors: &DVector<f64>) -> DMatrix<f64> {
        let methods = self.data.methods.len();
        let is_method = |j: usize| (1..=methods).contains(&j);
        DMatrix::from_fn(self.count + 1 - LEADING, self.count, |weight, term| {
            let share = f64::from(is_method(weight)) / methods as f64;
            let own = (term + 1).saturating_sub(LEADING);
            factors[term]
                * match (term, weight) {
                    (0, 0) => 1.0,
                    // A trend among the types that were measured is not carried to another.
                    (1, 0) if !of.rows.is_empty() => of.centre,
                    (0 | 1, _) => 0.0,
                    (2, 0) => -of.centre,
                    (2, _) => share,
                    _ if is_method(own) => f64::from(weight == own) - share,
                    _ => f64::from(weight == own),
                }
        })
    }

    /// Puts back the start, and the units.
    pub fn weights(
        &self,
        of: &ResidueType,
        factors: &DVector<f64>,
        correction: &Posterior,
    ) -> Posterior {
        let mut weights = correction.mapped(&self.to_weights(of, factors));
        for (j, (weight, typical)) in of.start.weights.iter().zip(&self.gaps.typical).enumerate() {
            weights.mean[0] += weight * typical;
            weights.mean[1 + j] += weight;
        }
        weights
    }
}
