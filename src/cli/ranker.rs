//! The `--ranker` and `--from` options.

use std::sync::Arc;

use crate::ranking::Ranker;
use crate::{Error, Result};

/// A built-in ranker by its name, or else a ranker file.
pub fn open(name: &str) -> Result<Arc<Ranker>> {
    if let Some(ranker) = Ranker::built_in(name) {
        return Ok(ranker);
    }
    let bytes = std::fs::read(name).map_err(|error| {
        Error::Input(format!(
            "the ranker {name}: {error}; expected `default`, `physics` or a ranker file"
        ))
    })?;
    Ranker::from_json(name, &bytes).map(Arc::new)
}
