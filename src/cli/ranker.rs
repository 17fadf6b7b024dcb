//! The `--ranker` and `--from` options.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::watch::watch;
use crate::esm::Store;
use crate::input::{Source, read_files};
use crate::ranking::{BUILT_IN, RESERVED, Ranker};
use crate::{Error, Limits, Progress, Result};

/// Where the weights of ESM-2 are.
#[derive(clap::Args)]
pub struct Weights {
    /// For the ranker `esm`: a folder with ESM-2's model.safetensors [default: downloaded on first use]
    #[arg(long, env = "MARGINAL_ESM", value_name = "DIR")]
    esm: Option<PathBuf>,
}

impl Weights {
    pub fn store(&self) -> Store {
        Store::of_user(self.esm.clone())
    }

    /// As [`open`], and ready to score.
    pub fn open(&self, name: &str) -> Result<Arc<Ranker>> {
        let ranker = open(name)?;
        watch(|progress| ranker.load(&self.store(), progress)).map(|()| ranker)
    }
}

/// A built-in ranker by its name, or else a ranker file.
pub fn open(name: &str) -> Result<Arc<Ranker>> {
    let is_file = !RESERVED.contains(&name) && Path::new(name).is_file();
    if let Some(ranker) = Ranker::built_in(name).filter(|_| !is_file) {
        return Ok(ranker);
    }
    let unknown = |error| {
        Error::Input(format!(
            "the ranker {name}: {error}; expected {} or a ranker file",
            BUILT_IN.join(", ")
        ))
    };
    let files = read_files(
        &[Source::path(name)],
        |_| true,
        &Limits::default(),
        &Progress::default(),
    );
    match &files.map_err(|error| unknown(error.to_string()))?[..] {
        [file] => Ranker::from_json(name, &file.bytes).map(Arc::new),
        _ => Err(unknown("it is not one file".into())),
    }
}
