//! How well a ranker does on targets with known natives.

use serde::{Deserialize, Serialize};

use super::protocol::{self, ProtocolRow};
use super::statistics::{Estimate, mean, pearson, spearman};
use super::targets::{self, Target};
use crate::error::Rejected;
use crate::input::Source;
use crate::ranking::{Ranker, pool};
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
}

/// The native counts only in its own rank. Correlations are signed so that higher is better.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct TargetResult {
    pub name: String,
    pub decoys: usize,
    /// The best-scored decoy.
    pub pick: String,
    pub native_first: bool,
    pub native_rank: usize,
    /// The pick's RMSD minus the closest decoy's, in ångströms.
    pub rmsd_loss: f64,
    /// The best decoy's GDT_TS minus the pick's, in points of 100.
    pub gdt_ts_loss: f64,
    /// With GDT_TS.
    pub pearson: f64,
    /// With GDT_TS.
    pub spearman: f64,
    /// The paper's rank correlation.
    pub rmsd_spearman: f64,
}

/// Means over targets.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Means {
    /// The share of targets whose native is first.
    pub native_first: Estimate,
    pub native_rank: Estimate,
    pub rmsd_loss: Estimate,
    pub gdt_ts_loss: Estimate,
    pub pearson: Estimate,
    pub spearman: Estimate,
    pub rmsd_spearman: Estimate,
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

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Evaluation {
    pub ranker: String,
    pub natives_first: usize,
    pub means: Means,
    /// For rankers that predict quality.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub residue_quality: Option<ResidueAccuracy>,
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
    let (targets, skipped) = targets::load(sources, ranker, limits, progress)?;
    let results: Vec<TargetResult> = targets
        .iter()
        .map(|target| measure_with(ranker, target, options.pool, progress))
        .collect::<Result<_>>()?;
    Ok(Evaluation {
        ranker: ranker.name().to_owned(),
        natives_first: results.iter().filter(|result| result.native_first).count(),
        means: Means::of(&results, options.seed),
        residue_quality: ranker
            .scoring()
            .network
            .as_ref()
            .map(|_| ResidueAccuracy::of(&targets)),
        protocol: (options.splits > 0)
            .then(|| protocol::run(&targets, options, limits, progress))
            .transpose()?,
        targets: results,
        skipped,
    })
}

pub(crate) fn measure_with(
    ranker: &Ranker,
    target: &Target,
    pooled: bool,
    progress: &Progress,
) -> Result<TargetResult> {
    let scores: Vec<f64> = target
        .list(true)
        .iter()
        .map(|example| ranker.score(&example.placed, &example.scored.total))
        .collect();
    let alone = measure(target, &scores);
    if !pooled {
        return Ok(alone);
    }
    let trace = |(example, &score): (&targets::Example, &f64)| {
        pool::Trace::new(
            &example.placed,
            score,
            ranker.quality(&example.placed, &example.scored.total),
        )
    };
    let traces: Vec<_> = target
        .list(false)
        .iter()
        .zip(&scores[1..])
        .map(trace)
        .collect();
    let sequence = crate::sequence::Sequence::of(&target.examples[0].placed.backbone);
    let pooled: Vec<f64> = std::iter::once(0.0)
        .chain(pool::qualities(traces, &sequence, progress)?)
        .map(|quality| -quality)
        .collect();
    Ok(TargetResult {
        native_first: alone.native_first,
        native_rank: alone.native_rank,
        ..measure(target, &pooled)
    })
}

/// `scores` has the native's first.
pub(crate) fn measure(target: &Target, scores: &[f64]) -> TargetResult {
    let (decoys, native, scores) = (target.list(false), scores[0], &scores[1..]);
    let gdt: Vec<f64> = decoys.iter().map(|decoy| decoy.similarity.gdt_ts).collect();
    let rmsd: Vec<f64> = decoys.iter().map(|decoy| decoy.similarity.rmsd).collect();
    let pick = (0..decoys.len())
        .min_by(|&a, &b| scores[a].total_cmp(&scores[b]))
        .unwrap_or(0);
    let native_rank = 1 + scores.iter().filter(|&&score| score <= native).count();
    TargetResult {
        name: target.name.clone(),
        decoys: decoys.len(),
        pick: decoys[pick].name[target.name.len() + 1..].to_owned(),
        native_first: native_rank == 1,
        native_rank,
        rmsd_loss: rmsd[pick] - rmsd.iter().copied().fold(f64::INFINITY, f64::min),
        gdt_ts_loss: 100.0 * (gdt.iter().copied().fold(0.0, f64::max) - gdt[pick]),
        pearson: -pearson(scores, &gdt),
        spearman: -spearman(scores, &gdt),
        rmsd_spearman: spearman(scores, &rmsd),
    }
}

impl Means {
    pub(crate) fn of(results: &[TargetResult], seed: u32) -> Self {
        Self::over(&results.chunks(1).collect::<Vec<_>>(), seed)
    }

    /// Each target has one result, or one from each split that tested it.
    pub(crate) fn over(targets: &[&[TargetResult]], seed: u32) -> Self {
        let estimate = |value: fn(&TargetResult) -> f64| {
            let each: Vec<f64> = targets
                .iter()
                .map(|results| mean(&results.iter().map(value).collect::<Vec<_>>()))
                .collect();
            Estimate::of(&each, seed.into())
        };
        Self {
            native_first: estimate(|result| u8::from(result.native_first).into()),
            native_rank: estimate(|result| result.native_rank as f64),
            rmsd_loss: estimate(|result| result.rmsd_loss),
            gdt_ts_loss: estimate(|result| result.gdt_ts_loss),
            pearson: estimate(|result| result.pearson),
            spearman: estimate(|result| result.spearman),
            rmsd_spearman: estimate(|result| result.rmsd_spearman),
        }
    }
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
