//! The stored rankers that were used last, parsed. Parsing one takes longer than scoring a model.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;

use crate::ranking::Ranker;
use crate::service::lock;
use crate::service::problem::Result;

const KEPT: usize = 8;

/// Entries are matched by content, so none can be stale.
#[derive(Default)]
pub struct RankerCache(Mutex<VecDeque<(Bytes, Arc<Ranker>)>>);

impl RankerCache {
    pub fn parse(&self, name: &str, file: &Bytes) -> Result<Arc<Ranker>> {
        let is_it = |entry: &(Bytes, Arc<Ranker>)| entry.1.name() == name && entry.0 == file;
        let known = lock(&self.0)
            .iter()
            .find(|entry| is_it(entry))
            .map(|entry| entry.1.clone());
        let ranker = known.map_or_else(|| Ranker::from_json(name, file).map(Arc::new), Ok)?;
        let mut recent = lock(&self.0);
        recent.retain(|entry| entry.1.name() != name);
        recent.push_front((file.clone(), ranker.clone()));
        recent.truncate(KEPT);
        Ok(ranker)
    }
}
