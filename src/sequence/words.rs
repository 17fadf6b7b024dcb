//! A chain's short words, to find the few chains that are worth aligning it with.

const BITS: u32 = 12;

/// Which of 4,096 hashes its four-letter words have.
pub(super) struct Words {
    hashes: [u64; 1 << (BITS - 6)],
    count: i32,
}

impl Words {
    pub fn of(letters: &[u8]) -> Self {
        let mut hashes = [0_u64; _];
        for &word in letters.array_windows() {
            let hash = u32::from_le_bytes(word).wrapping_mul(0x9e37_79b1) >> (32 - BITS);
            hashes[hash as usize / 64] |= 1 << (hash % 64);
        }
        let count = hashes.iter().map(|bits| bits.count_ones() as i32).sum();
        Self { hashes, count }
    }

    /// The indices of the `others` that share the most words with it, at most two, in order.
    pub fn nearest<'a>(&self, others: impl Iterator<Item = (usize, &'a Self)>) -> Vec<usize> {
        let unlikeness = |(k, other): (usize, &Self)| {
            let both = self.hashes.iter().zip(&other.hashes);
            let shared: i32 = both.map(|(a, b)| (a & b).count_ones() as i32).sum();
            // Less what chance gives, since a long chain has most hashes.
            (self.count * other.count - (shared << BITS), k)
        };
        let mut all: Vec<(i32, usize)> = others.map(unlikeness).collect();
        if all.len() > 2 {
            all.select_nth_unstable(1);
        }
        let mut nearest: Vec<usize> = all.iter().take(2).map(|found| found.1).collect();
        nearest.sort_unstable();
        nearest
    }
}
