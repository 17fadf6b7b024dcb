//! How alike two structures are.

pub mod lddt;
mod native;
mod superpose;

pub use native::{Native, Similarity};
