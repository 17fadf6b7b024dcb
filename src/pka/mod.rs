//! One better pKa, with an error bar, from a structure, several predictors and some measurements.
//!
//! Each command is one call on files held in memory: [`table()`], [`fit`], [`predict`],
//! [`predict_built_in`], [`protonate()`] and [`evaluate`]. The fields of an options struct are both flags and query parameters.

mod blend;
mod built_in;
mod charge;
mod csv;
mod ensemble;
mod estimator;
mod input;
mod list;
mod name;
mod predictions;
mod predictors;
mod protonate;
mod sheet;
mod site;
mod study;
mod table;
mod value;

pub use built_in::{Accuracy, Rebuilt, predict_built_in, rebuild};
pub use charge::StructureCharge;
pub use ensemble::*;
pub use estimator::Estimator;
pub use input::{Files, Input};
pub use predictions::{PredictOptions, Prediction, Predictions};
pub use protonate::{ProtonateOptions, ProtonatedSite, Protonation, protonate};
pub use study::*;
pub use table::{FileReport, Ignored, Joined, JoinedSite, TableOptions, table};
