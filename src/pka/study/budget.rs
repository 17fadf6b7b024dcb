//! The most accurate ensemble at each cost.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::contestant::{Contestant, Rule};
use super::splits::Splits;
use super::{Budget, Kind, trial};
use crate::pka::Estimator;
use crate::pka::estimator::{Training, log_evidence};
use crate::{Progress, Result};

/// With no more paid methods than this, every ensemble is cross-validated.
const MOST_EXHAUSTIVE: usize = 6;
/// How many ensembles the search may score before it settles for what it has.
const MOST_SCREENED: usize = 4000;

type Methods = Vec<usize>;

/// Cheapest first; each is more accurate than all that cost less.
pub fn frontier(
    training: &Training,
    estimator: Estimator,
    costs: &[f64],
    splits: &Splits,
    progress: &Progress,
) -> Result<Vec<Budget>> {
    let contestant = |methods| Contestant {
        name: String::new(),
        kind: Kind::Estimator,
        methods,
        rule: Rule::Average(estimator),
    };
    let contestants: Vec<Contestant> = candidates(training, costs, progress)?
        .into_iter()
        .map(contestant)
        .collect();
    progress.start("budgets", splits.count);
    let scores = trial::run(training, &contestants, splits, progress)?.scores;
    let scored = contestants
        .iter()
        .zip(&scores)
        .filter_map(|(of, score)| Some((&of.methods, score.mean_rmse()?)));
    let budget = |(methods, rmse): (&Methods, f64)| Budget {
        cost: cost(methods, costs),
        methods: training.method_names(methods),
        rmse,
    };
    Ok(undominated(scored, costs).into_iter().map(budget).collect())
}

fn cost(methods: &[usize], costs: &[f64]) -> f64 {
    methods.iter().map(|&method| costs[method]).sum()
}

/// Those with a lower loss than all that cost no more.
fn undominated<'a>(
    scored: impl Iterator<Item = (&'a Methods, f64)>,
    costs: &[f64],
) -> Vec<(&'a Methods, f64)> {
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by(|a, b| {
        cost(a.0, costs)
            .total_cmp(&cost(b.0, costs))
            .then(a.1.total_cmp(&b.1))
    });
    let mut lowest = f64::INFINITY;
    scored.retain(|&(_, loss)| {
        let better = loss < lowest;
        lowest = lowest.min(loss);
        better
    });
    scored
}

/// The ensembles worth cross-validating. Free methods are in all of them.
fn candidates(
    training: &Training,
    costs: &[f64],
    progress: &Progress,
) -> Result<BTreeSet<Methods>> {
    let (free, paid): (Methods, Methods) =
        (0..costs.len()).partition(|&method| costs[method] == 0.0);
    let toggled = |methods: &Methods, method: usize| -> Methods {
        (0..costs.len())
            .filter(|&other| methods.binary_search(&other).is_ok() != (other == method))
            .collect()
    };
    let neighbours = |of: &[Methods]| -> BTreeSet<Methods> {
        of.iter()
            .flat_map(|methods| paid.iter().map(|&method| toggled(methods, method)))
            .collect()
    };
    let mut chosen = neighbours(std::slice::from_ref(&free));
    chosen.extend([free, (0..costs.len()).collect()]);
    if paid.len() <= MOST_EXHAUSTIVE {
        for _ in 1..paid.len() {
            chosen.extend(neighbours(&Vec::from_iter(chosen.iter().cloned())));
        }
    } else {
        // Grows the front of cost against marginal likelihood, one method at a time.
        progress.start("screening", 0);
        let (data, rows) = (training.data(), training.rows());
        let mut losses: BTreeMap<Methods, f64> = BTreeMap::new();
        let (mut next, mut front) = (chosen.clone(), Vec::new());
        while losses.len() < MOST_SCREENED {
            let new: Vec<Methods> = next
                .into_iter()
                .filter(|methods| !methods.is_empty() && !losses.contains_key(methods))
                .take(MOST_SCREENED)
                .collect();
            if new.is_empty() {
                break;
            }
            let scored = new.into_par_iter().map(|methods| {
                Ok((
                    -log_evidence(&data.with_methods(&methods), &rows, progress)?,
                    methods,
                ))
            });
            losses.extend(
                scored
                    .collect::<Result<Vec<_>>>()?
                    .into_iter()
                    .map(|(loss, methods)| (methods, loss)),
            );
            front = undominated(losses.iter().map(|(methods, &loss)| (methods, loss)), costs)
                .into_iter()
                .map(|best| best.0.clone())
                .collect();
            next = neighbours(&front);
        }
        chosen.extend(front);
    }
    chosen.retain(|methods| !methods.is_empty());
    Ok(chosen)
}
