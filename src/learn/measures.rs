//! How well a ranker orders one target's decoys, and the means over targets.

use serde::Serialize;

use super::statistics::{Estimate, mean, pearson, spearman};
use super::targets::Target;
use crate::ranking::{Ranker, pool};
use crate::sequence::Sequence;
use crate::{Progress, Result};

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
    /// Of a complex: the best decoy's DockQ minus the pick's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dockq_loss: Option<f64>,
    /// Of a complex: with DockQ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dockq_pearson: Option<f64>,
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
    /// Over the complexes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dockq_loss: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dockq_pearson: Option<Estimate>,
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
    let traces = target
        .list(false)
        .iter()
        .map(|decoy| pool::Trace::new(ranker, &decoy.placed, &decoy.scored))
        .collect();
    let sequence = Sequence::of(&target.examples[0].placed.backbone);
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
    let dockq: Option<Vec<f64>> = decoys
        .iter()
        .map(|decoy| Some(decoy.similarity.docking?.dockq))
        .collect();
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
        dockq_loss: dockq
            .as_ref()
            .map(|dockq| dockq.iter().copied().fold(0.0, f64::max) - dockq[pick]),
        dockq_pearson: dockq.as_ref().map(|dockq| -pearson(scores, dockq)),
    }
}

impl Means {
    pub(crate) fn of(results: &[TargetResult], seed: u32) -> Self {
        Self::over(&results.chunks(1).collect::<Vec<_>>(), seed)
    }

    /// Each target has one result, or one from each split that tested it.
    pub(crate) fn over(targets: &[&[TargetResult]], seed: u32) -> Self {
        let where_known = |value: &dyn Fn(&TargetResult) -> Option<f64>| {
            let of_target = |results: &&[TargetResult]| {
                Some(mean(
                    &results.iter().map(value).collect::<Option<Vec<_>>>()?,
                ))
            };
            let each = Vec::from_iter(targets.iter().filter_map(of_target));
            (!each.is_empty()).then(|| Estimate::of(&each, seed.into()))
        };
        let estimate = |value: fn(&TargetResult) -> f64| {
            where_known(&|result| Some(value(result))).expect("there is a target")
        };
        Self {
            native_first: estimate(|result| u8::from(result.native_first).into()),
            native_rank: estimate(|result| result.native_rank as f64),
            rmsd_loss: estimate(|result| result.rmsd_loss),
            gdt_ts_loss: estimate(|result| result.gdt_ts_loss),
            pearson: estimate(|result| result.pearson),
            spearman: estimate(|result| result.spearman),
            rmsd_spearman: estimate(|result| result.rmsd_spearman),
            dockq_loss: where_known(&|result| result.dockq_loss),
            dockq_pearson: where_known(&|result| result.dockq_pearson),
        }
    }
}
