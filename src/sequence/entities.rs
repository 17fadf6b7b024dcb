//! Which chains are copies of one molecule, however ragged, and so may stand in for one another.

use super::align::{Aligner, Alignment};
use super::chains::Sequence;
use super::words::Words;

/// The kinds of chain in a structure, each known by its longest copy.
pub struct Entities {
    longest: Vec<(Sequence, Words)>,
    /// One for each of the structure's chains.
    pub members: Vec<Member>,
}

/// A chain as a copy of an entity.
#[derive(Clone, Debug, Default)]
pub struct Member {
    pub entity: usize,
    /// Its residues, counted from its start, each with the entity's residue that it is. Both rise.
    pub columns: Vec<(usize, usize)>,
}

impl Entities {
    pub fn of(sequence: &Sequence) -> Self {
        let mut chains: Vec<_> = sequence.chains().into_iter().enumerate().collect();
        chains.sort_by_key(|(_, range)| std::cmp::Reverse(range.len()));
        let mut entities = Self {
            longest: Vec::new(),
            members: vec![Member::default(); chains.len()],
        };
        for (k, range) in chains {
            let chain = sequence.chain(&range);
            // Within one structure, a mutant or a peptide of a chain is another molecule.
            let copy = entities.nearest(&chain).filter(|(entity, found)| {
                100 * found.mismatches <= found.pairs.len()
                    && 3 * chain.len() >= entities.longest[*entity].0.len()
            });
            let (entity, columns) = match copy {
                Some((entity, found)) => (entity, found.pairs),
                None => {
                    let words = Words::of(&chain.letters);
                    entities.longest.push((chain, words));
                    (entities.count() - 1, (0..range.len()).zip(0..).collect())
                }
            };
            entities.members[k] = Member { entity, columns };
        }
        entities
    }

    pub fn count(&self) -> usize {
        self.longest.len()
    }

    /// What a chain of another structure is a copy of.
    pub fn member(&self, chain: &Sequence) -> Option<Member> {
        let (entity, found) = self.nearest(chain)?;
        Some(Member {
            entity,
            columns: found.pairs,
        })
    }

    fn nearest(&self, chain: &Sequence) -> Option<(usize, Alignment)> {
        if let Some(twin) = (self.longest.iter()).position(|own| own.0.letters == chain.letters) {
            let alignment = Alignment {
                score: 0,
                pairs: (0..chain.len()).zip(0..).collect(),
                mismatches: 0,
            };
            return Some((twin, alignment));
        }
        let all = self.longest.iter().map(|own| &own.1).enumerate();
        let align = |entity: usize| {
            let target = &self.longest[entity].0;
            let aligner = Aligner {
                model: chain,
                target,
                free: &vec![true; target.len()],
            };
            Some((entity, aligner.align(0..chain.len(), 0..target.len())?))
        };
        let found = Words::of(&chain.letters)
            .nearest(all)
            .into_iter()
            .filter_map(align);
        found.min_by_key(|found| -found.1.score)
    }
}
