//! `marginal contacts`

use std::fmt::Write;
use std::path::PathBuf;

use super::output;
use super::ranker::Weights;
use super::watch::watch;
use crate::esm::{Contact, LanguageModel};
use crate::sequence::Sequence;
use crate::{Limits, Result};

/// Print the contacts that ESM-2 expects of a sequence, as the ranker `esm` uses them
#[derive(clap::Args)]
#[command(after_help = "Example:
  marginal contacts target.fasta --size 8M")]
pub struct Arguments {
    /// A FASTA file, or its letters
    sequence: String,
    /// The size of ESM-2: 8M, 35M, 150M or 650M
    #[arg(long, default_value = "650M")]
    size: LanguageModel,
    #[command(flatten)]
    weights: Weights,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let sequence = Sequence::parse(&super::sequence::text(&arguments.sequence, limits)?)?;
    limits.check_residues(sequence.len() as u64, "the sequence's length")?;
    let mut table = String::from("chain\tfirst\tsecond\tprobability\n");
    watch(|progress| {
        let predictor = arguments.weights.store().open(&arguments.size, progress)?;
        for (chain, number) in sequence.chains().into_iter().zip(1..) {
            for &Contact {
                residues: [i, j],
                probability,
            } in predictor
                .contacts(&sequence.letters[chain], progress)?
                .iter()
            {
                _ = writeln!(table, "{number}\t{}\t{}\t{probability:.4}", i + 1, j + 1);
            }
        }
        Result::<()>::Ok(())
    })?;
    output::write(arguments.output.as_deref(), table.as_bytes())
}
