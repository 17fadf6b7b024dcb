//! `marginal sequence`

use std::path::PathBuf;

use super::output;
use super::watch::watch;
use crate::input::Source;
use crate::ranking::{self, RankInput};
use crate::{Error, Limits, Result};

/// Print the target's sequence, as `rank` would infer it from the models
#[derive(clap::Args)]
#[command(after_help = "Example:
  marginal sequence models/ -o target.fasta")]
pub struct Arguments {
    #[command(flatten)]
    models: Models,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// The models of one target.
#[derive(clap::Args)]
pub struct Models {
    /// Structure files, folders or archives; - is standard input
    #[arg(required = true, value_name = "PATH")]
    decoys: Vec<PathBuf>,
    /// The target's sequence: a FASTA file, or its letters [default: inferred from the models]
    #[arg(long, value_name = "FILE")]
    sequence: Option<String>,
}

impl Models {
    pub fn input(&self, limits: &Limits) -> Result<RankInput> {
        let read = |given: &str| match std::fs::read(given) {
            Err(_)
                if given
                    .bytes()
                    .all(|b| b.is_ascii_uppercase() || b"/:~".contains(&b)) =>
            {
                Ok(given.to_owned())
            }
            bytes => Ok(crate::text::decode(&bytes.map_err(Error::io(given))?).into_owned()),
        };
        let sequence = self.sequence.as_deref().map(read).transpose()?;
        Ok(RankInput {
            decoys: (self.decoys.iter())
                .map(|path| Source::argument(path, limits))
                .collect::<Result<_>>()?,
            native: None,
            sequence,
        })
    }
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let input = arguments.models.input(limits)?;
    let sequence = watch(|progress| ranking::target_sequence(&input, limits, progress))?;
    output::write(
        arguments.output.as_deref(),
        format!(">target\n{sequence}\n").as_bytes(),
    )
}
