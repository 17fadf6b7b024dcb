//! `marginal pka table`

use super::files::Files;
use super::show::{Destination, Shown, decimals};
use crate::cli::output;
use crate::pka::{self, Joined, TableOptions};
use crate::{Format, Limits, Result};

/// Join predictors' output files and measurements into one table
#[derive(clap::Args)]
#[command(after_help = "Prints CSV unless --format says otherwise.

Examples:
  marginal pka table 4lzt.pka pK.out measured.csv --structure 4LZT --null-model
  marginal pka table pkai=pkai.txt pkai_plus=pkai-plus.txt -o table.csv
  marginal pka table runs/*/*.pka measured.xlsx --format json")]
pub struct Arguments {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    reading: TableOptions,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let joined = arguments.files.work(limits, |inputs, progress| {
        pka::table(inputs, &arguments.reading, limits, progress)
    })?;
    arguments.destination.write(&joined, Format::Csv)
}

impl Shown for Joined {
    fn for_people(&self) -> String {
        let mut header = vec!["site", "residue", "experimental"];
        header.extend(
            self.methods
                .iter()
                .chain(&self.features)
                .map(|name| &**name),
        );
        let rows = self.sites.iter().map(|of| {
            let mut row = vec![
                of.site.clone(),
                of.residue.as_deref().unwrap_or("").to_owned(),
                decimals(of.experimental, 2),
            ];
            row.extend(of.predictions.iter().map(|(_, pka)| decimals(*pka, 2)));
            row.extend(of.features.iter().map(|(_, cell)| cell.clone()));
            row
        });
        output::table(&header, &rows.collect::<Vec<_>>())
    }

    fn csv(&self) -> Vec<u8> {
        self.to_csv()
    }

    fn notes(&self) -> &[String] {
        &self.notes
    }
}
