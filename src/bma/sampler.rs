//! The average over subsets by Markov chains, for when there are too many to visit.
//! Independent chains give the Monte Carlo error.

use std::collections::BTreeMap;

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use statrs::statistics::Statistics;

use super::Moments;
use super::sweep::Sweep;
use super::tally::{Average, Subset, Tally};
use crate::{Progress, Result};

const CHAINS: u64 = 16;
/// Scans between fresh fits, which keep rounding from building up.
const REFRESH: usize = 16;

/// How hard to sample when there are too many subsets to visit.
#[derive(Clone, Copy)]
pub struct Sampling {
    pub seed: u64,
    /// Passes over the columns, in each chain.
    pub scans: usize,
}

pub fn average(moments: &Moments, sampling: Sampling, progress: &Progress) -> Result<Average> {
    let chains = (0..CHAINS)
        .into_par_iter()
        .map(|stream| chain(moments, sampling, stream, progress));
    let chains = chains.collect::<Result<Vec<_>>>()?;
    let mut sum = Tally::sum(moments.columns(), &chains);
    let mut visits = BTreeMap::new();
    for subset in sum.heaviest.drain(..) {
        *visits.entry(subset.columns).or_default() += subset.probability;
    }
    sum.heaviest
        .extend(visits.into_iter().map(|(columns, probability)| Subset {
            columns,
            probability,
        }));

    let each: Vec<Average> = chains.iter().map(|chain| chain.average(moments)).collect();
    let error =
        |of: &dyn Fn(&Average) -> f64| each.iter().map(of).std_dev() / (CHAINS as f64).sqrt();
    let errors = (0..moments.columns()).map(|j| {
        (
            error(&|chain| chain.posterior.mean[j + 1]),
            error(&|chain| chain.inclusion[j]),
        )
    });
    Ok(Average {
        errors: Some(errors.collect()),
        ..sum.average(moments)
    })
}

fn chain(moments: &Moments, sampling: Sampling, stream: u64, progress: &Progress) -> Result<Tally> {
    let mut random = ChaCha8Rng::seed_from_u64(sampling.seed);
    random.set_stream(stream);
    let mut order: Vec<usize> = (1..=moments.columns()).collect();
    order.shuffle(&mut random);
    let mut fit = Sweep::of(moments, order[..order.len().div_ceil(4)].iter().copied());
    let mut tally = Tally::new(moments.columns());
    let burn_in = sampling.scans / 4;
    for pass in 0..burn_in + sampling.scans {
        if pass % REFRESH == 0 {
            progress.check()?;
            fit = Sweep::of(moments, fit.members());
        }
        scan(&mut fit, moments, &mut random);
        if pass >= burn_in && fit.size() > 0 {
            record(&fit, moments.rows, &mut tally);
        }
    }
    Ok(tally)
}

/// Offers each column a flip, and a trade of places with another: near copies of one column
/// would otherwise never replace each other.
fn scan(fit: &mut Sweep, moments: &Moments, random: &mut ChaCha8Rng) {
    let rows = moments.rows as f64;
    let accepts = |fit: &Sweep, unexplained: f64, size: usize, random: &mut ChaCha8Rng| {
        let change = rows * (unexplained / fit.unexplained()).ln()
            + (size as f64 - fit.size() as f64) * rows.ln();
        random.random::<f64>() * (1.0 + (change / 2.0).exp()) < 1.0
    };
    for column in 1..=moments.columns() {
        if let Some((unexplained, size @ 1..)) = fit.flipped(column)
            && (fit.size() == 0 || accepts(fit, unexplained, size, random))
        {
            fit.flip(column);
        }
        let other = random.random_range(1..=moments.columns());
        if fit.holds(column) == fit.holds(other) {
            continue;
        }
        let (leaving, entering) = if fit.holds(column) {
            (column, other)
        } else {
            (other, column)
        };
        if let Some(unexplained) = fit.swapped(leaving, entering)
            && accepts(fit, unexplained, fit.size(), random)
        {
            fit.flip(leaving);
            fit.flip(entering);
        }
    }
}

fn record(fit: &Sweep, rows: usize, tally: &mut Tally) {
    let noise = fit.unexplained() / (rows - fit.size() - 1) as f64;
    let members: Vec<usize> = fit.members().collect();
    let v = fit.coefficients();
    tally.second.ger(1.0, &v, &v, 1.0);
    for &i in &members {
        tally.inclusion[i] += 1.0;
        for &j in &members {
            tally.second[(j, i)] += noise * fit.inverse(j, i);
        }
    }
    tally.noise += noise;
    tally.heaviest.push(Subset {
        columns: members.iter().map(|j| j - 1).collect(),
        probability: 1.0,
    });
}
