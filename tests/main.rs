//! The binary from outside: its commands, and its server on a free port.

#[cfg(unix)]
mod command;
mod harness;
mod pka;
mod ranking;
#[cfg(unix)]
mod service;
