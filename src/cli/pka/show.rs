//! How a pKa command's result is written.

use std::path::PathBuf;

use crate::Result;
use crate::cli::output;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Aligned columns, for people
    Table,
    Csv,
    /// The body that the service returns
    Json,
}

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
            eprintln!("note: {}", output::printable(note));
        }
        match format {
            Format::Table => self.for_people().into_bytes(),
            Format::Csv => self.csv(),
            Format::Json => output::json(self),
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
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
}

impl Destination {
    pub fn write(&self, result: &impl Shown, usual: Format) -> Result<()> {
        let extension = self
            .output
            .as_ref()
            .and_then(|path| path.extension()?.to_str());
        let named = extension.and_then(|extension| clap::ValueEnum::from_str(extension, true).ok());
        output::write(
            self.output.as_deref(),
            &result.render(self.format.or(named).unwrap_or(usual)),
        )
    }
}

/// To `digits` decimals, or empty.
pub fn decimals(number: impl Into<Option<f64>>, digits: usize) -> String {
    number
        .into()
        .map_or_else(String::new, |number| format!("{number:.digits$}"))
}
