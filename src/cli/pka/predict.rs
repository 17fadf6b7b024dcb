//! `marginal pka predict`

use std::path::PathBuf;

use super::files::{self, Files};
use super::show::{Destination, Shown, decimals};
use crate::cli::output;
use crate::pka::{self, Ensemble, PredictOptions, Predictions};
use crate::{Format, Limits, Result};

/// Aggregate pKa values, with intervals
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal pka predict model.json table.csv
  marginal pka predict model.json 4lzt.pka pK.out --level 0.95 -o pka.csv")]
pub struct Arguments {
    /// A model file from `marginal pka fit`
    model: PathBuf,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    options: PredictOptions,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let (name, bytes) = files::read(&arguments.model, limits)?;
    let ensemble = Ensemble::from_json(&name, &bytes, limits)?;
    let predictions = arguments.files.work(limits, |inputs, progress| {
        pka::predict(&ensemble, inputs, &arguments.options, limits, progress)
    })?;
    arguments.destination.write(&predictions, Format::Table)
}

impl Shown for Predictions {
    fn for_people(&self) -> String {
        let measured = self.predictions.iter().any(|of| of.experimental.is_some());
        let mut header = vec!["site", "residue", "pka", "sd", "lower", "upper"];
        header.extend(measured.then_some("experimental"));
        header.push("missing");
        let rows = self.predictions.iter().map(|of| {
            let mut row = vec![
                of.site.clone(),
                of.residue.as_deref().unwrap_or("").to_owned(),
            ];
            row.extend([of.pka, of.sd, of.lower, of.upper].map(|number| decimals(number, 2)));
            row.extend(measured.then(|| decimals(of.experimental, 2)));
            row.push(of.missing.join(", "));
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
