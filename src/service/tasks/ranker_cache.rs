//! The stored rankers that were used last, parsed. Parsing one takes longer than scoring a model.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;

use crate::Progress;
use crate::esm::Store;
use crate::ranking::Ranker;
use crate::service::lock;
use crate::service::problem::Result;

const KEPT: usize = 8;

/// Entries are matched by content, so none can be stale.
pub struct RankerCache {
    recent: Mutex<VecDeque<(Bytes, Arc<Ranker>)>>,
    pub language_models: Store,
}

impl RankerCache {
    /// Weights that were named are checked now, so that a wrong folder stops the server from starting.
    pub fn new(esm: Option<PathBuf>) -> crate::Result<Self> {
        let built_in = esm.as_ref().and_then(|_| Ranker::built_in("esm"));
        let language_models = Store::of_server(esm);
        built_in
            .map(|ranker| ranker.load(&language_models, &Progress::default()))
            .transpose()?;
        Ok(Self {
            recent: Mutex::default(),
            language_models,
        })
    }

    pub fn parse(&self, name: &str, file: &Bytes) -> Result<Arc<Ranker>> {
        let is_it = |entry: &(Bytes, Arc<Ranker>)| entry.1.name() == name && entry.0 == file;
        let known = lock(&self.recent)
            .iter()
            .find(|entry| is_it(entry))
            .map(|entry| entry.1.clone());
        let ranker = known.map_or_else(|| Ranker::from_json(name, file).map(Arc::new), Ok)?;
        let mut recent = lock(&self.recent);
        recent.retain(|entry| entry.1.name() != name);
        recent.push_front((file.clone(), ranker.clone()));
        recent.truncate(KEPT);
        Ok(ranker)
    }
}
