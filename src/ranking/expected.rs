//! The contacts that a ranker's language model expects of a target.

use std::collections::HashMap;
use std::sync::Arc;

use super::placed::Placed;
use crate::esm::{Contact, ContactPredictor};
use crate::sequence::Sequence;
use crate::{Progress, Result};

/// By each distinct chain's letters. It is empty for a ranker without a language model.
#[derive(Default)]
pub(crate) struct Expected(HashMap<Vec<u8>, Arc<[Contact]>>);

impl Expected {
    pub fn new<'a>(
        predictor: &ContactPredictor,
        targets: impl IntoIterator<Item = &'a Sequence>,
        progress: &Progress,
    ) -> Result<Self> {
        let mut chains = HashMap::new();
        for target in targets {
            for letters in target
                .chains()
                .into_iter()
                .map(|chain| &target.letters[chain])
            {
                if !chains.contains_key(letters) {
                    chains.insert(letters.to_vec(), predictor.contacts(letters, progress)?);
                }
            }
        }
        Ok(Self(chains))
    }

    /// Those among the residues that a model has, by their indices in it. Without a target, the
    /// model is its own.
    pub fn within(&self, placed: &Placed, target: Option<&Sequence>) -> Vec<Contact> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let positions = placed.positions.iter().copied().map(Some);
        match target {
            Some(target) => self.among(target, positions),
            None => self.among(&Sequence::of(&placed.backbone), positions),
        }
    }

    /// `positions` has each of a model's residues' place in the target.
    pub fn among(
        &self,
        target: &Sequence,
        positions: impl Iterator<Item = Option<usize>>,
    ) -> Vec<Contact> {
        let (mut at, mut found) = (vec![None; target.len()], Vec::new());
        for (i, position) in (0..)
            .zip(positions)
            .filter_map(|(i, position)| Some((i, position?)))
        {
            at[position] = Some(i);
        }
        for chain in target.chains() {
            let at = &at[chain.clone()];
            let contacts = self
                .0
                .get(&target.letters[chain])
                .map_or(&[][..], |contacts| contacts);
            found.extend(contacts.iter().filter_map(|contact| {
                let [a, b] = contact.residues.map(|k| at[k as usize]);
                Some(Contact {
                    residues: [a?, b?],
                    ..*contact
                })
            }));
        }
        found
    }
}
