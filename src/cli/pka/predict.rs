//! `marginal pka predict`

use super::files::Files;
use super::show::{Destination, Shown, decimals};
use crate::cli::output;
use crate::pka::{self, Ensemble, Input, PredictOptions, Predictions};
use crate::{Error, Format, Limits, Result};

/// pKa values with intervals, from structures and predictors' files
///
/// The built-in ensemble gives them, unless one FILE is a model from `marginal pka fit`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal pka predict 4lzt.pdb --ph 7
  marginal pka predict structures/ -o pka.csv
  marginal pka predict 4lzt.pdb 4lzt.pka pkai=4lzt.txt
  marginal pka predict model.json table.csv --level 0.95")]
pub struct Arguments {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    options: PredictOptions,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let options = &arguments.options;
    let predictions = arguments.files.work(limits, |inputs, progress| {
        let (models, files): (Vec<Input>, Vec<Input>) = inputs
            .iter()
            .partition(|input| Ensemble::is_model_file(input.bytes));
        match (&models[..], files.is_empty()) {
            ([], _) => pka::predict_built_in(&files, options, limits, progress),
            ([model], false) => {
                let ensemble = Ensemble::from_json(model.name, model.bytes, limits)?;
                pka::predict(&ensemble, &files, options, limits, progress)
            }
            _ => Err(Error::Usage(
                "give at most one model file, and then the files to predict for".into(),
            )),
        }
    })?;
    arguments.destination.write(&predictions, Format::Table)
}

impl Shown for Predictions {
    fn for_people(&self) -> String {
        let measured = self.predictions.iter().any(|of| of.experimental.is_some());
        let mut header = vec!["site", "residue", "pka", "sd", "lower", "upper"];
        header.extend(measured.then_some("experimental"));
        header.extend(self.ph.map(|_| "protonated"));
        let has_gaps = self
            .predictions
            .iter()
            .any(|of| !of.missing.is_empty() && of.reason.is_none());
        header.push(if has_gaps { "missing" } else { "" });
        let rows = self.predictions.iter().map(|of| {
            let mut row = vec![
                of.site.clone(),
                of.residue.as_deref().unwrap_or("").to_owned(),
            ];
            row.extend([of.pka, of.sd, of.lower, of.upper].map(|number| decimals(number, 2)));
            row.extend(measured.then(|| decimals(of.experimental, 2)));
            row.extend(self.ph.map(|_| decimals(of.protonated, 2)));
            row.push(
                of.reason
                    .map_or_else(|| of.missing.join(", "), |why| format!("(no pKa: {why})")),
            );
            row
        });
        let mut text = output::table(&header, &rows.collect::<Vec<_>>());
        if let Some(structures) = self.structures.as_ref().filter(|all| !all.is_empty()) {
            let rows = structures.iter().map(|of| {
                vec![
                    of.name.clone().unwrap_or_default(),
                    decimals(of.net_charge, 2),
                    decimals(of.isoelectric_point, 2),
                ]
            });
            text += "\n";
            text += &output::table(
                &["structure", "net_charge", "isoelectric_point"],
                &rows.collect::<Vec<_>>(),
            );
        }
        text
    }

    fn csv(&self) -> Vec<u8> {
        self.to_csv()
    }

    fn notes(&self) -> &[String] {
        &self.notes
    }
}
