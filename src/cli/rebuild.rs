//! `marginal rebuild`

use std::path::PathBuf;

use super::output;
use super::watch::watch;
use crate::input::Source;
use crate::learn::rebuild::{RebuildOptions, Validation, rebuild};
use crate::{Limits, Result};

const HEADER: [&str; 10] = [
    "kind",
    "targets",
    "native_first",
    "gdt_ts_loss",
    "pearson",
    "spearman",
    "pool_pearson",
    "pool_spearman",
    "residue_pearson",
    "residue_error",
];

/// Learn the built-in rankers again, from folders of structures
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal rebuild --natives natives/ --targets decoys/ -o data/
  marginal rebuild --natives natives/ --targets decoys/ --reuse default --without entropy")]
pub struct Arguments {
    /// Experimental structures; those with side chains also fit the field
    #[arg(long, required = true, num_args = 1.., value_name = "DIR")]
    natives: Vec<PathBuf>,
    /// Targets, as for `train`
    #[arg(long, required = true, num_args = 1.., value_name = "DIR")]
    targets: Vec<PathBuf>,
    /// Keep this ranker's encoder and pair potential, which take most of the time
    #[arg(long, value_name = "RANKER")]
    reuse: Option<String>,
    #[command(flatten)]
    options: RebuildOptions,
    /// Write default.json and physics.json into this folder
    #[arg(short, long, value_name = "DIR", conflicts_with = "without")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let reused = arguments
        .reuse
        .as_deref()
        .map(super::ranker::open)
        .transpose()?;
    let network = reused
        .as_ref()
        .and_then(|ranker| ranker.scoring().network.as_ref());
    let [natives, targets] = [&arguments.natives, &arguments.targets]
        .map(|paths| paths.iter().map(Source::path).collect::<Vec<_>>());
    // Before the long wait, not after it.
    arguments.output.iter().try_for_each(|folder| {
        std::fs::create_dir_all(folder).map_err(crate::Error::io(folder.display()))
    })?;
    let rebuilt = watch(|progress| {
        rebuild(
            &natives,
            &targets,
            network,
            &arguments.options,
            limits,
            progress,
        )
    })?;
    if let Some(folder) = &arguments.output {
        output::write(
            Some(&folder.join("default.json")),
            &rebuilt.default.to_json(),
        )?;
        output::write(
            Some(&folder.join("physics.json")),
            &rebuilt.physics.to_json(),
        )?;
    }
    let row = |Validation {
                   kind,
                   targets,
                   alone,
                   pooled,
                   residues,
               }: &Validation| {
        let means = [
            alone.native_first,
            alone.gdt_ts_loss,
            alone.pearson,
            alone.spearman,
            pooled.pearson,
            pooled.spearman,
        ]
        .map(|estimate| estimate.mean);
        let numbers = means
            .into_iter()
            .chain([residues.pearson, residues.mean_absolute_error])
            .map(|value| format!("{value:.3}"));
        [kind.clone(), targets.to_string()]
            .into_iter()
            .chain(numbers)
            .collect()
    };
    let [chi1, chi2] = rebuilt.packing.map(|share| 100.0 * share);
    let table = output::table(
        &HEADER,
        &rebuilt.validation.iter().map(row).collect::<Vec<_>>(),
    );
    output::write(
        None,
        format!("{table}\nheld-out crystals: χ1 {chi1:.1}%, χ1+2 {chi2:.1}%\n").as_bytes(),
    )
}
