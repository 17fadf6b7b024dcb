//! `marginal evaluate`

use std::path::PathBuf;

use super::ranking_output::left_out;
use super::watch::watch;
use super::{format, output};
use crate::input::Source;
use crate::learn::{self, Estimate, EvaluateOptions, Evaluation, Means};
use crate::{Format, Limits, Result};

const MEASURES: [&str; 6] = [
    "native_rank",
    "rmsd_loss",
    "gdt_ts_loss",
    "pearson",
    "spearman",
    "rmsd_spearman",
];

/// Measure a ranker on targets with known natives
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal evaluate targets/
  marginal evaluate targets/ --ranker ours.json --format json
  marginal evaluate targets/ --ranker physics --splits 5")]
pub struct Arguments {
    /// Folders or archives of targets. A target is a folder with a file native.* and its decoys
    #[arg(required = true, value_name = "DIR")]
    targets: Vec<PathBuf>,
    /// `default`, `physics`, `esm` or a ranker file
    #[arg(long, default_value = "default")]
    ranker: String,
    #[command(flatten)]
    options: EvaluateOptions,
    #[arg(long, value_parser = format::one_of(format::OF_REPORTS), default_value = "table")]
    format: Format,
    /// Write to this file instead of standard output; its ending sets the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    weights: super::ranker::Weights,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let ranker = arguments.weights.open(&arguments.ranker)?;
    let sources: Vec<Source> = arguments.targets.iter().map(Source::path).collect();
    let evaluation =
        watch(|progress| learn::evaluate(&sources, &ranker, &arguments.options, limits, progress))?;
    let bytes = match arguments.format {
        Format::Json => crate::format::json(&evaluation),
        _ => tables(&evaluation).into_bytes(),
    };
    output::write(arguments.output.as_deref(), &bytes)
}

fn row(label: &str, values: [f64; 6]) -> Vec<String> {
    std::iter::once(label.to_owned())
        .chain(values.map(|value| format!("{value:.3}")))
        .collect()
}

fn mean_row(label: &str, means: &Means, part: fn(Estimate) -> f64) -> Vec<String> {
    row(
        label,
        [
            means.native_rank,
            means.rmsd_loss,
            means.gdt_ts_loss,
            means.pearson,
            means.spearman,
            means.rmsd_spearman,
        ]
        .map(part),
    )
}

fn tables(evaluation: &Evaluation) -> String {
    let table = |first: &str, rows: &[Vec<String>]| {
        output::table(&[&[first], &MEASURES[..]].concat(), rows)
    };
    let each = evaluation.targets.iter().map(|t| {
        row(
            &t.name,
            [
                t.native_rank as f64,
                t.rmsd_loss,
                t.gdt_ts_loss,
                t.pearson,
                t.spearman,
                t.rmsd_spearman,
            ],
        )
    });
    let means = &evaluation.means;
    let summary = [
        mean_row("mean", means, |e| e.mean),
        mean_row("95% from", means, |e| e.lower),
        mean_row("95% to", means, |e| e.upper),
    ];
    let mut text = table("target", &each.chain(summary).collect::<Vec<_>>());
    text += &format!(
        "\nnatives first: {} of {}\n",
        evaluation.natives_first,
        evaluation.targets.len()
    );
    if let Some(residues) = &evaluation.residue_quality {
        text += &format!(
            "per-residue lDDT: Pearson {:.3}, mean absolute error {:.3}, bias {:+.3}\n",
            residues.pearson, residues.mean_absolute_error, residues.bias
        );
    }
    if let Some((loss, pearson)) = means.dockq_loss.zip(means.dockq_pearson) {
        text += &format!(
            "complexes: DockQ loss {:.3}, Pearson with DockQ {:.3}\n",
            loss.mean, pearson.mean
        );
    }
    if let Some(interfaces) = &evaluation.interface_quality {
        let auc = interfaces
            .auc
            .map_or(String::new(), |auc| format!(", AUC {auc:.3}"));
        text += &format!(
            "predicted DockQ: Pearson {:.3}, mean absolute error {:.3}{auc}\n",
            interfaces.pearson, interfaces.mean_absolute_error
        );
    }
    if let Some(protocol) = &evaluation.protocol {
        let rows: Vec<_> = protocol
            .iter()
            .map(|row| mean_row(row.method, &row.means, |e| e.mean))
            .collect();
        text = text + "\n" + &table("the paper's protocol", &rows);
    }
    text + &left_out("skipped", &evaluation.skipped)
}
