//! What a study found.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use statrs::statistics::Statistics;

use super::StudyOptions;
use super::comparison::{Comparison, defined};
use super::contestant::{Contestant, Kind};
use super::trial::{Record, Score};
use crate::note::{self, Note, NoteKind};
use crate::pka::Estimator;
use crate::pka::csv::Csv;
use crate::pka::estimator::Training;
use crate::pka::predictions::LEVEL;

/// The chance of any false "significant" among the comparisons.
const ALPHA: f64 = 0.05;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Study {
    /// The one that the others are compared with.
    pub estimator: Estimator,
    /// The measured sites that some method predicts.
    pub sites: usize,
    pub splits: usize,
    pub seed: u64,
    pub group: Option<String>,
    /// The level of the intervals whose `coverage` is given.
    pub level: f64,
    /// 0.05 divided by the number of comparisons: a lower p-value is `significant`.
    pub threshold: f64,
    /// The `estimator` first.
    pub results: Vec<Outcome>,
    /// With `cost`: cheapest first, each more accurate than all that cost less.
    pub budgets: Vec<Budget>,
    /// Methods without all of which the ensemble is about as accurate.
    pub dispensable: Vec<String>,
    /// What the study shows, in plain words.
    pub conclusion: String,
    /// Predicted against measured, for each site that was ever in a test half.
    pub held_out: Vec<HeldOut>,
    /// What was repaired or left out.
    pub notes: Vec<String>,
    /// The kind of each note.
    pub note_kinds: Vec<NoteKind>,
}

/// One contestant. A method with gaps is scored on the sites that it predicts.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "server", schema(as = ContestantOutcome))]
pub struct Outcome {
    pub name: String,
    pub kind: Kind,
    pub methods: Vec<String>,
    /// The mean of `per_split`.
    pub rmse: f64,
    /// Its standard deviation over the splits; null with one split.
    pub rmse_sd: Option<f64>,
    /// The RMSE on each test half; null where there were too few rows to fit or to score.
    pub per_split: Vec<Option<f64>>,
    /// The mean RMSE for each residue type.
    pub by_residue: BTreeMap<String, f64>,
    /// The share of test measurements inside their intervals, for those that give intervals.
    pub coverage: Option<f64>,
    pub interval_width: Option<f64>,
    /// Against the study's estimator; null for itself.
    pub comparison: Option<Comparison>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Budget {
    pub cost: f64,
    pub methods: Vec<String>,
    pub rmse: f64,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct HeldOut {
    pub site: String,
    pub residue: Option<Arc<str>>,
    pub experimental: f64,
    /// The estimator's mean prediction over the splits that tested this site.
    pub pka: f64,
}

impl Study {
    pub(super) fn new(
        training: &Training,
        options: &StudyOptions,
        contestants: &[Contestant],
        record: Record,
        budgets: Vec<Budget>,
    ) -> Self {
        let (table, data) = (&training.table, training.data());
        let entries = || contestants.iter().zip(&record.scores);
        let threshold = ALPHA
            / (entries()
                .filter(|(_, score)| score.mean_rmse().is_some())
                .count()
                - 1) as f64;
        let test_ratio = record.test_ratio.get().unwrap_or(1.0);
        let outcome = |(index, (contestant, score)): (usize, (&Contestant, &Score))| {
            let types = training
                .type_names
                .iter()
                .zip(&score.by_type)
                .filter(|(name, _)| !name.is_empty());
            Some(Outcome {
                name: contestant.name.clone(),
                kind: contestant.kind,
                methods: training.method_names(&contestant.methods),
                rmse: score.mean_rmse()?,
                rmse_sd: defined(score.rmse.iter().flatten().std_dev()),
                per_split: score.rmse.clone(),
                by_residue: types
                    .filter_map(|(name, rmse)| Some((name.to_string(), rmse.get()?)))
                    .collect(),
                coverage: score.coverage.get(),
                interval_width: score.width.get(),
                comparison: Comparison::new(score, contestant.sites(&data), test_ratio, threshold)
                    .filter(|_| index > 0),
            })
        };
        let held_out = record.held_out.iter().enumerate().filter_map(|(row, pka)| {
            Some(HeldOut {
                site: table.sites[row].clone(),
                residue: table.residue(row),
                experimental: data.measured[row],
                pka: pka.get()?,
            })
        });
        let mut notes = table.notes.clone();
        for (contestant, score) in entries() {
            let failed = score.rmse.iter().filter(|rmse| rmse.is_none()).count();
            if failed > 0 {
                notes.push(Note::new(
                    NoteKind::FewRows,
                    format!(
                        "{} had too few rows to fit or to score in {failed} of {} splits",
                        contestant.name, options.splits
                    ),
                ));
            }
        }
        let (notes, note_kinds) = note::unzip(notes);
        Self {
            estimator: options.estimator,
            sites: table.sites.len(),
            splits: options.splits,
            seed: options.seed,
            group: options.group.clone(),
            level: LEVEL,
            threshold,
            results: entries().enumerate().filter_map(outcome).collect(),
            budgets,
            dispensable: Vec::new(),
            conclusion: String::new(),
            held_out: held_out.collect(),
            notes,
            note_kinds,
        }
    }

    /// The residue types that were tested, in alphabetical order.
    pub fn residues(&self) -> Vec<&str> {
        self.results
            .first()
            .into_iter()
            .flat_map(|first| first.by_residue.keys())
            .map(String::as_str)
            .collect()
    }

    /// A row for each contestant, and then one for each budget.
    pub fn to_csv(&self) -> Vec<u8> {
        const NUMBERS: [&str; 7] = [
            "rmse",
            "cost",
            "rmse_sd",
            "coverage",
            "difference",
            "standard_error",
            "p_value",
        ];
        let residues = self.residues();
        let by_residue: Vec<String> = residues
            .iter()
            .map(|residue| format!("rmse_{residue}"))
            .collect();
        let mut csv = Csv::new(
            ["name", "kind"]
                .into_iter()
                .chain(NUMBERS)
                .chain(by_residue.iter().map(String::as_str))
                .chain(["sites", "estimator_rmse"]),
        );
        let mut row = |name: &str, kind: &str, mut numbers: Vec<Option<f64>>| {
            csv.text(name);
            csv.text(kind);
            numbers.resize(NUMBERS.len() + residues.len() + 2, None);
            numbers.into_iter().for_each(|number| csv.number(number));
            csv.end_row();
        };
        for of in &self.results {
            let mut numbers = vec![Some(of.rmse), None, of.rmse_sd, of.coverage];
            numbers.extend(of.comparison.as_ref().map_or([None; 3], |it| {
                [Some(it.difference), it.standard_error, Some(it.p_value)]
            }));
            numbers.extend(
                residues
                    .iter()
                    .map(|&residue| of.by_residue.get(residue).copied()),
            );
            let against = of.comparison.as_ref();
            numbers.push(Some(against.map_or(self.sites, |it| it.sites) as f64));
            numbers.push(against.map(|it| it.estimator_rmse));
            row(&of.name, of.kind.name(), numbers);
        }
        for budget in &self.budgets {
            row(
                &budget.methods.join(";"),
                "budget",
                vec![Some(budget.rmse), Some(budget.cost)],
            );
        }
        csv.finish()
    }
}
