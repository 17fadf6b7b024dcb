//! The settings and the structures that the energy's tests share.

mod arrangement;
mod field;
mod pairs;
mod published;

use super::{Settings, Terms};
use crate::input::Source;
use crate::structure::{Backbone, read_backbones};

const SETTINGS: Settings = Settings {
    weights: Terms {
        lj_attraction: 1.2,
        lj_repulsion: 1.5,
        solvation: 0.9,
        hydrogen_bond: 1.5,
        electrostatics: Some(0.5),
        rotamer: 1.0,
    },
    softness: 0.85,
    least_probability: 0.004,
    pruning_window: 10.0,
    subsampled_chi: 0,
    ligands: true,
};

fn example(path: &str) -> Backbone {
    let source = Source::path(format!(
        "{}/examples/ranking/{path}",
        env!("CARGO_MANIFEST_DIR")
    ));
    read_backbones(&[source], &Default::default(), &Default::default())
        .unwrap()
        .remove(0)
        .model
        .unwrap()
}
