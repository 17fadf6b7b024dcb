//! `marginal pka fit`

use std::path::PathBuf;

use super::files::Files;
use super::show::{Shown, decimals};
use crate::cli::{format, output};
use crate::pka::{self, Ensemble, FitOptions, TableOptions};
use crate::{Format, Limits, Result};

/// Fit an ensemble to measured sites
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal pka fit table.csv -o model.json
  marginal pka fit table.xlsx --estimator bic --methods propka,mcce -o model.json
  marginal pka fit runs/*/*.pka measured.csv --null-model --features burial -o model.json")]
pub struct Arguments {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    options: FitOptions,
    #[command(flatten)]
    reading: TableOptions,
    /// Write the model file here, replacing it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The form in which the model is printed
    #[arg(id = "printed", long = "format", value_name = "FORMAT", value_parser = format::one_of(format::OF_PKA), ignore_case = true, default_value = "table")]
    format: Format,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let Arguments {
        files,
        options,
        reading,
        output: path,
        format,
    } = arguments;
    let ensemble = files.work(limits, |inputs, progress| {
        pka::fit(inputs, reading, options, limits, progress)
    })?;
    if let Some(path) = path {
        output::write(Some(path), &crate::format::json(&ensemble))?;
    }
    output::write(None, &ensemble.render(*format))
}

impl Shown for Ensemble {
    fn for_people(&self) -> String {
        let weights = &self.weights;
        let mut text = format!(
            "{} on {} sites; noise {:.2} pKa units\n\n",
            self.estimator.name(),
            weights.sites,
            weights.noise
        );
        let by_type: Vec<_> = self
            .residues
            .iter()
            .filter(|_| self.residues.len() > 1)
            .map(|of| (of.residue.as_str(), of.weights.terms()))
            .collect();
        let mut header = vec!["term", "coefficient", "sd", "inclusion"];
        header.extend(by_type.iter().map(|of| of.0));
        header.extend((!self.exact).then_some("monte carlo error"));
        let rows = weights.terms().into_iter().enumerate().map(
            |(term, (name, coefficient, sd, inclusion))| {
                let mut row = vec![
                    name,
                    decimals(coefficient, 3),
                    decimals(sd, 3),
                    decimals(inclusion, 2),
                ];
                row.extend(by_type.iter().map(|of| decimals(of.1[term].1, 3)));
                let error = term
                    .checked_sub(1)
                    .and_then(|method| weights.methods.get(method)?.monte_carlo_error);
                row.extend((!self.exact).then(|| decimals(error, 4)));
                row
            },
        );
        text += &output::table(&header, &rows.collect::<Vec<_>>());
        if !self.subsets.is_empty() {
            let rows = self
                .subsets
                .iter()
                .take(5)
                .map(|subset| vec![decimals(subset.probability, 3), subset.methods.join(", ")]);
            text += &format!(
                "\n{}",
                output::table(&["probability", "subset"], &rows.collect::<Vec<_>>())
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
