//! `marginal backup`

use std::path::PathBuf;

use crate::Result;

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
    /// The copy, which `serve --database` opens as it is
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    crate::service::backup(&arguments.database, &arguments.output)
}
