//! How a pKa command's result is written.

use std::path::PathBuf;

use crate::cli::{format, output};
use crate::{Format, Result};

/// A result with all three forms.
pub trait Shown: serde::Serialize {
    fn for_people(&self) -> String;
    fn csv(&self) -> Vec<u8>;
    fn notes(&self) -> &[String];

    /// Notes go to standard error, except that JSON holds its own.
    fn render(&self, format: Format) -> Vec<u8>
    where
        Self: Sized,
    {
        for note in self.notes().iter().filter(|_| format != Format::Json) {
            output::tell(format_args!("note: {}\n", output::printable(note)));
        }
        match format {
            Format::Csv => self.csv(),
            Format::Json => crate::format::json(self),
            _ => self.for_people().into_bytes(),
        }
    }
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Destination {
    /// Write to this file, replacing it; a name that ends in .csv or .json sets the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The form of the result
    #[arg(long, value_parser = format::one_of(format::OF_PKA), ignore_case = true)]
    format: Option<Format>,
}

impl Destination {
    pub fn write(&self, result: &impl Shown, usual: Format) -> Result<()> {
        output::write(
            self.output.as_deref(),
            &result.render(self.format.unwrap_or(usual)),
        )
    }
}

/// To `digits` decimals, or empty.
pub fn decimals(number: impl Into<Option<f64>>, digits: usize) -> String {
    number
        .into()
        .map_or_else(String::new, |number| format!("{number:.digits$}"))
}
