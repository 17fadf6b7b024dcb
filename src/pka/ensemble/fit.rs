//! `fit`: from measured sites to a model file.

use sha2::{Digest, Sha256};

use super::weights::to_rows;
use super::{Ensemble, FittedOn, ProbableSubset, ResidueWeights, Weights};
use crate::bma::{MOST_EXACT, Sampling};
use crate::note::{self, Note, NoteKind};
use crate::pka::estimator::{Data, Fitted, Search, Training};
use crate::pka::{Estimator, Input, TableOptions, list};
use crate::{Error, Limits, Progress, Result};

/// Scans in each chain, when subsets are sampled.
const SCANS: usize = 2000;

#[derive(Clone, Debug, Default, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "server", derive(utoipa::IntoParams))]
#[cfg_attr(feature = "cli", command(about = None, long_about = None))]
#[serde(default)]
#[cfg_attr(feature = "server", into_params(parameter_in = Query))]
pub struct FitOptions {
    /// How the methods are weighed
    #[cfg_attr(
        feature = "cli",
        arg(long, value_enum, default_value_t, ignore_case = true)
    )]
    #[cfg_attr(feature = "server", param(inline))]
    pub estimator: Estimator,
    /// Seeds the sampler that `bic` uses beyond 30 methods
    #[cfg_attr(feature = "cli", arg(long, default_value_t))]
    pub seed: u64,
}

/// Fits an ensemble to the measured sites of tables and predictors' files.
pub fn fit(
    inputs: &[Input],
    reading: &TableOptions,
    options: &FitOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Ensemble> {
    if options.estimator == Estimator::Bic && list::items(&reading.features).next().is_some() {
        return Err(Error::Usage(
            "`bic` is the published method, which takes no `features`; use the `default` estimator"
                .into(),
        ));
    }
    let training = Training::read(inputs, reading, None, limits, progress)?;
    progress.start("fitting", 0);
    let search = Search {
        most_exact: MOST_EXACT,
        sampling: Sampling {
            seed: options.seed,
            scans: SCANS,
        },
    };
    let Some(fitted) =
        options
            .estimator
            .fit(&training.data(), &training.rows(), search, progress)?
    else {
        let gappy = training
            .table
            .methods
            .iter()
            .filter(|column| column.values.iter().any(|value| value.is_nan()));
        return Err(Error::Input(format!(
            "`bic` needs at least three measured rows that have every method, and {} has gaps in {}. Choose `methods`, or use the `default` estimator.",
            training.table.name(),
            list::some(gappy.map(|column| &column.name)),
        )));
    };
    Ok(Ensemble::new(options.estimator, &training, fitted))
}

impl Ensemble {
    fn new(estimator: Estimator, training: &Training, fitted: Fitted) -> Self {
        let Fitted {
            fit,
            rows,
            methods,
            subsets,
            errors,
        } = fitted;
        let names: Vec<String> = training
            .table
            .methods
            .iter()
            .map(|column| column.name.clone())
            .collect();
        let weigh = |line| Weights::new(line, &names, &training.features, &fit.gaps.typical);
        let mut weights = weigh(&fit.shared);
        for (j, (method, (sd, inclusion))) in weights.methods.iter_mut().zip(methods).enumerate() {
            (method.sd, method.inclusion_probability) = (sd, Some(inclusion));
            (method.monte_carlo_error, method.inclusion_monte_carlo_error) =
                errors.as_ref().map(|errors| errors[j]).unzip();
        }
        let residues = training
            .type_names
            .iter()
            .zip(&fit.by_type)
            .filter_map(|(name, line)| {
                Some(ResidueWeights {
                    residue: name.to_string(),
                    weights: weigh(line.as_ref()?),
                })
            });
        let incomplete = training.unpredicted + training.table.sites.len() - rows;
        let mut notes = training.table.notes.clone();
        if incomplete > 0 {
            let text = format!("left out {}", list::count(incomplete, "incomplete row"));
            notes.push(Note::new(NoteKind::RowsLeftOut, text));
        }
        if estimator == Estimator::Bic && rows < 2 * names.len() {
            let text = "with so few rows for each method, `bic` overfits and its intervals are too narrow; prefer `default`";
            notes.push(Note::new(NoteKind::FewRows, text));
        }
        let (notes, note_kinds) = note::unzip(notes);
        Self {
            format_version: Self::FORMAT_VERSION,
            estimator,
            weights,
            residues: residues.collect(),
            subsets: (subsets.iter())
                .map(|subset| ProbableSubset {
                    methods: training.method_names(&subset.columns),
                    probability: subset.probability,
                })
                .collect(),
            exact: errors.is_none(),
            features: training.features.clone(),
            disagreement: to_rows(&fit.gaps.disagreement),
            degrees_of_freedom: fit.shared.posterior.freedom,
            typical: fit.gaps.typical.clone(),
            fitted_on: FittedOn {
                rows: rows + incomplete + training.unmeasured,
                unmeasured: training.unmeasured,
                incomplete,
                digest: digest(&training.data()),
            },
            notes,
            note_kinds,
        }
    }
}

fn digest(data: &Data) -> String {
    let mut hash = Sha256::new();
    for column in std::iter::once(&data.measured).chain(&data.methods) {
        hash.update(
            column
                .iter()
                .flat_map(|value| value.to_le_bytes())
                .collect::<Vec<u8>>(),
        );
    }
    hex::encode(hash.finalize())
}
