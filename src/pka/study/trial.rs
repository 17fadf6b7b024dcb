//! Running the contestants over the splits, and adding up their errors.

use std::cell::LazyCell;

use rayon::prelude::*;
use statrs::statistics::Statistics;

use super::contestant::{Contestant, Kind, Rule};
use super::splits::{Split, Splits};
use crate::bma::Sampling;
use crate::pka::estimator::{Data, Gaps, Search, Training, complete_moments};
use crate::pka::predictions::LEVEL;
use crate::{Progress, Result};

/// Splits held in memory at once.
const BATCH: usize = 50;
/// Scans in each chain, when subsets are sampled. Their error averages out over the splits.
const SCANS: usize = 200;

/// Up to this many methods, visiting every subset takes no longer than sampling them.
const MOST_EXACT: usize = 22;

#[derive(Clone, Copy, Default)]
pub struct Mean {
    sum: f64,
    count: usize,
}

impl Mean {
    fn add(&mut self, value: f64) {
        self.merge(Self {
            sum: value,
            count: 1,
        });
    }

    fn merge(&mut self, other: Self) {
        self.sum += other.sum;
        self.count += other.count;
    }

    pub fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

/// One contestant over all the splits.
#[derive(Clone, Default)]
pub struct Score {
    /// For each split, unless it could not be fitted or predicted no test site.
    pub rmse: Vec<Option<f64>>,
    /// The first contestant's RMSE on the same sites.
    pub reference: Vec<Option<f64>>,
    /// Of the RMSE in each split, for each residue type.
    pub by_type: Vec<Mean>,
    pub coverage: Mean,
    pub width: Mean,
}

pub struct Record {
    pub scores: Vec<Score>,
    /// The first contestant's predictions for each site while it was held out.
    pub held_out: Vec<Mean>,
    /// Test sites per training site.
    pub test_ratio: Mean,
}

/// One contestant in one split.
#[derive(Default)]
struct Errors {
    squares_by_type: Vec<Mean>,
    /// The first contestant's squares, at the sites where this one has any.
    reference: Mean,
    coverage: Mean,
    width: Mean,
    /// Kept for the first contestant only.
    predictions: Vec<(usize, f64)>,
}

pub fn run(
    training: &Training,
    contestants: &[Contestant],
    splits: &Splits,
    progress: &Progress,
) -> Result<Record> {
    let (data, types) = (training.data(), training.type_names.len());
    let mut record = Record {
        scores: vec![
            Score {
                by_type: vec![Mean::default(); types],
                ..Score::default()
            };
            contestants.len()
        ],
        held_out: vec![Mean::default(); data.types.len()],
        test_ratio: Mean::default(),
    };
    for first in (0..splits.count).step_by(BATCH) {
        let batch = (first..splits.count.min(first + BATCH))
            .into_par_iter()
            .map(|index| {
                let split = splits.split(index);
                let search = Search {
                    most_exact: MOST_EXACT,
                    sampling: Sampling {
                        seed: splits.seed.wrapping_add(index as u64),
                        scans: SCANS,
                    },
                };
                let errors = trial(&data, types, contestants, &split, search, progress)?;
                progress.step()?;
                Ok((
                    errors,
                    split.test.len() as f64 / split.training.len() as f64,
                ))
            });
        // In the order of the splits, so that threads change no digit.
        for (errors, ratio) in batch.collect::<Result<Vec<_>>>()? {
            record.test_ratio.add(ratio);
            errors[0]
                .predictions
                .iter()
                .for_each(|&(row, pka)| record.held_out[row].add(pka));
            record
                .scores
                .iter_mut()
                .zip(errors)
                .for_each(|(score, errors)| score.add(&errors));
        }
    }
    Ok(record)
}

impl Score {
    fn add(&mut self, errors: &Errors) {
        let mut overall = Mean::default();
        for (rmse, &squares) in self.by_type.iter_mut().zip(&errors.squares_by_type) {
            overall.merge(squares);
            squares
                .get()
                .into_iter()
                .for_each(|mean| rmse.add(mean.sqrt()));
        }
        self.rmse.push(overall.get().map(f64::sqrt));
        self.reference.push(errors.reference.get().map(f64::sqrt));
        self.coverage.merge(errors.coverage);
        self.width.merge(errors.width);
    }

    pub fn mean_rmse(&self) -> Option<f64> {
        Some(self.rmse.iter().flatten().mean()).filter(|mean| !mean.is_nan())
    }
}

fn trial(
    data: &Data,
    types: usize,
    contestants: &[Contestant],
    split: &Split,
    search: Search,
    progress: &Progress,
) -> Result<Vec<Errors>> {
    // Like `bic`, the regressions learn from complete rows and fill gaps to predict.
    let regressions = LazyCell::new(|| {
        let gaps = Gaps::new(data, &split.training);
        complete_moments(data, &split.training, &gaps).map(|(_, moments)| (gaps, moments))
    });
    let mut terms = Vec::new();
    let mut all = Vec::with_capacity(contestants.len());
    let mut reference = vec![f64::NAN; data.types.len()];
    for contestant in contestants {
        let mut errors = Errors {
            squares_by_type: vec![Mean::default(); types],
            ..Errors::default()
        };
        let mut score = |row: usize, pka: f64| {
            if !pka.is_nan() {
                let square = (pka - data.measured[row]).powi(2);
                errors.squares_by_type[data.types[row]].add(square);
                if all.is_empty() {
                    reference[row] = square;
                }
                if !reference[row].is_nan() {
                    errors.reference.add(reference[row]);
                }
            }
        };
        let test = split.test.iter().copied();
        match &contestant.rule {
            Rule::Average(estimator) => {
                let data = data.with_methods(&contestant.methods);
                if let Some(fitted) = estimator.fit(&data, &split.training, search, progress)? {
                    let reach = fitted.fit.shared.posterior.reach(LEVEL);
                    for row in test.filter(|&row| {
                        contestant.kind != Kind::ClassEnsemble || data.present(row) > 0
                    }) {
                        let (pka, variance) = fitted.fit.predict(&data, row, &mut terms);
                        score(row, pka);
                        errors.coverage.add(f64::from(
                            (pka - data.measured[row]).abs() <= reach * variance.sqrt(),
                        ));
                        errors.width.add(2.0 * reach * variance.sqrt());
                        errors
                            .predictions
                            .extend(all.is_empty().then_some((row, pka)));
                    }
                }
            }
            Rule::Pooled => {
                for &method in &contestant.methods {
                    test.clone()
                        .for_each(|row| score(row, data.methods[method][row]));
                }
            }
            Rule::Fixed(values) => test.for_each(|row| score(row, values[row])),
            Rule::TrainingMean => {
                let mean = split.training.iter().map(|&row| data.measured[row]).mean();
                test.for_each(|row| score(row, mean));
            }
            Rule::Regression(selection) => {
                if let Some((gaps, moments)) = &*regressions {
                    let line = selection.fit(moments);
                    terms.resize(line.len(), 0.0);
                    terms[0] = 1.0;
                    for row in test {
                        gaps.fill(data, row, &mut terms[1..]);
                        score(
                            row,
                            line.iter()
                                .zip(&terms)
                                .map(|(weight, term)| weight * term)
                                .sum(),
                        );
                    }
                }
            }
        }
        all.push(errors);
    }
    Ok(all)
}
