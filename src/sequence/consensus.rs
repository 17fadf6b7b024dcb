//! The target's sequence, inferred from its models: every residue that they put forward.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::chains::{Sequence, UNKNOWN};
use super::entities::Entities;
use super::placement::Placement;
use crate::structure::Link;
use crate::{Progress, Result};

/// A residue that a smaller share of the models has is a stray tag, not part of the target.
const LEAST_SUPPORT: f64 = 0.05;

/// A stretch that most models lack is taken for a further copy only from this length on.
const SHORTEST_COPY: usize = 20;

/// A sequence, and how many models have it.
type Kind<'a> = (&'a Sequence, usize);

impl Sequence {
    /// The union of the models of the protein that most of them share, with the chains that at
    /// least half of them have. Their order is immaterial.
    pub fn consensus<'a>(
        models: impl IntoIterator<Item = &'a Sequence>,
        progress: &Progress,
    ) -> Result<Option<Sequence>> {
        let mut counts: BTreeMap<&Sequence, usize> = BTreeMap::new();
        for model in models {
            *counts.entry(model).or_default() += 1;
        }
        let mut kinds: Vec<Kind> = counts.into_iter().collect();
        kinds.sort_by_key(|&(model, count)| std::cmp::Reverse((model.len(), count)));
        let Some(typical) = most_typical(&kinds) else {
            return Ok(None);
        };
        let placements = typical.placements(&kinds, progress)?;
        let alike = kinds.into_iter().zip(placements);
        let kinds: Vec<Kind> = alike
            .filter_map(|(kind, found)| found.map(|_| kind))
            .collect();
        let longest = kinds[0].0;
        let mut union = (longest.retained(|_| true)).joined_by(&kinds[1..], true, progress)?;
        let mut placements = union.placements(&kinds, progress)?;
        let wanted = union.of_the_majority(&kinds, &placements);
        if wanted.contains(&false) && wanted.contains(&true) {
            union = union.retained(|k| wanted[k]);
            // What the dropped copies had and the others lack, the models of one copy put back.
            let plain = kinds
                .iter()
                .filter(|kind| kind.0.len() < union.len() + SHORTEST_COPY);
            let plain: Vec<Kind> = plain.copied().collect();
            union = union.joined_by(&plain, false, progress)?;
            placements = union.placements(&kinds, progress)?;
        }
        Ok(Some(union.voted(&kinds, &placements)))
    }

    fn placements(&self, kinds: &[Kind], progress: &Progress) -> Result<Vec<Option<Placement>>> {
        let place = |kind: &Kind| progress.check().map(|()| self.place(kind.0));
        kinds.par_iter().map(place).collect()
    }

    fn joined_by(mut self, kinds: &[Kind], adds_chains: bool, progress: &Progress) -> Result<Self> {
        for (model, _) in kinds {
            progress.check()?;
            if let Some(placement) = self
                .place(model)
                .filter(|found| found.count() < model.len())
            {
                self = self.extended(model, &placement, adds_chains);
            }
        }
        Ok(self)
    }

    /// For each position, whether it is in one of as many copies of its chain as the median
    /// model has.
    fn of_the_majority(&self, kinds: &[Kind], placements: &[Option<Placement>]) -> Vec<bool> {
        if kinds.len() == 1 {
            return vec![true; self.len()];
        }
        let (chains, entities) = (self.chains(), Entities::of(self));
        let total: usize = kinds.iter().map(|kind| kind.1).sum();
        let mut support = vec![0; self.len()];
        // For each entity, the models that have a first copy, a second, and so on.
        let mut with_copy = vec![Vec::new(); entities.count()];
        for (&(_, count), placement) in kinds.iter().zip(placements) {
            let mut has = vec![false; self.len()];
            for &k in placement
                .iter()
                .flat_map(|found| &found.positions)
                .flatten()
            {
                (has[k], support[k]) = (true, support[k] + count);
            }
            let mut copies = vec![0; entities.count()];
            for (chain, member) in chains.iter().zip(&entities.members) {
                if has[chain.clone()].contains(&true) {
                    let (models, copy) =
                        (&mut with_copy[member.entity], &mut copies[member.entity]);
                    models.resize(models.len().max(*copy + 1), 0);
                    models[*copy] += count;
                    *copy += 1;
                }
            }
        }
        let usual = |models: &Vec<usize>| models.iter().filter(|&&n| 2 * n >= total).count();
        let mut places: Vec<usize> = with_copy.iter().map(usual).collect();
        let mut order: Vec<_> = chains.iter().zip(&entities.members).collect();
        order.sort_by_cached_key(|(chain, _)| {
            std::cmp::Reverse(support[(*chain).clone()].iter().sum::<usize>())
        });
        let mut wanted = vec![false; self.len()];
        for (chain, member) in order {
            if let Some(rest) = places[member.entity].checked_sub(1) {
                places[member.entity] = rest;
                wanted[chain.clone()].fill(true);
            }
        }
        // A further copy may also be numbered on, under the same chain's name.
        let is_rare = |k: usize| 2 * support[k] < total;
        let common = self.retained(|k| !is_rare(k));
        for chain in chains {
            let positions: Vec<usize> = chain.collect();
            let own = positions.iter().filter(|&&k| !is_rare(k)).count();
            let runs = positions.split(|&k| !is_rare(k));
            for run in runs.filter(|run| run.len() >= SHORTEST_COPY && run.len() < positions.len())
            {
                let mut stretch = self.chain(&(run[0]..run[0] + run.len()));
                stretch.loosen_last(Link::ChainEnd);
                if common
                    .place(&stretch)
                    .is_some_and(|found| 2 * found.count() > run.len().max(own))
                {
                    run.iter().for_each(|&k| wanted[k] = false);
                }
            }
        }
        wanted
    }

    /// Adds the residues of `model` that have no place yet, where there is room for them.
    fn extended(&self, model: &Sequence, placement: &Placement, adds_chains: bool) -> Sequence {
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
                    (None, None) => adds_chains.then_some((self.len(), 1)),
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
        additions
            .into_iter()
            .map(|(_, letter, link)| (letter, link))
            .collect()
    }

    /// Lets the models decide each residue's letter, whether it stays, and how it is joined.
    fn voted(&self, kinds: &[Kind], placements: &[Option<Placement>]) -> Sequence {
        let mut votes = vec![[0; 26]; self.len()];
        let mut links = self.links.clone();
        for (&(model, count), placement) in kinds.iter().zip(placements) {
            let positions = placement.as_ref().map_or(&[][..], |found| &found.positions);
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
            } else {
                target.loosen_last(link.max(Link::Gap));
            }
        }
        target
    }
}

/// The model whose five-letter words are, on average, in the most models.
fn most_typical<'a>(kinds: &[Kind<'a>]) -> Option<&'a Sequence> {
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
        Sequence::consensus(&models, &Progress::default())
            .unwrap()
            .unwrap()
            .to_string()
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

    #[test]
    fn the_majority_sets_the_chains_and_their_number() {
        let (dimer, ragged) = (format!("{TARGET}/{TARGET}"), &TARGET[2..]);
        let odd_ones = [
            dimer.clone(),
            format!("{ragged}/{TARGET}"),
            format!("{TARGET}~{TARGET}"),
            format!("{TARGET}/KVFGRCELAAAMKRHGLDNYRGYSLGNWVCAAKFE"),
        ];
        for odd in &odd_ones {
            assert_eq!(consensus(&[TARGET, ragged, ragged, odd, TARGET]), TARGET);
        }
        assert_eq!(consensus(&[&dimer, TARGET, &dimer]), dimer);
    }

    #[test]
    fn inferring_the_target_can_be_cancelled() {
        let progress = Progress::default();
        progress.cancel();
        let models = [Sequence::parse(TARGET).unwrap()];
        assert!(Sequence::consensus(&models, &progress).is_err());
    }
}
