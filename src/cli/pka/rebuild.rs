//! `marginal pka rebuild`

use std::path::PathBuf;

use super::show::decimals;
use crate::cli::output;
use crate::cli::watch::watch;
use crate::input::Source;
use crate::{Error, Limits, Result, pka};

/// Fit the method `marginal` and the built-in ensemble again, and cross-validate them
#[derive(clap::Args)]
#[command(after_help = "Example:
  marginal pka rebuild sites/train.csv sites/structures -o data")]
pub struct Arguments {
    /// CSV with the columns structure, chain, number, residue, experimental, propka, pkai,
    /// pkai_plus, family and same_site
    table: PathBuf,
    /// The structures that it names: files, folders or archives
    #[arg(required = true)]
    structures: Vec<PathBuf>,
    /// Write titration.tsv and pka_ensemble.tsv into this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let name = arguments.table.display().to_string();
    let table = std::fs::read(&arguments.table).map_err(Error::io(&name))?;
    let structures: Vec<Source> = arguments.structures.iter().map(Source::path).collect();
    let rebuilt = watch(|progress| pka::rebuild(&name, &table, &structures, limits, progress))?;
    if let Some(folder) = &arguments.output {
        std::fs::create_dir_all(folder).map_err(Error::io(folder.display()))?;
        output::write(
            Some(&folder.join("titration.tsv")),
            rebuilt.titration.as_bytes(),
        )?;
        output::write(
            Some(&folder.join("pka_ensemble.tsv")),
            rebuilt.ensemble.as_bytes(),
        )?;
    }
    let mut header = vec![
        "RMSE in ten folds by family",
        "all",
        "no CYS, TYR",
        "coverage",
    ];
    header.extend(rebuilt.accuracy[0].by_residue.keys());
    let rows = rebuilt.accuracy.iter().map(|of| {
        let mut row = vec![
            of.name.to_owned(),
            decimals(of.rmse, 3),
            decimals(of.rmse_without_cys_and_tyr, 3),
            decimals(of.coverage, 3),
        ];
        row.extend(of.by_residue.values().map(|&rmse| decimals(rmse, 2)));
        row
    });
    output::write(
        None,
        output::table(&header, &rows.collect::<Vec<_>>()).as_bytes(),
    )
}
