//! Marginal averages over uncertainty in two jobs of structural biology: it ranks protein
//! models by free energy, and aggregates pKa predictions by Bayesian model averaging.

pub mod bma;
pub mod cache;
#[cfg(feature = "cli")]
pub mod cli;
pub mod compare;
pub mod energy;
pub mod error;
pub mod esm;
pub mod format;
pub mod input;
pub mod learn;
pub mod limits;
pub mod mrf;
pub mod network;
pub mod note;
pub mod packing;
pub mod pka;
pub mod progress;
pub mod ranking;
pub mod sequence;
#[cfg(feature = "server")]
pub mod service;
pub mod simd;
pub mod structure;
pub mod text;
pub mod titration;
pub mod version;

pub use error::{Error, Result};
pub use format::Format;
pub use limits::Limits;
pub use progress::Progress;
