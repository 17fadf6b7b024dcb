//! `marginal pka protonate`

use std::path::PathBuf;

use super::files::Files;
use crate::cli::{format, output};
use crate::pka::{self, ProtonateOptions};
use crate::{Format, Limits, Result};

/// Name each residue of a structure for its protonation state, as Amber does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal pka protonate 4lzt.pdb --ph 5 -o protonated.pdb
  marginal pka protonate 4lzt.pdb 4lzt.pka --format json")]
pub struct Arguments {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    options: ProtonateOptions,
    /// Write to this file; `.pdb` or `.cif` sets the format [default: standard output, as the input]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// `json` has the file, with each site's pKa and state
    #[arg(long, value_parser = format::one_of(Format::OF_STRUCTURES))]
    format: Option<Format>,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let wanted = arguments.format.and_then(Format::of_structure);
    let protonation = arguments.files.work(limits, |inputs, progress| {
        pka::protonate(inputs, &arguments.options, wanted, limits, progress)
    })?;
    if arguments.format == Some(Format::Json) {
        return output::write(
            arguments.output.as_deref(),
            &crate::format::json(&protonation),
        );
    }
    output::tell_notes(&protonation.file.notes);
    output::write(
        arguments.output.as_deref(),
        protonation.file.content.as_bytes(),
    )
}
