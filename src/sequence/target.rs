//! The amino-acid sequence of a model or a target, with its chains and gaps.

use std::ops::Range;

use crate::structure::{Backbone, Link};
use crate::{Error, Result};

/// The letter of a residue that could be any.
pub(crate) const UNKNOWN: u8 = b'X';

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sequence {
    pub letters: Vec<u8>,
    /// How each residue relates to the next.
    pub links: Vec<Link>,
}

impl Sequence {
    pub fn of(backbone: &Backbone) -> Self {
        let letter = |r: &crate::structure::Residue| {
            if r.identified {
                r.amino_acid.letter()
            } else {
                UNKNOWN
            }
        };
        let (letters, links) = backbone
            .residues
            .iter()
            .map(|r| (letter(r), r.link))
            .unzip();
        Self { letters, links }
    }

    /// Reads FASTA or bare letters. Each record is a chain; so is each part between `/` or
    /// ColabFold's `:`. A `~` marks residues that are not joined.
    pub fn parse(text: &str) -> Result<Self> {
        let mut sequence = Self::default();
        let (mut start, mut copies) = (0, 1);
        let has_header = text.contains('>');
        let lines = crate::text::lines(text).map(|(number, line)| (number, line.trim()));
        // Whatever stands above the first header is a title.
        for (number, line) in lines.skip_while(|(_, line)| has_header && !line.starts_with('>')) {
            if line.starts_with('>') {
                sequence.end_record(start, copies);
                (start, copies) = (sequence.len(), chains_named(line));
            } else if !line.starts_with([';', '#']) {
                line.chars()
                    .try_for_each(|symbol| sequence.push(symbol, number))?;
            }
        }
        sequence.end_record(start, copies);
        match sequence.is_empty() {
            true => Err(Error::Input(
                "the sequence has no residues; expected FASTA".into(),
            )),
            false => Ok(sequence),
        }
    }

    fn push(&mut self, symbol: char, line: usize) -> Result<()> {
        match symbol.to_ascii_uppercase() {
            letter @ 'A'..='Z' => {
                let known = crate::structure::AminoAcid::from_letter(letter as u8).is_some();
                self.letters
                    .push(if known { letter as u8 } else { UNKNOWN });
                self.links.push(Link::Bonded);
            }
            '/' | ':' => self.loosen_last(Link::ChainEnd),
            '~' => self.loosen_last(Link::Gap),
            // GenBank's numbers, a stop codon and an alignment's gaps are not residues.
            '0'..='9' | '*' | '-' => {}
            space if space.is_whitespace() => {}
            other => {
                return Err(Error::Input(format!(
                    "the sequence, line {line}: {other:?} is not an amino acid; expected FASTA"
                )));
            }
        }
        Ok(())
    }

    fn loosen_last(&mut self, link: Link) {
        if let Some(last) = self.links.last_mut() {
            *last = link.max(*last);
        }
    }

    fn end_record(&mut self, start: usize, copies: usize) {
        self.loosen_last(Link::ChainEnd);
        let end = self.len();
        for _ in 1..copies {
            self.letters.extend_from_within(start..end);
            self.links.extend_from_within(start..end);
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
}

/// The PDB lists identical chains in one header: `>1HPX_1|Chains A, B|HIV-1 PROTEASE`.
fn chains_named(header: &str) -> usize {
    let list = header
        .split('|')
        .find_map(|field| field.strip_prefix("Chains "));
    list.map_or(1, |list| list.split(',').count().min(60))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fasta_is_read_as_people_save_it() {
        for text in [
            ">a\nMKV\nLA\n>b\nGGS\n",
            "mkvla:ggs",
            "My target\r\n\r\n>a\r\n1 MKV LA*\r\n\r\n>b\r\nG-GS",
        ] {
            assert_eq!(Sequence::parse(text).unwrap().to_string(), "MKVLA/GGS");
        }
    }

    #[test]
    fn a_pdb_header_repeats_its_chain() {
        let sequence = Sequence::parse(">1HPX_1|Chains A, B|PROTEASE\nPQIT\n").unwrap();
        assert_eq!(sequence.to_string(), "PQIT/PQIT");
    }
}
