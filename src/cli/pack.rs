//! `marginal pack`

use super::one_model::OneModel;
use super::output;
use super::watch::watch;
use crate::input::Source;
use crate::ranking::{self, StructureFormat};
use crate::{Limits, Result};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Style {
    Pdb,
    #[value(alias = "mmcif")]
    Cif,
    /// The structure file, with each side chain's χ angles and probability
    Json,
}

/// Build a model's most probable side chains
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal pack backbone.pdb -o packed.pdb
  marginal pack model.cif --format json")]
pub struct Arguments {
    #[command(flatten)]
    one: OneModel,
    #[arg(long, value_enum)]
    format: Option<Style>,
}

pub fn run(Arguments { one, format }: &Arguments, limits: &Limits) -> Result<()> {
    let ranker = super::ranker::open(&one.ranker)?;
    let wanted = match format {
        Some(Style::Pdb) => Some(StructureFormat::Pdb),
        Some(Style::Cif) => Some(StructureFormat::Cif),
        _ => one.named_format(),
    };
    let packing = watch(|progress| {
        ranking::pack(
            &Source::path(&one.file),
            one.model.as_deref(),
            &ranker,
            wanted,
            limits,
            progress,
        )
    })?;
    if *format == Some(Style::Json) {
        return output::write(one.output.as_deref(), &output::json(&packing));
    }
    for note in &packing.notes {
        eprintln!("{}", output::printable(note));
    }
    output::write(one.output.as_deref(), packing.file.content.as_bytes())
}
