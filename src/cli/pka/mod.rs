//! `marginal pka`: one file per command.

mod evaluate;
mod files;
mod fit;
mod predict;
mod protonate;
mod rebuild;
mod show;
mod table;

use crate::{Limits, Result};

/// pKa values and protonation states, from structures and predictors' files
#[derive(clap::Subcommand)]
pub enum Command {
    Table(table::Arguments),
    Fit(fit::Arguments),
    Predict(predict::Arguments),
    Protonate(protonate::Arguments),
    Evaluate(evaluate::Arguments),
    Rebuild(rebuild::Arguments),
}

pub const EXAMPLES: &str = "Examples:
  marginal pka predict 4lzt.pdb --ph 7
  marginal pka protonate 4lzt.pdb -o protonated.pdb
  marginal pka table 4lzt.pka pK.out measured.csv -o table.csv
  marginal pka evaluate table.csv
  marginal pka fit table.csv -o model.json
  marginal pka predict model.json table.csv";

pub fn run(command: &Command, limits: &Limits) -> Result<()> {
    match command {
        Command::Table(arguments) => table::run(arguments, limits),
        Command::Fit(arguments) => fit::run(arguments, limits),
        Command::Predict(arguments) => predict::run(arguments, limits),
        Command::Protonate(arguments) => protonate::run(arguments, limits),
        Command::Rebuild(arguments) => rebuild::run(arguments, limits),
        Command::Evaluate(arguments) => evaluate::run(arguments, limits),
    }
}
