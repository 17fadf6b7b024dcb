//! What a rebuild has finished so far, on disk, so that one that was stopped goes on from there.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::structure::Backbone;
use crate::{Result, cache};

/// Without a folder nothing is kept.
#[derive(Clone, Default)]
pub(super) struct Checkpoints(Option<PathBuf>);

impl Checkpoints {
    pub fn new(folder: Option<&Path>) -> Self {
        Self(folder.map(Path::to_owned)).given(&env!("CARGO_PKG_VERSION"))
    }

    /// For stages that also depend on `inputs`. With other inputs they start afresh.
    pub fn given(&self, inputs: &impl Serialize) -> Self {
        let digest = Sha256::digest(serde_json::to_vec(inputs).expect("plain data"));
        Self(
            self.0
                .as_ref()
                .map(|folder| folder.join(hex::encode(&digest[..6]))),
        )
    }

    fn path(&self, stage: &str) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(format!("{stage}.json")))
    }

    pub fn load<T: DeserializeOwned>(&self, stage: &str) -> Option<T> {
        cache::read(&self.path(stage)?)
    }

    pub fn save(&self, stage: &str, state: &impl Serialize) -> Result<()> {
        self.path(stage)
            .map_or(Ok(()), |path| cache::write(&path, state))
    }

    pub fn once<T: Serialize + DeserializeOwned>(
        &self,
        stage: &str,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(done) = self.load(stage) {
            return Ok(done);
        }
        let done = work()?;
        self.save(stage, &done).map(|()| done)
    }
}

impl Backbone {
    /// Tells one input of a rebuild from another.
    pub(super) fn fingerprint(&self) -> (usize, [f32; 3]) {
        (
            self.len(),
            self.residues
                .iter()
                .map(|residue| residue.ca.abs())
                .sum::<glam::Vec3>()
                .to_array(),
        )
    }
}

/// What every stage of a rebuild is given.
#[derive(Clone)]
pub(super) struct Run<'a> {
    pub seed: u64,
    pub checkpoints: Checkpoints,
    pub progress: &'a crate::Progress,
}

impl Run<'_> {
    pub fn given(&self, inputs: &impl Serialize) -> Self {
        Self {
            checkpoints: self.checkpoints.given(inputs),
            ..*self
        }
    }
}
