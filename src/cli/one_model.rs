//! The arguments of the commands that read one model and write one structure file.

use std::path::PathBuf;

#[derive(clap::Args)]
pub struct OneModel {
    /// A structure file
    pub file: PathBuf,
    /// Which model, if the file holds several: its number, or its name in a ranking
    #[arg(long)]
    pub model: Option<String>,
    /// `default`, `physics`, `esm` or a ranker file
    #[arg(long, default_value = "default")]
    pub ranker: String,
    /// Write to this file; `.pdb` or `.cif` sets the format [default: standard output, as the input]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
}
