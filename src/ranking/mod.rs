//! Rankers: their file, scoring a model and a pool of models, and the reports on them.

mod annotate;
mod confidence;
mod copies;
pub(crate) mod features;
mod format_1;
mod formats;
mod inspect;
mod merge;
pub(crate) mod names;
pub mod networks;
mod one_model;
mod options;
mod pack;
pub(crate) mod placed;
pub(crate) mod pool;
pub(crate) mod probability;
mod rank;
mod ranker;
mod report;
pub(crate) mod score;
mod scorer;
mod training;

pub use annotate::annotate;
pub use confidence::PredictorConfidence;
pub use features::Features;
pub use formats::Format;
pub use inspect::{Inspection, inspect};
pub use merge::merge;
pub use one_model::one_model;
pub use options::{ConfidenceUse, RankInput, RankOptions};
pub use pack::{Packing, pack};
pub use rank::{rank, rank_models, target_sequence};
pub use ranker::{BUILT_IN, Ranker, RankerFile, Scoring};
pub use report::{Decoy, Ranking, ResidueScore};
pub use training::{Fit, Loss, Optimiser, Training, Truth};
