//! How a server is set up. Each flag is also a `MARGINAL_*` variable.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Settings {
    /// The address and port; port 0 takes a free one
    #[arg(long, env = "MARGINAL_LISTEN", default_value = "127.0.0.1:8080", value_name = "ADDR", value_parser = address)]
    pub listen: std::net::SocketAddr,
    /// The SQLite database, created on first start. Uploads are kept beside it, in FILE-uploads
    #[arg(
        long,
        env = "MARGINAL_DATABASE",
        default_value = "marginal.db",
        value_name = "FILE"
    )]
    pub database: PathBuf,
    /// A folder with ESM-2's model.safetensors. Without it the ranker `esm` is refused; a server downloads nothing
    #[arg(long, env = "MARGINAL_ESM", value_name = "DIR")]
    pub esm: Option<PathBuf>,
    /// Threads that one computation uses [default: every core]
    #[arg(long, env = "MARGINAL_WORKERS", value_name = "N")]
    pub workers: Option<NonZeroUsize>,
    /// How long a finished job and its result are kept
    #[arg(long, env = "MARGINAL_KEEP_SECONDS", default_value = "604800", value_name = "SECONDS", value_parser = seconds)]
    pub keep_seconds: Duration,
    /// How long requests get to finish after SIGTERM
    #[arg(long, env = "MARGINAL_DRAIN_SECONDS", default_value = "30", value_name = "SECONDS", value_parser = seconds)]
    pub drain_seconds: Duration,
    #[command(flatten)]
    pub access: AccessSettings,
    #[command(flatten)]
    pub bounds: Bounds,
}

/// Who may call. It has no `Debug`, so that no token can reach a log.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Access", about = None, long_about = None)]
pub struct AccessSettings {
    /// Bearer tokens that allow everything, parted by commas
    #[arg(
        long,
        env = "MARGINAL_TOKEN",
        hide_env_values = true,
        value_delimiter = ','
    )]
    pub token: Vec<String>,
    /// Bearer tokens that allow reading and computing, but no change to the store and no jobs
    #[arg(
        long,
        env = "MARGINAL_READ_TOKEN",
        hide_env_values = true,
        value_delimiter = ',',
        value_name = "TOKEN"
    )]
    pub read_token: Vec<String>,
    /// Without a token, answer other machines too, directly or through a proxy
    #[arg(long, env = "MARGINAL_ALLOW_ANONYMOUS", value_parser = clap::builder::BoolishValueParser::new())]
    pub allow_anonymous: bool,
    /// Host names that the server goes by, besides localhost and IP addresses
    #[arg(
        long,
        env = "MARGINAL_ALLOW_HOST",
        value_delimiter = ',',
        value_name = "NAME"
    )]
    pub allow_host: Vec<String>,
    /// Origins whose pages may call the server, such as https://lab.example.org
    #[arg(
        long,
        env = "MARGINAL_ALLOW_ORIGIN",
        value_delimiter = ',',
        value_name = "ORIGIN"
    )]
    pub allow_origin: Vec<String>,
}

/// The limits that only a server has.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Server limits", about = None, long_about = None)]
pub struct Bounds {
    /// Bytes in a request's body
    #[arg(long, env = "MARGINAL_MAX_BODY_BYTES", default_value_t = 2560 << 20, value_name = "N")]
    pub max_body_bytes: u64,
    /// Bytes in a ranker or model file that is stored
    #[arg(long, env = "MARGINAL_MAX_STORED_BYTES", default_value_t = 256 << 20, value_name = "N")]
    pub max_stored_bytes: u64,
    /// Computing requests under way, for each of three sizes of body
    #[arg(
        long,
        env = "MARGINAL_MAX_REQUESTS",
        default_value = "64",
        value_name = "N"
    )]
    pub max_requests: NonZeroU32,
    /// Jobs that are queued or running
    #[arg(
        long,
        env = "MARGINAL_MAX_JOBS",
        default_value_t = 10_000,
        value_name = "N"
    )]
    pub max_jobs: usize,
    /// Open connections; more wait to be accepted
    #[arg(
        long,
        env = "MARGINAL_MAX_CONNECTIONS",
        default_value = "4096",
        value_name = "N"
    )]
    pub max_connections: NonZeroU32,
    /// Time to send a request's headers, and for an idle connection
    #[arg(long, env = "MARGINAL_MAX_HEADER_SECONDS", default_value = "15", value_name = "SECONDS", value_parser = seconds)]
    pub max_header_seconds: Duration,
    /// Time that a body may stall, or fall behind 10 kB/s
    #[arg(long, env = "MARGINAL_MAX_BODY_SECONDS", default_value = "30", value_name = "SECONDS", value_parser = seconds)]
    pub max_body_seconds: Duration,
}

fn address(text: &str) -> Result<std::net::SocketAddr, String> {
    let found = std::net::ToSocketAddrs::to_socket_addrs(text)
        .map_err(|error| format!("{error}; expected HOST:PORT"))?;
    found
        .min_by_key(|address| address.is_ipv6())
        .ok_or_else(|| "the name has no address".into())
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.001..=1e10).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a positive number of seconds")
}
