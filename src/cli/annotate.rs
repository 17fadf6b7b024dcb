//! `marginal annotate`

use super::one_model::OneModel;
use super::watch::watch;
use super::{format, output};
use crate::input::Source;
use crate::ranking::{self};
use crate::{Format, Limits, Result};

/// Copy a model with each residue's predicted quality, 0 to 100, in the B-factor column
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal annotate model.pdb -o quality.pdb
  marginal annotate T0967.tar.gz --model QUARK_TS1 -o quality.cif")]
pub struct Arguments {
    #[command(flatten)]
    one: OneModel,
    #[arg(long, value_parser = format::one_of(&[Format::Pdb, Format::Cif]))]
    format: Option<Format>,
    #[command(flatten)]
    weights: super::ranker::Weights,
}

pub fn run(
    Arguments {
        one,
        format,
        weights,
    }: &Arguments,
    limits: &Limits,
) -> Result<()> {
    let (ranker, format) = (
        weights.open(&one.ranker)?,
        format.and_then(Format::of_structure),
    );
    let file = watch(|progress| {
        ranking::annotate(
            &Source::argument(&one.file, limits)?,
            one.model.as_deref(),
            &ranker,
            format,
            limits,
            progress,
        )
    })?;
    output::tell_notes(&file.notes);
    output::write(one.output.as_deref(), file.content.as_bytes())
}
