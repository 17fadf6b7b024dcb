//! The target's sequence, inferred from its models: every residue that they put forward.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::target::UNKNOWN;
use super::{Placement, Sequence};
use crate::structure::Link;

/// A residue that a smaller share of the models has is a stray tag, not part of the target.
const LEAST_SUPPORT: f64 = 0.05;

impl Sequence {
    /// The union of the models of the protein that most of them share. Their order is immaterial.
    pub fn consensus<'a>(models: impl IntoIterator<Item = &'a Sequence>) -> Option<Sequence> {
        let mut counts: BTreeMap<&Sequence, usize> = BTreeMap::new();
        for model in models {
            *counts.entry(model).or_default() += 1;
        }
        let mut kinds: Vec<(&Sequence, usize)> = counts.into_iter().collect();
        kinds.sort_by_key(|&(model, count)| std::cmp::Reverse((model.len(), count)));
        let typical = most_typical(&kinds)?;
        kinds = kinds
            .into_par_iter()
            .filter(|(model, _)| typical.place(model).is_some())
            .collect();
        let mut union = kinds[0].0.clone();
        for (model, _) in &kinds[1..] {
            if let Some(placement) = union
                .place(model)
                .filter(|placement| placement.count() < model.len())
            {
                union = union.extended(model, &placement);
            }
        }
        Some(union.voted(&kinds))
    }

    /// A homo-oligomer's sequence is often given once: as many copies as most models have.
    pub fn repeated_as_in(self, models: &[Sequence]) -> Sequence {
        let mut by_length: Vec<&Sequence> = models.iter().collect();
        by_length.sort_by_key(|model| (model.len(), *model));
        let Some(&usual) = by_length.get(models.len() / 2) else {
            return self;
        };
        let placed =
            |target: &Sequence| target.place(usual).map_or(0, |placement| placement.count());
        let repeated = |copies: usize| Sequence {
            letters: self.letters.repeat(copies),
            links: self.links.repeat(copies),
        };
        let most = (usual.chains().len() / self.chains().len()).min(2 * usual.len() / self.len());
        if most < 2 {
            return self;
        }
        let copies =
            (placed(&repeated(most)) as f64 / placed(&self).max(1) as f64).round() as usize;
        repeated(copies.clamp(1, most))
    }

    /// Adds the residues of `model` that have no place yet, where there is room for them.
    fn extended(&self, model: &Sequence, placement: &Placement) -> Sequence {
        // Keyed by the position that they go before; a chain's tail sorts ahead of the next head.
        let mut additions: Vec<((usize, u8), u8, Link)> = (0..self.len())
            .map(|k| ((k, 2), self.letters[k], self.links[k]))
            .collect();
        for chain in model.chains() {
            let places = &placement.positions[chain.clone()];
            let mut i = chain.start;
            for run in places.chunk_by(|a, b| a.is_some() == b.is_some()) {
                let before = (i > chain.start)
                    .then(|| placement.positions[i - 1])
                    .flatten();
                let after = (i + run.len() < chain.end)
                    .then(|| placement.positions[i + run.len()])
                    .flatten();
                let is_open = |k: usize| self.links[k] != Link::Bonded;
                let key = match (before, after) {
                    _ if run[0].is_some() => None,
                    (Some(k), _) => is_open(k).then_some((k + 1, 0)),
                    (None, Some(k)) => (k == 0 || is_open(k - 1)).then_some((k, 1)),
                    (None, None) => Some((self.len(), 1)),
                };
                if let Some(key) = key {
                    let first = additions.len();
                    additions.extend(
                        (i..i + run.len()).map(|k| (key, model.letters[k], model.links[k])),
                    );
                    if let Some(k) = before {
                        let last = first + run.len() - 1;
                        additions[last].2 =
                            std::mem::replace(&mut additions[k].2, model.links[i - 1]);
                    }
                }
                i += run.len();
            }
        }
        additions.sort_by_key(|addition| addition.0);
        let (letters, links) = additions
            .into_iter()
            .map(|(_, letter, link)| (letter, link))
            .unzip();
        Sequence { letters, links }
    }

    /// Lets the models decide each residue's letter, whether it stays, and how it is joined.
    fn voted(&self, kinds: &[(&Sequence, usize)]) -> Sequence {
        let mut votes = vec![[0; 26]; self.len()];
        let mut links = self.links.clone();
        let placements: Vec<_> = kinds
            .par_iter()
            .map(|(model, _)| self.place(model))
            .collect();
        for (&(model, count), placement) in kinds.iter().zip(placements) {
            let positions = placement.map_or(Vec::new(), |placement| placement.positions);
            for (i, k) in positions
                .iter()
                .enumerate()
                .filter_map(|(i, k)| Some((i, (*k)?)))
            {
                votes[k][usize::from(model.letters[i] - b'A')] += count;
                if positions.get(i + 1) == Some(&Some(k + 1))
                    && (model.links[i] == Link::Bonded || links[k] != Link::ChainEnd)
                {
                    links[k] = links[k].min(model.links[i]);
                }
            }
        }
        let total: usize = kinds.iter().map(|kind| kind.1).sum();
        let mut target = Sequence::default();
        for (votes, link) in votes.iter().zip(links) {
            if (votes.iter().sum::<usize>() as f64) >= LEAST_SUPPORT * total as f64 {
                let known = (b'A'..=b'Z')
                    .zip(votes)
                    .filter(|&(letter, &count)| letter != UNKNOWN && count > 0);
                target.letters.push(
                    known
                        .max_by_key(|vote| vote.1)
                        .map_or(UNKNOWN, |vote| vote.0),
                );
                target.links.push(if link == Link::Torn {
                    Link::Bonded
                } else {
                    link
                });
            } else if let Some(last) = target.links.last_mut() {
                *last = link.max(Link::Gap).max(*last);
            }
        }
        target
    }
}

