//! Fitting the weights to measured pKa values.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use super::environment::Environment;
use super::terms::{Term, Weights};
use crate::bma::{Student, robust_fit};
use crate::{Progress, Result};

/// Rounds of titrating and fitting. A third moves no pKa by much.
const ROUNDS: usize = 2;
const ERRORS: Student = Student {
    freedom: 4.0,
    variance: 0.6,
};

#[derive(Clone, Copy)]
pub struct Measurement {
    /// Indices: of an environment, and of a site in it.
    pub structure: usize,
    pub site: usize,
    pub pka: f64,
    /// Less than 1 where a site stands in several structures.
    pub weight: f64,
}

/// With the other sites' charges held as they are at its pKa, a site's pKa is linear in the
/// weights; so titrating and a linear fit take turns, starting from the priors.
pub fn learn(
    structures: &[Environment],
    measurements: &[Measurement],
    progress: &Progress,
) -> Result<Weights> {
    let terms = &Weights::built_in().0;
    let priors: Vec<(f64, f64)> = terms.iter().map(|term| term.prior).collect();
    let mut weights = Weights::built_in().with(priors.iter().map(|prior| prior.0));
    let mut sorted = measurements.to_vec();
    sorted.sort_by_key(|of| of.structure);
    let counts: Vec<f64> = sorted.iter().map(|of| of.weight).collect();
    for _ in 0..ROUNDS {
        progress.check()?;
        let runs = sorted.par_chunk_by(|a, b| a.structure == b.structure);
        let rows =
            runs.flat_map_iter(|run| linearise(&structures[run[0].structure], run, &weights));
        let (rows, targets): (Vec<Vec<f64>>, Vec<f64>) = rows.unzip();
        let design = DMatrix::from_fn(rows.len(), terms.len(), |row, term| rows[row][term]);
        let fitted = robust_fit(&design, &DVector::from(targets), &counts, &priors, ERRORS);
        weights = weights.with(fitted.iter().copied());
    }
    Ok(weights)
}

/// For each measurement, the gradient of its site's pKa in the weights, and the sum that
/// the weights should give with it.
fn linearise(of: &Environment, run: &[Measurement], weights: &Weights) -> Vec<(Vec<f64>, f64)> {
    let curves = of.curves(weights);
    let row = |measured: &Measurement| {
        let (site, pka) = (measured.site, curves.pka(measured.site));
        let pairs = of.pairs.iter().filter(|pair| pair.sites.contains(&site));
        let partners = Vec::from_iter(pairs.map(|pair| {
            let other = pair.sites[0] + pair.sites[1] - site;
            (
                pair,
                other,
                of.sites[other].group.charge(curves.protonated(other, pka)),
            )
        }));
        let slope = |term: &Term| {
            let pulls = partners.iter().map(|&(pair, other, charge)| {
                term.value(&pair.effects, pair.burial) * (charge - of.resting_charge(term, other))
            });
            of.own_value(term, site) - pulls.sum::<f64>()
        };
        let gradient: Vec<f64> = weights.0.iter().map(slope).collect();
        let now: f64 = gradient
            .iter()
            .zip(&weights.0)
            .map(|(slope, term)| slope * term.weight)
            .sum();
        (gradient, measured.pka - pka + now)
    };
    run.iter().map(row).collect()
}
