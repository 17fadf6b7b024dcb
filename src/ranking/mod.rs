//! Rankers: their file, scoring a model and a pool of models, and the reports on them.

mod annotate;
pub(crate) mod features;
mod format_1;
mod formats;
mod inspect;
mod job;
mod merge;
pub(crate) mod names;
pub mod networks;
mod pack;
pub(crate) mod pool;
pub(crate) mod probability;
pub(crate) mod rank;
mod ranker;
mod report;
pub(crate) mod score;
mod training;

pub use annotate::{StructureFile, StructureFormat, annotate};
pub use features::Features;
pub use formats::Format;
pub use inspect::{Inspection, inspect};
pub use merge::merge;
pub use pack::{PackedResidue, Packing, pack};
pub use rank::{RankInput, RankOptions, rank, target_sequence};
pub use ranker::{BUILT_IN, Ranker, RankerFile, Scoring};
pub use report::{Decoy, Ranking, ResidueScore};
pub use training::{Fit, Loss, Optimiser, Training, Truth};
