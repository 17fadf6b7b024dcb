//! Which targets are kin, so that cross-validation keeps them on one side.

use std::collections::HashSet;

use crate::sequence::Sequence;

/// Sequences that share more of their four-letter words than this are one family.
const KINSHIP: f64 = 0.03;

/// For each sequence, its family's number, from 0.
pub(super) fn families(sequences: &[Sequence]) -> Vec<usize> {
    let words: Vec<HashSet<&[u8]>> = sequences
        .iter()
        .map(|sequence| sequence.letters.windows(4).collect())
        .collect();
    let mut firsts: Vec<usize> = (0..sequences.len()).collect();
    for (a, b) in (0..sequences.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        // Chance, and a purification tag, give a few words to any two long chains.
        let (shared, chance) = (
            words[a].intersection(&words[b]).count(),
            words[a].len() * words[b].len() / 30_000,
        );
        if shared > 8 + chance
            && shared as f64 > KINSHIP * words[a].len().min(words[b].len()) as f64
        {
            let (kept, merged) = (firsts[a].min(firsts[b]), firsts[a].max(firsts[b]));
            firsts
                .iter_mut()
                .filter(|first| **first == merged)
                .for_each(|first| *first = kept);
        }
    }
    let number = |&first: &usize| (0..first).filter(|&k| firsts[k] == k).count();
    firsts.iter().map(number).collect()
}
