//! pKa values and protonation states from a structure alone.
//!
//! Each site's burial, hydrogen bonds and nearby dipoles give it a pKa of its own. The sites are
//! then the variables of a Markov random field, which belief propagation titrates.

mod amber;
mod atoms;
mod environment;
mod field;
mod group;
mod learn;
mod protein;
mod site;
mod structure;
mod terms;

pub use amber::{Protonated, protonated};
pub use environment::Environment;
pub use group::Group;
pub use learn::{Measurement, learn};
pub use site::BRIDGED;
pub use structure::{Titrated, TitratedSite, is_structure, structure_name, titrate};
pub use terms::Weights;
