//! How well a ranker does on targets with known natives.

use serde::{Deserialize, Serialize};

use super::measures::{Means, TargetResult, measure_with};
use super::protocol::{self, ProtocolRow};
use super::statistics::{auc, mean, pearson};
use super::targets::{self, Target};
use super::targets::{Conditions, Ground};
use crate::error::Rejected;
use crate::input::Source;
use crate::ranking::ConfidenceUse;
use crate::ranking::Ranker;
use crate::structure::Partners;
use crate::{Limits, Progress, Result};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "server", derive(utoipa::IntoParams))]
#[serde(default)]
#[cfg_attr(feature = "server", into_params(parameter_in = Query))]
pub struct EvaluateOptions {
    /// Also run the paper's protocol on so many random half splits of the targets
    #[cfg_attr(feature = "cli", arg(long, default_value_t, value_name = "N"))]
    pub splits: u32,
    /// Seeds the splits and the bootstrap
    #[cfg_attr(feature = "cli", arg(long, default_value_t, value_name = "N"))]
    pub seed: u32,
    /// Measure the order that `pool` gives the decoys; the native takes no part in the pool
    #[cfg_attr(feature = "cli", arg(long))]
    pub pool: bool,
    /// The interface that decides in a complex, by the decoys' chain names, such as HL:A
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHAINS:CHAINS"))]
    #[cfg_attr(feature = "server", param(value_type = Option<String>, pattern = "^[^:]+:[^:]+$"))]
    pub partners: Option<Partners>,
    /// Whether the predictor's own confidence may inform the scores
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    #[cfg_attr(feature = "server", param(inline))]
    pub confidence: ConfidenceUse,
}

/// Predicted against true Cα lDDT, over every residue of every decoy.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct ResidueAccuracy {
    pub pearson: f64,
    pub mean_absolute_error: f64,
    /// The mean of predicted minus true.
    pub bias: f64,
}

/// Predicted against true DockQ, over every decoy of a complex.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct InterfaceAccuracy {
    pub pearson: f64,
    /// For telling acceptable interfaces, of DockQ 0.23 or more, from the others; null without both.
    pub auc: Option<f64>,
    pub mean_absolute_error: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Evaluation {
    pub ranker: String,
    pub natives_first: usize,
    pub means: Means,
    /// For rankers that predict quality.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub residue_quality: Option<ResidueAccuracy>,
    /// For complexes, from rankers that predict DockQ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interface_quality: Option<InterfaceAccuracy>,
    /// With `splits`: the paper's four rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<Vec<ProtocolRow>>,
    pub targets: Vec<TargetResult>,
    pub skipped: Vec<Rejected>,
}

pub fn evaluate(
    sources: &[Source],
    ranker: &Ranker,
    options: &EvaluateOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Evaluation> {
    limits.check_splits(options.splits.into(), "the number of splits")?;
    let conditions = Conditions {
        ground: Ground::Native,
        partners: options.partners.as_ref(),
        confidence: options.confidence,
    };
    let (targets, skipped) = targets::load(sources, ranker, &conditions, limits, progress)?;
    let results: Vec<TargetResult> = targets
        .iter()
        .map(|target| measure_with(ranker, target, options.pool, progress))
        .collect::<Result<_>>()?;
    let decoys = targets.iter().flat_map(|target| target.list(false));
    let dockqs = Vec::from_iter(decoys.filter_map(|decoy| {
        Some((
            decoy.scored.interface_quality?,
            decoy.similarity.docking?.dockq,
        ))
    }));
    Ok(Evaluation {
        interface_quality: (!dockqs.is_empty()).then(|| InterfaceAccuracy::of(dockqs)),
        ranker: ranker.name().to_owned(),
        natives_first: results.iter().filter(|result| result.native_first).count(),
        means: Means::of(&results, options.seed),
        residue_quality: ranker
            .scoring()
            .network
            .as_ref()
            .map(|_| ResidueAccuracy::of(&targets)),
        protocol: (options.splits > 0)
            .then(|| protocol::run(&targets, options.splits, options.seed, limits, progress))
            .transpose()?,
        targets: results,
        skipped,
    })
}

impl ResidueAccuracy {
    pub(crate) fn of<'a>(targets: impl IntoIterator<Item = &'a Target>) -> Self {
        let decoys = targets.into_iter().flat_map(|target| target.list(false));
        let pairs = decoys.flat_map(|decoy| {
            decoy
                .scored
                .residues
                .iter()
                .zip(&decoy.similarity.residue_lddt)
        });
        let (predicted, actual): (Vec<f64>, Vec<f64>) = pairs
            .filter_map(|(features, &lddt)| Some((features.quality, f64::from(lddt?))))
            .unzip();
        let errors: Vec<f64> = std::iter::zip(&predicted, &actual)
            .map(|(a, b)| (a - b).abs())
            .collect();
        Self {
            pearson: pearson(&predicted, &actual),
            mean_absolute_error: mean(&errors),
            bias: mean(&predicted) - mean(&actual),
        }
    }
}

impl InterfaceAccuracy {
    /// Each pair is a prediction and the truth.
    pub(crate) fn of(pairs: impl IntoIterator<Item = (f64, f64)>) -> Self {
        const ACCEPTABLE: f64 = 0.23;
        let (predicted, actual): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
        let errors = std::iter::zip(&predicted, &actual).map(|(a, b)| (a - b).abs());
        Self {
            pearson: pearson(&predicted, &actual),
            auc: auc(
                &predicted,
                &Vec::from_iter(actual.iter().map(|&dockq| dockq >= ACCEPTABLE)),
            ),
            mean_absolute_error: mean(&Vec::from_iter(errors)),
        }
    }
}
