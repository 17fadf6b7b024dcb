//! The ensemble that ships with the program, which needs no measurements.

mod learn;
mod predict;
mod rebuild;

pub use predict::predict_built_in;
pub use rebuild::{Accuracy, Rebuilt, rebuild};
