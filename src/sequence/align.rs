//! Aligning one chain with another of the same protein.

use std::ops::Range;

use super::chains::{Sequence, UNKNOWN};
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

pub(super) struct Alignment {
    pub score: i32,
    /// A residue of the model, and its position in the target.
    pub pairs: Vec<(usize, usize)>,
    pub mismatches: usize,
}

pub(super) struct Aligner<'a> {
    pub model: &'a Sequence,
    pub target: &'a Sequence,
    /// Target positions that no other chain has taken.
    pub free: &'a [bool],
}

impl Aligner<'_> {
    /// Gotoh's alignment with free end gaps. `None` unless the two are the same protein.
    pub fn align(&self, chain: Range<usize>, range: Range<usize>) -> Option<Alignment> {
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
        pairs.reverse();
        let pairs = self.by_numbers(&chain, &range, &pairs).unwrap_or(pairs);
        let unlike = self.mismatches(&pairs);
        let alike = 1.0 - unlike as f64 / pairs.len() as f64 >= LEAST_IDENTITY;
        (alike && 2 * pairs.len() >= n.min(m)).then_some(Alignment {
            score,
            pairs,
            mismatches: unlike,
        })
    }

    /// Letters cannot say where a few residues between two gaps belong, but numbers can. They are
    /// believed if they pair no more unlike residues, and give up only a few in a row.
    fn by_numbers(
        &self,
        chain: &Range<usize>,
        range: &Range<usize>,
        pairs: &[(usize, usize)],
    ) -> Option<Vec<(usize, usize)>> {
        if self.model.skips_in(chain).is_empty() && self.target.skips_in(range).is_empty() {
            return None;
        }
        let (mine, theirs) = (self.model.places(chain), self.target.places(range));
        let offset = |&(i, j): &(usize, usize)| theirs[j - range.start] - mine[i - chain.start];
        let runs = pairs.chunk_by(|a, b| offset(a) == offset(b));
        let usual = offset(&runs.max_by_key(|run| run.len())?[0]);
        let partner = |i: usize| {
            let j = theirs
                .binary_search(&(mine[i - chain.start] + usual))
                .ok()?;
            Some(range.start + j).filter(|&j| self.free[j])
        };
        let numbered: Vec<_> = chain
            .clone()
            .filter_map(|i| Some((i, partner(i)?)))
            .collect();
        let loses_a_stretch =
            (pairs.split(|pair| partner(pair.0).is_some())).any(|lost| lost.len() > 4);
        (!loses_a_stretch && self.mismatches(&numbered) <= self.mismatches(pairs))
            .then_some(numbered)
    }

    fn mismatches(&self, pairs: &[(usize, usize)]) -> usize {
        pairs.iter().filter(|&&(i, j)| self.score(i, j) < 0).count()
    }

    fn score(&self, i: usize, j: usize) -> i32 {
        match (self.model.letters[i], self.target.letters[j]) {
            (a, b) if a == b => MATCH,
            (UNKNOWN, _) | (_, UNKNOWN) => 0,
            _ => MISMATCH,
        }
    }
}
