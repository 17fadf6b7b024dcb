//! Where weights are found.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::contacts::ContactPredictor;
use super::model::{FILE, LanguageModel};
use super::weights::Weights;
use crate::{Progress, Result};

/// Where weights may come from.
#[derive(Debug, Default)]
pub struct Store {
    /// A folder that holds `model.safetensors`. If there is one, nothing is downloaded.
    folder: Option<PathBuf>,
    /// Where downloads and predicted contacts are kept. Without it nothing is downloaded either.
    cache: Option<PathBuf>,
    opened: Mutex<HashMap<String, Arc<ContactPredictor>>>,
}

impl Store {
    /// For one user's own runs: `folder` or else `MARGINAL_ESM`, and that user's cache.
    pub fn of_user(folder: Option<PathBuf>) -> Self {
        Self {
            folder: folder.or_else(|| std::env::var_os("MARGINAL_ESM").map(PathBuf::from)),
            cache: crate::cache::folder(),
            ..Self::default()
        }
    }

    /// For a server: nothing is downloaded, and nothing about a caller's sequence is written down.
    pub fn of_server(folder: Option<PathBuf>) -> Self {
        Self {
            folder,
            ..Self::default()
        }
    }

    pub fn open(
        &self,
        model: &LanguageModel,
        progress: &Progress,
    ) -> Result<Arc<ContactPredictor>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(predictor) = opened.get(&model.sha256) {
            return Ok(predictor.clone());
        }
        let predictor = Arc::new(self.find(model, progress)?);
        opened.insert(model.sha256.clone(), predictor.clone());
        Ok(predictor)
    }

    fn find(&self, model: &LanguageModel, progress: &Progress) -> Result<ContactPredictor> {
        let cache = self
            .cache
            .as_ref()
            .map(|cache| cache.join(format!("{}-{}", model.name, &model.sha256[..12])));
        let path = match (&self.folder, &cache) {
            (Some(folder), _) => check(model, folder, progress)?,
            (None, Some(cache)) if cache.join(FILE).exists() => cache.join(FILE),
            #[cfg(feature = "download")]
            (None, Some(cache)) => super::download::download(model, cache.join(FILE), progress)?,
            _ => return Err(model.lacking("no folder was named")),
        };
        Ok(ContactPredictor::new(
            Weights::open(&path)?,
            cache.map(|cache| cache.join("contacts")),
        ))
    }
}

fn check(model: &LanguageModel, folder: &Path, progress: &Progress) -> Result<PathBuf> {
    let path = if folder.is_file() {
        folder.to_owned()
    } else {
        folder.join(FILE)
    };
    let opened = File::open(&path).and_then(|file| Ok((file.metadata()?.len(), file)));
    let (size, file) =
        opened.map_err(|error| model.lacking(format_args!("{}: {error}", path.display())))?;
    model.copy_checked(
        file,
        std::io::sink(),
        ("checking ESM-2, MB", size),
        progress,
    )?;
    Ok(path)
}
