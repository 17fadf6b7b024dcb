//! `marginal rebuild`

use std::fmt::Write;
use std::path::PathBuf;

use super::output;
use super::watch::watch;
use crate::input::Source;
use crate::learn::rebuild::{
    InterfaceValidation, RebuildInput, RebuildOptions, Validation, rebuild,
};
use crate::{Error, Limits, Result};

const HEADER: &str = "kind targets native_first gdt_ts_loss pearson spearman pool_pearson pool_spearman residue_pearson residue_error";
const INTERFACE_HEADER: &str = "complexes models pearson auc plddt_pearson plddt_auc";

/// Learn the built-in rankers again, from folders of structures
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal rebuild --natives natives/ --targets decoys/ -o data/
  marginal rebuild --natives natives/ --targets decoys/ --reuse default --without entropy

With -o, a rebuild that was stopped goes on from where it was when it is run again.")]
pub struct Arguments {
    /// Experimental structures; those with side chains also fit the field
    #[arg(long, required = true, num_args = 1.., value_name = "DIR")]
    natives: Vec<PathBuf>,
    /// Targets, as for `train`, but one model is enough and each is scored whole
    #[arg(long, required = true, num_args = 1.., value_name = "DIR")]
    targets: Vec<PathBuf>,
    /// Models of complexes, a folder for each target, and experimental complexes
    #[arg(long, num_args = 1.., value_name = "DIR", requires = "labels")]
    complexes: Vec<PathBuf>,
    /// Tables with each complex's file and partners and, for a model, its target and dockq
    #[arg(long, num_args = 1.., value_name = "TSV", requires = "complexes")]
    labels: Vec<PathBuf>,
    /// Keep this ranker's encoder and pair potential, which take most of the time
    #[arg(long, value_name = "RANKER")]
    reuse: Option<String>,
    /// Also keep, for `default`, that ranker's order within a target. The printed figures are without it
    #[arg(long, requires = "reuse")]
    keep_order: bool,
    #[command(flatten)]
    options: RebuildOptions,
    #[command(flatten)]
    weights: super::ranker::Weights,
    /// Write default.json, physics.json and any esm.json into this folder
    #[arg(short, long, value_name = "DIR", conflicts_with = "without")]
    output: Option<PathBuf>,
    /// Keep unfinished work here [default: .rebuild in the output's folder, until it is done]
    #[arg(long, value_name = "DIR")]
    checkpoints: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let reused = arguments
        .reuse
        .as_deref()
        .map(super::ranker::open)
        .transpose()?;
    let sources = |paths: &[PathBuf]| paths.iter().map(Source::path).collect();
    let own = arguments
        .output
        .as_ref()
        .filter(|_| arguments.checkpoints.is_none())
        .map(|folder| folder.join(".rebuild"));
    // Before the long wait, not after it.
    for folder in arguments.output.iter().chain(&own) {
        std::fs::create_dir_all(folder).map_err(Error::io(folder.display()))?;
    }
    let input = RebuildInput {
        natives: sources(&arguments.natives),
        targets: sources(&arguments.targets),
        complexes: sources(&arguments.complexes),
        labels: sources(&arguments.labels),
        reused: reused.as_ref().map(|ranker| ranker.scoring()),
        keeps_order: arguments.keep_order,
        store: &arguments.weights.store(),
        checkpoints: arguments.checkpoints.clone().or(own.clone()),
    };
    let rebuilt = watch(|progress| rebuild(&input, &arguments.options, limits, progress))?;
    let mut report = String::new();
    for (ranker, validation) in &rebuilt.rankers {
        if let Some(folder) = &arguments.output {
            output::write(
                Some(&folder.join(format!("{}.json", ranker.name()))),
                &ranker.to_json(),
            )?;
        }
        if !validation.is_empty() {
            _ = writeln!(
                report,
                "{}\n{}",
                ranker.name(),
                table(HEADER, validation.iter().map(row))
            );
        }
    }
    if let Some(folder) = &own {
        std::fs::remove_dir_all(folder).map_err(Error::io(folder.display()))?;
    }
    if !rebuilt.interfaces.is_empty() {
        _ = writeln!(
            report,
            "{}",
            table(
                INTERFACE_HEADER,
                rebuilt.interfaces.iter().map(interface_row)
            )
        );
    }
    let [chi1, chi2] = rebuilt.packing.map(|share| 100.0 * share);
    _ = writeln!(report, "held-out crystals: χ1 {chi1:.1}%, χ1+2 {chi2:.1}%");
    output::write(None, report.as_bytes())
}

/// A kind, its count, and its figures.
type Row<'a> = (&'a str, usize, Vec<Option<f64>>);

fn table<'a>(header: &str, rows: impl Iterator<Item = Row<'a>>) -> String {
    let cells = |(kind, count, figures): Row| {
        let figures = figures
            .into_iter()
            .map(|figure| figure.map_or("-".into(), |value| format!("{value:.3}")));
        [kind.to_owned(), count.to_string()]
            .into_iter()
            .chain(figures)
            .collect()
    };
    output::table(
        &Vec::from_iter(header.split(' ')),
        &Vec::from_iter(rows.map(cells)),
    )
}

fn row(own: &Validation) -> Row<'_> {
    let orders = own.orders.as_ref().map_or([None; 6], |[alone, pooled]| {
        [
            alone.native_first,
            alone.gdt_ts_loss,
            alone.pearson,
            alone.spearman,
            pooled.pearson,
            pooled.spearman,
        ]
        .map(|estimate| Some(estimate.mean))
    });
    let residues = [own.residues.pearson, own.residues.mean_absolute_error].map(Some);
    (&own.kind, own.targets, [&orders[..], &residues].concat())
}

fn interface_row(own: &InterfaceValidation) -> Row<'_> {
    let figures = own
        .accuracy
        .iter()
        .flat_map(|accuracy| [Some(accuracy.pearson), accuracy.auc]);
    (&own.kind, own.models, figures.collect())
}
