//! A chain's likely contacts, worked out once and then remembered.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::transformer::contact_map;
use super::weights::Weights;
use crate::{Progress, Result};

/// The longest chain that ESM-2 was trained on. Longer ones are read in windows that overlap by half.
const WINDOW: usize = 1022;
const LEAST_PROBABILITY: f32 = 0.05;
/// Residues nearer than this along the chain touch in any fold.
const LEAST_SEPARATION: usize = 6;
/// Chains that are remembered in memory.
const REMEMBERED: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// Indices in the chain, the lower first.
    pub residues: [u32; 2],
    pub probability: f32,
}

#[derive(Debug)]
pub struct ContactPredictor {
    weights: Weights,
    /// Where results are kept between runs.
    folder: Option<PathBuf>,
    recent: Mutex<VecDeque<(String, Arc<[Contact]>)>>,
}

impl ContactPredictor {
    pub(super) fn new(weights: Weights, folder: Option<PathBuf>) -> Self {
        Self {
            weights,
            folder,
            recent: Mutex::default(),
        }
    }

    pub fn contacts(&self, letters: &[u8], progress: &Progress) -> Result<Arc<[Contact]>> {
        let key = hex::encode(Sha256::digest(letters));
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, contacts)) = recent().iter().find(|entry| entry.0 == key) {
            return Ok(contacts.clone());
        }
        let path = self
            .folder
            .as_ref()
            .map(|folder| folder.join(format!("{key}.json")));
        let fits = |contacts: &Vec<Contact>| {
            contacts
                .iter()
                .flat_map(|contact| contact.residues)
                .all(|i| (i as usize) < letters.len())
        };
        let contacts: Arc<[Contact]> =
            match path.as_deref().and_then(crate::cache::read).filter(fits) {
                Some(contacts) => contacts.into(),
                None => {
                    let contacts = self.predict(letters, progress)?;
                    // A cache that cannot be written only costs time.
                    _ = path.map(|path| crate::cache::write(&path, &contacts));
                    contacts.into()
                }
            };
        let mut recent = recent();
        recent.push_front((key, contacts.clone()));
        recent.truncate(REMEMBERED);
        Ok(contacts)
    }

    fn predict(&self, letters: &[u8], progress: &Progress) -> Result<Vec<Contact>> {
        if letters.len() <= LEAST_SEPARATION {
            return Ok(Vec::new());
        }
        let (size, spare) = (
            letters.len().min(WINDOW),
            letters.len().saturating_sub(WINDOW),
        );
        let steps = spare.div_ceil(WINDOW / 2);
        let starts: Vec<usize> = (0..=steps).map(|k| k * spare / steps.max(1)).collect();
        progress.start("ESM-2", starts.len() * self.weights.layers());
        // A pair takes its probability from the window in which it lies farthest from a cut.
        let nearest = |i: usize, j: usize| {
            starts
                .iter()
                .min_by_key(|&&start| (2 * start + size).abs_diff(i + j))
        };
        let mut found = BTreeMap::new();
        for start in &starts {
            let map = contact_map(&self.weights, &letters[*start..][..size], progress)?;
            for (k, &probability) in map.iter().enumerate() {
                let (i, j) = (start + k / size, start + k % size);
                if probability > LEAST_PROBABILITY
                    && j >= i + LEAST_SEPARATION
                    && nearest(i, j) == Some(start)
                {
                    found.insert([i as u32, j as u32], probability);
                }
            }
        }
        Ok(found
            .into_iter()
            .map(|(residues, probability)| Contact {
                residues,
                probability,
            })
            .collect())
    }
}