/// The model whose five-letter words are, on average, in the most models.
fn most_typical<'a>(kinds: &[(&'a Sequence, usize)]) -> Option<&'a Sequence> {
    if let [(only, _)] = kinds {
        return Some(only);
    }
    let mut models_with: HashMap<&[u8], usize> = HashMap::new();
    for (model, count) in kinds {
        for word in model.letters.windows(5).collect::<HashSet<_>>() {
            *models_with.entry(word).or_default() += count;
        }
    }
    // The tenth is a lead for longer models, or any short fragment would win.
    let typicality = |model: &Sequence| {
        let shared: usize = model.letters.windows(5).map(|word| models_with[word]).sum();
        shared as f64 / (model.len() as f64).powf(0.9)
    };
    let scored = kinds.iter().map(|&(model, _)| (typicality(model), model));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|best| best.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TARGET: &str = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEG";

    fn consensus(models: &[&str]) -> String {
        let models: Vec<_> = models
            .iter()
            .map(|model| Sequence::parse(model).unwrap())
            .collect();
        Sequence::consensus(&models).unwrap().to_string()
    }

    #[test]
    fn partial_models_add_up_to_the_target() {
        let gapped = format!("{}~{}", &TARGET[3..12], &TARGET[16..]);
        assert_eq!(consensus(&[&TARGET[..25], &gapped]), TARGET);
        assert_eq!(consensus(&[&gapped]), gapped);
    }

    #[test]
    fn a_longer_stranger_is_outvoted() {
        let stranger = "KVFGRCELAAAMKRHGLDNYRGYSLGNWVCAAKFESNFNTQATNRNTDGSTDYGILQINS";
        assert_eq!(consensus(&[stranger, TARGET, &TARGET[2..]]), TARGET);
    }

    #[test]
    fn one_tagged_model_in_many_does_not_lengthen_the_target() {
        let tagged = format!("{TARGET}HHHHHH");
        assert_eq!(consensus(&[&[TARGET; 30][..], &[&tagged]].concat()), TARGET);
    }

    #[test]
    fn a_chain_split_in_one_model_is_joined_by_another() {
        assert_eq!(
            consensus(&[&format!("{}/{}", &TARGET[..9], &TARGET[9..]), TARGET]),
            TARGET
        );
    }
}
