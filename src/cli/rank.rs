//! `marginal rank`

use std::path::PathBuf;

use super::ranking_output::RankingOutput;
use super::sequence::Models;
use super::watch::watch;
use crate::input::{Part, Source};
use crate::ranking::{self, RankOptions};
use crate::{Limits, Result};

/// Rank the models of one protein, best first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal rank models/
  marginal rank predictions/ --each --partners HL:A
  marginal rank T0967.tar.gz --pool --format tsv -o ranking.tsv
  marginal rank a.pdb b.cif.gz --native native.pdb --residues --format json")]
pub struct Arguments {
    #[command(flatten)]
    models: Models,
    /// `default`, `physics`, `esm` or a ranker file
    #[arg(long, default_value = "default")]
    ranker: String,
    /// The true structure, to report RMSD, GDT_TS, TM-score and lDDT against
    #[arg(long, value_name = "FILE")]
    native: Option<PathBuf>,
    /// Rank only the K-th of N parts of the files, as a shard
    #[arg(long, value_name = "K/N", conflicts_with_all = ["pool", "each"])]
    part: Option<Part>,
    #[command(flatten)]
    options: RankOptions,
    #[command(flatten)]
    output: RankingOutput,
    #[command(flatten)]
    weights: super::ranker::Weights,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let ranker = arguments.weights.open(&arguments.ranker)?;
    let (mut input, mut options) = (arguments.models.input(limits)?, arguments.options.clone());
    input.native = (arguments.native.as_ref())
        .map(|path| Source::argument(path, limits))
        .transpose()?;
    input
        .decoys
        .iter_mut()
        .for_each(|source| source.part = arguments.part);
    options.shard |= arguments.part.is_some();
    if options.each {
        let work = |progress: &_| ranking::rank_each(&input, &ranker, &options, limits, progress);
        return arguments.output.write_each(&watch(work)?);
    }
    arguments.output.write(&watch(|progress| {
        ranking::rank(&input, &ranker, &options, limits, progress)
    })?)
}
