//! Rankers: scoring and ranking a pool of decoys, packing side chains, learning weights from
//! list-wise losses, and judging the result.

mod annotate;
mod evaluate;
mod features;
mod formats;
mod inspect;
mod job;
mod loss;
mod merge;
mod names;
pub mod network;
mod optimise;
mod pack;
mod pool;
mod protocol;
mod rank;
mod ranker;
pub mod rebuild;
mod report;
mod score;
mod statistics;
mod targets;
mod train;
mod train_field;
mod train_readout;

pub use annotate::{StructureFile, StructureFormat, annotate};
pub use evaluate::{EvaluateOptions, Evaluation, Means, evaluate};
pub use features::Features;
pub use formats::Format;
pub use inspect::{Inspection, inspect};
pub use loss::{Loss, Truth};
pub use merge::merge;
pub use optimise::Optimiser;
pub use pack::{PackedResidue, Packing, pack};
pub use rank::{RankInput, RankOptions, rank, target_sequence};
pub use ranker::{BUILT_IN, Ranker, RankerFile, Scoring};
pub use report::{Decoy, Ranking, ResidueScore};
pub use statistics::Estimate;
pub use train::{Fit, TrainOptions, Training, train};
