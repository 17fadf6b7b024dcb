//! `marginal sequence`

use std::path::PathBuf;

use super::output;
use super::watch::watch;
use crate::input::{Source, read_files};
use crate::ranking::{self, RankInput};
use crate::sequence::GivenSequence;
use crate::{Error, Limits, Progress, Result};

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

/// The text of a FASTA file, or the letters that stand in its place.
pub fn text(given: &str, limits: &Limits) -> Result<String> {
    let is_letters = (given.bytes()).all(|b| b.is_ascii_uppercase() || b"/:~".contains(&b));
    if is_letters && !std::path::Path::new(given).is_file() {
        return Ok(given.to_owned());
    }
    let source = [Source::argument(given, limits)?];
    match &read_files(&source, |_| true, limits, &Progress::default())?[..] {
        [file] => Ok(crate::text::decode(&file.bytes).into_owned()),
        _ => Err(Error::Input(format!("{given}: expected one FASTA file"))),
    }
}

impl Models {
    pub fn input(&self, limits: &Limits) -> Result<RankInput> {
        let sequence = self
            .sequence
            .as_deref()
            .map(|given| text(given, limits))
            .transpose()?;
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
    let GivenSequence { sequence, notes } =
        watch(|progress| ranking::target_sequence(&input, limits, progress))?;
    output::tell_notes(&crate::note::unzip(notes).0);
    output::write(
        arguments.output.as_deref(),
        format!(">target\n{sequence}\n").as_bytes(),
    )
}
