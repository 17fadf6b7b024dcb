//! `marginal backup`

use std::path::PathBuf;

use super::draft::Draft;
use crate::{Error, Result, service};

/// Copy a server's database, also while the server runs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal backup -o monday.db
  marginal backup --database /srv/marginal.db -o /backups/marginal.db")]
pub struct Arguments {
    /// The server's database
    #[arg(
        long,
        env = "MARGINAL_DATABASE",
        default_value = "marginal.db",
        value_name = "FILE"
    )]
    database: PathBuf,
    /// The copy; to restore it, give a copy of it to `serve --database`
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { database, output } = arguments;
    let failed = || Error::io(output.display());
    service::check_backup(database, output)?;
    let draft = Draft::of(output).map_err(failed())?;
    service::backup(database, draft.file.path())?;
    draft.finish().map_err(failed())?;
    service::make_durable(output).map_err(failed())
}
