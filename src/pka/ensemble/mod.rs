//! Fitting an ensemble, storing it, and predicting with it.

mod fit;
mod load;
mod model;
mod predict;
mod weights;

pub use fit::{FitOptions, fit};
pub use model::{Ensemble, FittedOn, ProbableSubset, ResidueWeights};
pub use predict::predict;
pub use weights::{FeatureWeight, MethodWeight, Weights};

pub use super::estimator::Feature;
