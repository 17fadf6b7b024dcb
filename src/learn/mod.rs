//! Learning rankers from targets with known natives, and measuring how well they do.

mod evaluate;
mod loss;
mod measures;
mod optimise;
mod protocol;
pub mod rebuild;
mod statistics;
mod targets;
mod train;
mod train_field;
mod train_readout;

pub use evaluate::{EvaluateOptions, Evaluation, evaluate};
pub use measures::Means;
pub use statistics::Estimate;
pub use train::{TrainOptions, train};
