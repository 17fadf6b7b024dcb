//! Rebuilding the built-in rankers from folders of structures.

mod adam;
mod checkpoint;
mod complexes;
mod counterfeit;
mod crystals;
mod families;
mod folds;
mod inputs;
mod learn_encoder;
mod learn_field;
mod learn_interfaces;
mod learn_judges;
mod learn_pairs;
mod lessons;
mod poses;
mod reference;
mod spoil;
mod stages;
mod validate;

pub use inputs::Group;
pub use stages::{RebuildInput, RebuildOptions, Rebuilt, rebuild};
pub use validate::{InterfaceValidation, Validation};
