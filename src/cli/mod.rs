//! The command line: one file per command. The only room that prints.

mod completions;
pub mod output;
pub mod watch;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{Error, Limits, Result};

/// Ranks protein models by free energy, and aggregates pKa predictions.
#[derive(Parser)]
#[command(name = "marginal", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads for the numerics [default: every core]
    #[arg(long, global = true, env = "MARGINAL_THREADS", value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Subcommand)]
enum Command {
    Completions(completions::Arguments),
}

pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("marginal: {error}");
            ExitCode::from(if matches!(error, Error::Usage(_)) {
                2
            } else {
                1
            })
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(cli.threads.map_or(0, NonZeroUsize::get))
        .build_global()
        .map_err(|error| Error::Usage(format!("cannot start the threads: {error}")))?;
    match cli.command {
        Command::Completions(arguments) => completions::run(&arguments),
    }
}
