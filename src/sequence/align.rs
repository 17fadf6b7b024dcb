//! Matching a model's residues to a target's by sequence alone, since numbering and chain
//! names differ between real files.

use std::ops::Range;

use super::Sequence;
use super::target::UNKNOWN;
use crate::structure::Link;

/// The share of aligned residues that must be identical for two chains to be one protein.
const LEAST_IDENTITY: f64 = 0.9;
const MATCH: i32 = 2;
const MISMATCH: i32 = -3;
/// A gap costs the same at any length, and little where the chain is broken anyway.
const GAP: i32 = -8;
const GAP_AT_BREAK: i32 = -1;
/// How far an alignment may stray from the diagonals that the two lengths allow.
const BAND: usize = 300;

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

impl Sequence {
    /// Places `model` on this target, or `None` if it is some other protein.
    pub fn place(&self, model: &Sequence) -> Option<Placement> {
        if self.letters == model.letters {
            return Some(Placement {
                positions: (0..self.len()).map(Some).collect(),
            });
        }
        let mut positions = vec![None; model.len()];
        let mut free = vec![true; self.len()];
        let targets = self.chains();
        let longest = targets.iter().map(Range::len).max()?;
        let mut chains = model.chains();
        chains.sort_by_key(|chain| std::cmp::Reverse(chain.len()));
        for chain in chains {
            let is_free = |range: &Range<usize>| free[range.clone()].iter().all(|&free| free);
            let letters = &model.letters[chain.clone()];
            let twin = targets
                .iter()
                .find(|range| self.letters[(*range).clone()] == *letters && is_free(range));
            let pairs = match twin {
                Some(twin) => chain.zip(twin.clone()).collect(),
                None => {
                    // One chain of the model may run over several of the target.
                    let whole =
                        (targets.len() > 1 && chain.len() > longest).then_some(0..self.len());
                    let open = targets
                        .iter()
                        .cloned()
                        .chain(whole)
                        .filter(|range| free[range.clone()].contains(&true));
                    let found = open.filter_map(|range| {
                        Pairing {
                            model,
                            target: self,
                            free: &free,
                        }
                        .align(chain.clone(), range)
                    });
                    found
                        .min_by_key(|(score, _)| -score)
                        .map_or(Vec::new(), |(_, pairs)| pairs)
                }
            };
            for (i, position) in pairs {
                positions[i] = Some(position);
                free[position] = false;
            }
        }
        let placement = Placement { positions };
        (2 * placement.count() >= model.len().min(self.len()).max(1)).then_some(placement)
    }
}

struct Pairing<'a> {
    model: &'a Sequence,
    target: &'a Sequence,
    /// Target positions that no other chain has taken.
    free: &'a [bool],
}

impl Pairing<'_> {
    /// Gotoh's alignment with free end gaps. `None` unless the two are the same protein.
    fn align(
        &self,
        chain: Range<usize>,
        range: Range<usize>,
    ) -> Option<(i32, Vec<(usize, usize)>)> {
        const NEVER: i32 = i32::MIN / 2;
        let (n, m) = (chain.len(), range.len());
        let gap = |sequence: &Sequence, within: &Range<usize>, done: usize| match done {
            _ if done == 0 || done == within.len() => 0,
            _ if sequence.links[within.start + done - 1] == Link::Bonded => GAP,
            _ => GAP_AT_BREAK,
        };
        let target_gaps: Vec<i32> = (0..=m).map(|j| gap(self.target, &range, j)).collect();
        let (left, right) = (n.saturating_sub(m) + BAND, m.saturating_sub(n) + BAND);
        let columns = |i: usize| i.saturating_sub(left)..(i + right).min(m) + 1;
        // States: 0 pairs two residues, 1 passes a model residue, 2 passes a target residue.
        let mut above = vec![[NEVER; 3]; m + 1];
        let mut row = above.clone();
        let mut trace: Vec<Vec<u8>> = Vec::with_capacity(n + 1);
        let best = |scores: [i32; 3]| {
            (1..3).fold((scores[0], 0), |best, k| {
                if scores[k] > best.0 {
                    (scores[k], k as u8)
                } else {
                    best
                }
            })
        };
        for i in 0..=n {
            let model_gap = gap(self.model, &chain, i);
            let mut steps = Vec::with_capacity(columns(i).len());
            let mut before = [NEVER; 3];
            for j in columns(i) {
                let (pair, from_pair) = match (i, j) {
                    (0, 0) => (0, 0),
                    _ if i == 0 || j == 0 || !self.free[range.start + j - 1] => (NEVER, 0),
                    _ => {
                        let (score, state) = best(above[j - 1]);
                        (
                            score + self.score(chain.start + i - 1, range.start + j - 1),
                            state,
                        )
                    }
                };
                // Two gaps in a row cost a full gap, or unlike ends would be skipped for nothing.
                let (up, from_up) =
                    best([above[j][0] + target_gaps[j], above[j][1], above[j][2] + GAP]);
                let (along, from_along) = best([before[0] + model_gap, before[1] + GAP, before[2]]);
                before = [pair, up, along].map(|score| score.max(NEVER));
                row[j] = before;
                steps.push(from_pair | from_up << 2 | from_along << 4);
            }
            trace.push(steps);
            std::mem::swap(&mut above, &mut row);
        }
        let (score, mut state) = best(above[m]);
        let (mut i, mut j, mut pairs) = (n, m, Vec::new());
        while i > 0 && j > 0 {
            let previous = trace[i][j - columns(i).start] >> (2 * state) & 3;
            if state == 0 {
                pairs.push((chain.start + i - 1, range.start + j - 1));
            }
            (i, j, state) = (
                i - usize::from(state != 2),
                j - usize::from(state != 1),
                previous,
            );
        }
        let unlike = pairs.iter().filter(|&&(i, j)| self.score(i, j) < 0).count();
        let alike = 1.0 - unlike as f64 / pairs.len() as f64 >= LEAST_IDENTITY;
        (alike && 2 * pairs.len() >= n.min(m)).then_some((score, pairs))
    }

    fn score(&self, i: usize, j: usize) -> i32 {
        match (self.model.letters[i], self.target.letters[j]) {
            (a, b) if a == b => MATCH,
            (UNKNOWN, _) | (_, UNKNOWN) => 0,
            _ => MISMATCH,
        }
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
}
