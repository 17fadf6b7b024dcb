//! `marginal serve`

use std::io::IsTerminal;

use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;

use crate::service::{self, Settings};
use crate::{Error, Limits, Result};

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

/// Run the HTTP service and its dashboard
#[derive(clap::Args)]
#[command(after_help = "Examples:
  marginal serve
  MARGINAL_TOKEN=$(cat token) marginal serve --listen 0.0.0.0:8080 --database /srv/marginal.db")]
pub struct Arguments {
    /// How log lines are written to standard error
    #[arg(long, env = "MARGINAL_LOG_FORMAT", value_enum, default_value = "text")]
    log_format: LogFormat,
    /// What is logged: error, warn, info, debug, or a filter such as `warn,marginal=info`
    #[arg(
        long,
        env = "MARGINAL_LOG",
        default_value = "info",
        value_name = "FILTER"
    )]
    log: String,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: Arguments, limits: Limits) -> Result<()> {
    let _flushes_at_exit = start_log(&arguments.log, arguments.log_format)?;
    service::serve(arguments.settings, limits)
}

/// Lines go through a queue that drops them when full, so that a stalled pipe stalls no request.
fn start_log(filter: &str, format: LogFormat) -> Result<WorkerGuard> {
    let filter = EnvFilter::try_new(filter)
        .map_err(|error| Error::Usage(format!("--log {filter}: {error}")))?;
    let (writer, guard) = NonBlockingBuilder::default()
        .buffered_lines_limit(8192)
        .finish(std::io::stderr());
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(writer);
    match format {
        LogFormat::Text => log.with_ansi(std::io::stderr().is_terminal()).init(),
        LogFormat::Json => log.json().flatten_event(true).with_span_list(false).init(),
    }
    Ok(guard)
}
