//! `marginal pack`

use super::one_model::OneModel;
use super::watch::watch;
use super::{format, output};
use crate::input::Source;
use crate::ranking::{self};
use crate::{Format, Limits, Result};

/// Build a model's most probable side chains
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal pack backbone.pdb -o packed.pdb
  marginal pack model.cif --format json")]
pub struct Arguments {
    #[command(flatten)]
    one: OneModel,
    /// `json` has the file, with each side chain's χ angles and probability
    #[arg(long, value_parser = format::one_of(Format::OF_STRUCTURES))]
    format: Option<Format>,
}

pub fn run(Arguments { one, format }: &Arguments, limits: &Limits) -> Result<()> {
    let ranker = super::ranker::open(&one.ranker)?;
    let wanted = format.and_then(Format::of_structure);
    let packing = watch(|progress| {
        ranking::pack(
            &Source::argument(&one.file, limits)?,
            one.model.as_deref(),
            &ranker,
            wanted,
            limits,
            progress,
        )
    })?;
    if *format == Some(Format::Json) {
        return output::write(one.output.as_deref(), &crate::format::json(&packing));
    }
    output::tell_notes(&packing.file.notes);
    output::write(one.output.as_deref(), packing.file.content.as_bytes())
}
