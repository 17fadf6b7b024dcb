//! The binary from outside: its commands, and its server on a free port.

mod harness;
mod pka;
mod ranking;
#[cfg(unix)]
mod service;
