//! `marginal pka evaluate`

use super::files::Files;
use super::show::{Destination, Shown, decimals};
use crate::cli::output;
use crate::pka::{self, Study, StudyOptions, TableOptions};
use crate::{Format, Limits, Result};

/// Compare the estimators, the methods and classical regressions over random half splits
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal pka evaluate table.csv
  marginal pka evaluate table.csv --group protein --cost propka=1,pkai=2,mcce=600
  marginal pka evaluate table.csv --class empirical=propka,pkai --class physics=mcce,pypka")]
pub struct Arguments {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    options: StudyOptions,
    #[command(flatten)]
    reading: TableOptions,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(arguments: &Arguments, limits: &Limits) -> Result<()> {
    let Arguments {
        files,
        options,
        reading,
        destination,
    } = arguments;
    let study = files.work(limits, |inputs, progress| {
        pka::evaluate(inputs, reading, options, limits, progress)
    })?;
    destination.write(&study, Format::Table)
}

impl Shown for Study {
    fn for_people(&self) -> String {
        let residues = Some(self.residues())
            .filter(|residues| residues.len() > 1)
            .unwrap_or_default();
        let mut header = vec![
            "",
            "rmse",
            "coverage",
            "sites",
            "difference",
            "error",
            "p",
            "",
        ];
        header.extend(&residues);
        let rows = self.results.iter().map(|of| {
            let against = of.comparison.as_ref();
            let mut row = vec![
                of.name.clone(),
                decimals(of.rmse, 3),
                decimals(of.coverage, 2),
                against.map_or(self.sites, |it| it.sites).to_string(),
                decimals(against.map(|it| it.difference), 3),
                decimals(against.and_then(|it| it.standard_error), 3),
                against.map_or_else(String::new, |it| format!("{:.1e}", it.p_value)),
                if against.is_some_and(|it| it.significant) {
                    "*"
                } else {
                    ""
                }
                .to_owned(),
            ];
            row.extend(
                residues
                    .iter()
                    .map(|&residue| decimals(of.by_residue.get(residue).copied(), 2)),
            );
            row
        });
        let mut text = format!(
            "Mean RMSE over {} half splits of {} sites\n\n{}\n\
             coverage: of {:.0}% intervals. difference: RMSE above {}'s on the same sites, with its standard error.\n\
             *: Wilcoxon p under {:.1e}. Splits share rows, so p overstates; trust the standard error.\n",
            self.splits,
            self.sites,
            output::table(&header, &rows.collect::<Vec<_>>()),
            100.0 * self.level,
            self.estimator.name(),
            self.threshold,
        );
        if !self.budgets.is_empty() {
            let rows = self.budgets.iter().map(|of| {
                vec![
                    (of.cost as f32).to_string(),
                    decimals(of.rmse, 3),
                    of.methods.join(", "),
                ]
            });
            text += &format!(
                "\n{}",
                output::table(
                    &["cost", "rmse", "most accurate ensemble"],
                    &rows.collect::<Vec<_>>()
                )
            );
        }
        text + "\n" + &output::printable(&self.conclusion) + "\n"
    }

    fn csv(&self) -> Vec<u8> {
        self.to_csv()
    }

    fn notes(&self) -> &[String] {
        &self.notes
    }
}
