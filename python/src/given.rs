//! One input, as the package hands it over.

use std::path::PathBuf;

use marginal::input::Source;
use marginal::structure::{Model, StructureFile};
use marginal::{Limits, Progress, Result};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

#[derive(FromPyObject)]
pub enum Given {
    /// A name, a sequence, and the bytes of an array of float64 with three columns.
    Backbone(String, String, PyBackedBytes),
    /// A name, and a file's bytes.
    Content(String, PyBackedBytes),
    Path(PathBuf),
}

impl Given {
    pub fn is_backbone(&self) -> bool {
        matches!(self, Self::Backbone(..))
    }

    pub fn model(&self, limits: &Limits, progress: &Progress) -> Result<Model> {
        match self {
            Self::Backbone(name, sequence, bytes) => backbone(name, sequence, bytes),
            _ => marginal::ranking::one_model(&self.source()?, None, limits, progress),
        }
    }

    /// A backbone becomes a structure file, and so is rounded to 0.001 Å.
    pub fn source(&self) -> Result<Source> {
        Ok(match self {
            Self::Path(path) => Source::path(path),
            Self::Content(name, bytes) => Source::bytes(name, &bytes[..]),
            Self::Backbone(name, sequence, bytes) => {
                let model = backbone(name, sequence, bytes)?;
                Source::bytes(
                    name,
                    StructureFile::new(&model.atoms, &model, None)?.content,
                )
            }
        })
    }
}

pub fn sources(given: &[Given]) -> Result<Vec<Source>> {
    given.iter().map(Given::source).collect()
}

fn backbone(name: &str, sequence: &str, bytes: &[u8]) -> Result<Model> {
    let numbers: Vec<f64> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&number| f64::from_ne_bytes(number))
        .collect();
    Model::from_backbone(name, sequence, numbers.as_chunks().0)
}
