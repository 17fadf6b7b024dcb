//! The command line: one file per command. The only room that prints.
// `eprintln!` panics when standard error is closed; `output::tell` does not.
#![warn(clippy::print_stderr, clippy::print_stdout)]

mod annotate;
#[cfg(feature = "server")]
mod backup;
mod completions;
mod contacts;
mod destination;
mod draft;
mod evaluate;
mod format;
mod merge;
mod one_model;
pub mod output;
mod pack;
mod pka;
mod rank;
mod ranker;
mod ranking_output;
mod rebuild;
mod sequence;
#[cfg(feature = "server")]
mod serve;
mod train;
pub mod watch;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub use ranker::{Weights, open as open_ranker};

use crate::{Error, Limits, Result};

/// Ranks protein models by free energy, and aggregates pKa predictions.
#[derive(Parser)]
#[command(
    name = "marginal",
    version,
    after_help = "Examples:
  marginal rank models/
  marginal pka fit table.csv -o model.json
  marginal serve

Each command's --help has more."
)]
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
    Rank(rank::Arguments),
    Sequence(sequence::Arguments),
    Contacts(contacts::Arguments),
    Merge(merge::Arguments),
    Pack(pack::Arguments),
    Annotate(annotate::Arguments),
    Train(train::Arguments),
    Evaluate(evaluate::Arguments),
    #[command(subcommand, after_help = pka::EXAMPLES)]
    Pka(pka::Command),
    #[cfg(feature = "server")]
    Serve(serve::Arguments),
    #[cfg(feature = "server")]
    Backup(backup::Arguments),
    Rebuild(rebuild::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    fn is_server(&self) -> bool {
        match self {
            #[cfg(feature = "server")]
            Self::Serve(_) => true,
            _ => false,
        }
    }
}

pub fn main() -> ExitCode {
    execute(&std::env::args_os().collect::<Vec<_>>()).into()
}

/// Runs a command line, which begins with the program's name, and gives its exit code. Once in a process.
pub fn execute(words: &[OsString]) -> u8 {
    match parse(words).and_then(run) {
        Ok(()) => 0,
        Err(error) => {
            output::tell(format_args!("marginal: {error}\n"));
            1 + u8::from(matches!(error, Error::Usage(_)))
        }
    }
}

fn parse(words: &[OsString]) -> Result<Cli> {
    let mut matches = Cli::command().get_matches_from(words);
    if destination::is_given(&matches) {
        matches = destination::settle(Cli::command(), &matches)?.get_matches_from(words);
    }
    Ok(Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()))
}

fn run(cli: Cli) -> Result<()> {
    let mut threads = rayon::ThreadPoolBuilder::new();
    // Working here spares a short command the hand-over; a server's thread has other work.
    if !cli.command.is_server() {
        threads = threads.use_current_thread();
    }
    threads
        .num_threads(cli.threads.map_or(0, NonZeroUsize::get))
        .build_global()
        .map_err(|error| Error::Usage(format!("cannot start the threads: {error}")))?;
    match cli.command {
        Command::Rank(arguments) => rank::run(&arguments, &cli.limits),
        Command::Rebuild(arguments) => rebuild::run(&arguments, &cli.limits),
        Command::Sequence(arguments) => sequence::run(&arguments, &cli.limits),
        Command::Contacts(arguments) => contacts::run(&arguments, &cli.limits),
        Command::Merge(arguments) => merge::run(&arguments),
        Command::Pack(arguments) => pack::run(&arguments, &cli.limits),
        Command::Annotate(arguments) => annotate::run(&arguments, &cli.limits),
        Command::Train(arguments) => train::run(&arguments, &cli.limits),
        Command::Evaluate(arguments) => evaluate::run(&arguments, &cli.limits),
        Command::Pka(command) => pka::run(&command, &cli.limits),
        #[cfg(feature = "server")]
        Command::Serve(arguments) => serve::run(arguments, cli.limits),
        #[cfg(feature = "server")]
        Command::Backup(arguments) => backup::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments, Cli::command()),
    }
}
