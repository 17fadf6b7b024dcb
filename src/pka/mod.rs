//! One better pKa, with an error bar, from several predictors and some measurements.
//!
//! Each command is one call on files held in memory: [`table()`], [`fit`], [`predict`] and
//! [`evaluate`]. The fields of an options struct are both flags and query parameters.

mod csv;
mod ensemble;
mod estimator;
mod input;
mod list;
mod name;
mod predictors;
mod sheet;
mod site;
mod study;
mod table;
mod value;

pub use ensemble::*;
pub use estimator::Estimator;
pub use input::Input;
pub use study::*;
pub use table::{FileReport, Ignored, Joined, JoinedSite, TableOptions, table};
