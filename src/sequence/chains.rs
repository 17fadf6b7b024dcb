//! The amino-acid sequence of a model or a target, with its chains and gaps.

use std::ops::Range;

use crate::structure::{Backbone, Link, Residue};

/// The letter of a residue that could be any.
pub(super) const UNKNOWN: u8 = b'X';

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sequence {
    pub letters: Vec<u8>,
    /// How each residue relates to the next.
    pub links: Vec<Link>,
    /// Each residue before a gap, and how many numbers the file skips there. A target has none,
    /// so that its text says all of it.
    pub(super) skips: Vec<(usize, usize)>,
}

impl Sequence {
    pub fn of(backbone: &Backbone) -> Self {
        let letter = |r: &Residue| match r.identified {
            true => r.amino_acid.letter(),
            false => UNKNOWN,
        };
        let skip = |(i, pair): (usize, &[Residue])| {
            let skipped = i64::from(pair[1].number) - i64::from(pair[0].number) - 1;
            (pair[0].link == Link::Gap && skipped > 0).then_some((i, skipped as usize))
        };
        Self {
            skips: backbone
                .residues
                .windows(2)
                .enumerate()
                .filter_map(skip)
                .collect(),
            ..backbone
                .residues
                .iter()
                .map(|r| (letter(r), r.link))
                .collect()
        }
    }

    pub fn len(&self) -> usize {
        self.letters.len()
    }

    pub fn is_empty(&self) -> bool {
        self.letters.is_empty()
    }

    pub fn chains(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let ends = (1..=self.len()).filter(|&end| self.links[end - 1] == Link::ChainEnd);
        ends.map(|end| std::mem::replace(&mut start, end)..end)
            .collect()
    }

    /// One of its chains alone.
    pub fn chain(&self, range: &Range<usize>) -> Self {
        let skips = self.skips_in(range).iter();
        Self {
            skips: skips.map(|&(i, count)| (i - range.start, count)).collect(),
            ..self.residues(range.clone()).collect()
        }
    }

    pub(super) fn residues(&self, range: Range<usize>) -> impl Iterator<Item = (u8, Link)> + Clone {
        range.map(|i| (self.letters[i], self.links[i]))
    }

    pub(super) fn skips_in(&self, range: &Range<usize>) -> &[(usize, usize)] {
        let [from, to] =
            [range.start, range.end].map(|at| self.skips.partition_point(|s| s.0 < at));
        &self.skips[from..to]
    }

    /// Each residue's place along its chain, counting those that are missing.
    pub(super) fn places(&self, range: &Range<usize>) -> Vec<i64> {
        let (mut skips, mut place) = (self.skips_in(range).iter().peekable(), 0);
        let next = |i: usize| {
            let skipped = skips.next_if(|skip| skip.0 + 1 == i);
            place += 1 + skipped.map_or(0, |skip| skip.1 as i64);
            place
        };
        range.clone().map(next).collect()
    }

    /// Without the residues that fail `keep`.
    pub(super) fn retained(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut kept = Self::default();
        for (i, (letter, link)) in self.residues(0..self.len()).enumerate() {
            if keep(i) {
                kept.letters.push(letter);
                kept.links.push(link);
            } else {
                kept.loosen_last(link.max(Link::Gap));
            }
        }
        kept
    }

    pub(super) fn loosen_last(&mut self, link: Link) {
        if let Some(last) = self.links.last_mut() {
            *last = link.max(*last);
        }
    }
}

impl FromIterator<(u8, Link)> for Sequence {
    fn from_iter<I: IntoIterator<Item = (u8, Link)>>(residues: I) -> Self {
        let (letters, links) = residues.into_iter().unzip();
        Self {
            letters,
            links,
            skips: Vec::new(),
        }
    }
}

/// The form that [`Sequence::parse`] reads back.
impl std::fmt::Display for Sequence {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut text = String::with_capacity(self.len());
        for (&letter, link) in self.letters.iter().zip(&self.links) {
            text.push(letter.into());
            match link {
                Link::Bonded | Link::Torn => {}
                Link::Gap => text.push('~'),
                Link::ChainEnd => text.push('/'),
            }
        }
        f.write_str(text.trim_end_matches('/'))
    }
}
