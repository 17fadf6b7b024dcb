//! `marginal rank`

use std::path::PathBuf;

use super::ranking_output::RankingOutput;
use super::watch::watch;
use crate::ranking::{self, RankInput, RankOptions};
use crate::structure::Source;
use crate::{Error, Limits, Result};

/// Rank the models of one protein, best first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal rank models/
  marginal rank T0967.tar.gz --pool --format tsv -o ranking.tsv
  marginal rank a.pdb b.cif.gz --native native.pdb --residues --format json")]
pub struct Arguments {
    /// Structure files, folders or archives
    #[arg(required = true, value_name = "PATH")]
    decoys: Vec<PathBuf>,
    /// `default`, `physics` or a ranker file
    #[arg(long, default_value = "default")]
    ranker: String,
    /// The true structure, to report RMSD, GDT_TS, TM-score and lDDT against
    #[arg(long, value_name = "FILE")]
    native: Option<PathBuf>,
    /// The target's sequence: a FASTA file, or its letters [default: inferred from the models]
    #[arg(long, value_name = "FILE")]
    sequence: Option<String>,
    #[command(flatten)]
    options: RankOptions,
    #[command(flatten)]
    output: RankingOutput,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let ranker = super::ranker::open(&arguments.ranker)?;
    let input = RankInput {
        decoys: arguments.decoys.iter().map(Source::path).collect(),
        native: arguments.native.as_ref().map(Source::path),
        sequence: arguments.sequence.as_deref().map(sequence).transpose()?,
    };
    arguments.output.write(&watch(|progress| {
        ranking::rank(&input, &ranker, &arguments.options, limits, progress)
    })?)
}

fn sequence(given: &str) -> Result<String> {
    let is_letters = given
        .bytes()
        .all(|b| b.is_ascii_uppercase() || b"/:~".contains(&b));
    match std::fs::read(given) {
        Err(_) if is_letters => Ok(given.to_owned()),
        read => Ok(crate::text::decode(&read.map_err(Error::io(given))?).into_owned()),
    }
}
