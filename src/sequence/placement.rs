//! Matching a model's residues to a target's by sequence, since numbering and chain names differ
//! between real files. Each chain is aligned at most three times, however many there are.

use std::cell::LazyCell;
use std::ops::Range;

use super::align::Aligner;
use super::chains::Sequence;
use super::words::Words;

/// Where each of a model's residues lies in a target.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub positions: Vec<Option<usize>>,
}

impl Placement {
    pub fn count(&self) -> usize {
        self.positions.iter().flatten().count()
    }
}

/// RFdiffusion and its like write glycine or alanine wherever the sequence is still to be designed.
fn is_scaffold_of(model: &[u8], target: &[u8]) -> bool {
    let fits = |&blank: &u8| {
        model
            .iter()
            .zip(target)
            .all(|(&a, &b)| a == b || a == blank)
    };
    model.len() == target.len() && b"GAX".iter().any(fits)
}

impl Sequence {
    /// Places `model` on this target, or `None` if it is some other protein.
    pub fn place(&self, model: &Sequence) -> Option<Placement> {
        self.place_by(model, |_| 0)
    }

    /// Where the model has more copies of a chain than there are places, those go first that have
    /// the highest `priority`, which is given a chain's first residue.
    pub fn place_by(
        &self,
        model: &Sequence,
        priority: impl Fn(usize) -> usize,
    ) -> Option<Placement> {
        if self.letters == model.letters {
            return Some(Placement {
                positions: (0..self.len()).map(Some).collect(),
            });
        }
        let mut positions = vec![None; model.len()];
        let mut free = vec![true; self.len()];
        let targets = self.chains();
        let longest = targets.iter().map(Range::len).max()?;
        let letters_of = |k: usize| &self.letters[targets[k].clone()];
        let mut left: Vec<usize> = targets.iter().map(Range::len).collect();
        let words = LazyCell::new(|| -> Vec<Words> {
            (0..targets.len())
                .map(|k| Words::of(letters_of(k)))
                .collect()
        });
        let mut chains = model.chains();
        chains.sort_by_key(|chain| std::cmp::Reverse((priority(chain.start), chain.len())));
        for chain in chains {
            let letters = &model.letters[chain.clone()];
            let untouched = || (0..targets.len()).filter(|&k| left[k] == targets[k].len());
            let in_step = |k: usize| chain.clone().zip(targets[k].clone()).collect();
            let aligned = || {
                // What one copy has left of a chain is no place for the next copy.
                let mut open: Vec<usize> = (0..targets.len())
                    .filter(|&k| 2 * left[k] >= chain.len().min(targets[k].len()))
                    .collect();
                if open.len() > 2 {
                    open = Words::of(letters).nearest(open.iter().map(|&k| (k, &words[k])));
                }
                // One chain of the model may run over several of the target.
                // In an assembly, one that is only a little longer is just a less ragged copy.
                let room = if targets.len() > 4 {
                    longest * 3 / 2
                } else {
                    longest
                };
                let whole = (targets.len() > 1 && chain.len() > room).then_some(0..self.len());
                let aligner = Aligner {
                    model,
                    target: self,
                    free: &free,
                };
                let ranges = open.iter().map(|&k| targets[k].clone()).chain(whole);
                let found = ranges.filter_map(|range| aligner.align(chain.clone(), range));
                Some(found.min_by_key(|found| -found.score)?.pairs)
            };
            let pairs: Vec<(usize, usize)> = (untouched().find(|&k| letters_of(k) == letters))
                .map(in_step)
                .or_else(aligned)
                .or_else(|| {
                    untouched()
                        .find(|&k| is_scaffold_of(letters, letters_of(k)))
                        .map(in_step)
                })
                .unwrap_or_default();
            for (i, position) in pairs {
                positions[i] = Some(position);
                free[position] = false;
                left[targets.partition_point(|range| range.end <= position)] -= 1;
            }
        }
        let placement = Placement { positions };
        (2 * placement.count() >= model.len().min(self.len()).max(1)).then_some(placement)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TARGET: &str = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEG";

    fn positions(target: &str, model: &str) -> Option<Vec<Option<usize>>> {
        let placement = Sequence::parse(target)
            .unwrap()
            .place(&Sequence::parse(model).unwrap());
        placement.map(|placement| placement.positions)
    }

    #[test]
    fn a_missing_loop_goes_where_the_chain_is_broken() {
        // By letters alone, the T after the break could be position 8 as well as 11.
        let expected: Vec<_> = (0..8).chain(11..35).map(Some).collect();
        assert_eq!(
            positions(TARGET, "MQIFVKTL~TITLEVEPSDTIENVKAKIQDKEG").unwrap(),
            expected
        );
    }

    #[test]
    fn a_tag_has_no_place_and_a_point_mutation_keeps_its_own() {
        let found = positions(TARGET, &format!("HHHHHH{}", TARGET.replace("EPS", "EAS"))).unwrap();
        assert_eq!(found, [vec![None; 6], (0..35).map(Some).collect()].concat());
    }

    #[test]
    fn chains_may_come_in_any_order_or_in_pieces() {
        let found = positions(
            &format!("{TARGET}/WYCHRWYC"),
            &format!("WYCHRWYC/{}/{}", &TARGET[..20], &TARGET[20..]),
        );
        assert_eq!(
            found.unwrap(),
            (35..43).chain(0..35).map(Some).collect::<Vec<_>>()
        );
    }

    #[test]
    fn another_protein_has_no_placement() {
        assert_eq!(
            positions(TARGET, "KVFGRCELAAAMKRHGLDNYRGYSLGNWVCAAKFE"),
            None
        );
    }

    #[test]
    fn a_lone_residue_goes_where_its_number_says() {
        // The T could be position 6, 8, 11 or 13.
        let mut model = Sequence::parse("MQIFV~T~EPSDTIENVKAKIQDKEG").unwrap();
        model.skips = vec![(4, 6), (5, 5)];
        let found = Sequence::parse(TARGET).unwrap().place(&model).unwrap();
        assert_eq!(found.positions[4..7], [Some(4), Some(11), Some(17)]);
    }

    #[test]
    fn a_glycine_backbone_takes_the_chain_of_its_length_and_motif() {
        let target = format!("WYCHRWYC/{TARGET}");
        let scaffold = format!("{}{}{}", "G".repeat(10), &TARGET[10..15], "G".repeat(20));
        let expected: Vec<_> = (8..43).map(Some).collect();
        assert_eq!(positions(&target, &scaffold).unwrap(), expected);
        assert_eq!(positions(&target, &"G".repeat(30)), None);
    }
}
