//! What all tests use: a folder to run the binary in, a server to call, and ways to read the answers.

mod archives;
#[cfg(unix)]
mod client;
mod json;
#[cfg(unix)]
mod server;
mod structures;
mod workspace;

pub use {archives::*, json::*, structures::*, workspace::*};
#[cfg(unix)]
pub use {client::*, server::*};
