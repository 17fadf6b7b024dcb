//! The target's sequence as users give it: FASTA or bare letters, a predictor's input with its
//! nucleic acids and ligands, or an alignment.

use std::collections::HashSet;

use super::chains::{Sequence, UNKNOWN};
use crate::note::{Note, NoteKind};
use crate::structure::{AminoAcid, Link};
use crate::text::lines;
use crate::{Error, Result};

/// As Boltz, Chai and ColabFold name what is not protein.
const OTHER_KINDS: [&str; 6] = ["dna", "rna", "smiles", "ccd", "ligand", "glycan"];
const LEFT_OUT: &str = "left out of the sequence, not protein";

#[derive(Clone, Debug, Default)]
pub struct GivenSequence {
    pub sequence: Sequence,
    /// What was left out of it.
    pub notes: Vec<Note>,
}

struct Record<'a> {
    header: &'a str,
    lines: Vec<(usize, &'a str)>,
}

impl Record<'_> {
    fn symbols(&self) -> impl Iterator<Item = char> {
        self.lines.iter().flat_map(|line| line.1.chars())
    }

    /// In an a3m file, small letters are insertions.
    fn columns(&self) -> usize {
        (self
            .symbols()
            .filter(|&c| c.is_ascii_uppercase() || c == '-'))
        .count()
    }

    fn is_other(&self) -> bool {
        let is_smiles = self.symbols().any(|c| "=[#@(".contains(c))
            && (self.symbols().filter(char::is_ascii_uppercase)).all(|c| "BCFHINOPS".contains(c));
        is_smiles || self.header.split('|').take(2).any(is_other_kind)
    }
}

fn is_other_kind(word: &str) -> bool {
    (OTHER_KINDS.iter()).any(|kind| kind.eq_ignore_ascii_case(word.trim()))
}

fn records(text: &str) -> Vec<Record<'_>> {
    let mut records = Vec::new();
    if !text.contains('>') {
        records.push(Record {
            header: "",
            lines: Vec::new(),
        });
    }
    // Whatever stands above the first header is a title.
    for (number, line) in lines(text).map(|(number, line)| (number, line.trim())) {
        if let Some(header) = line.strip_prefix('>') {
            let lines = Vec::new();
            records.push(Record { header, lines });
        } else if let Some(record) = records.last_mut().filter(|_| !line.starts_with([';', '#'])) {
            record.lines.push((number, line));
        }
    }
    records
}

fn is_alignment(records: &[Record]) -> bool {
    let [first, others @ ..] = records else {
        return false;
    };
    let columns = first.columns();
    columns > 0
        && others.iter().all(|record| record.columns() == columns)
        && (others.iter()).any(|r| r.symbols().any(|c| c == '-' || c.is_ascii_lowercase()))
}

/// ColabFold's a3m begins with its chains' lengths and copies: `#94,115 1,2`.
fn stated_chains(text: &str) -> Option<Vec<(usize, usize)>> {
    let first = lines(text).next()?.1.strip_prefix('#')?;
    let (lengths, copies) = first.trim().split_once(char::is_whitespace)?;
    let parse = |(length, copies): (&str, &str)| {
        Some((
            length.parse().ok()?,
            copies.trim().parse::<usize>().ok()?.min(60),
        ))
    };
    lengths
        .split(',')
        .zip(copies.split(','))
        .map(parse)
        .collect()
}

/// The PDB lists identical chains in one header: `>1HPX_1|Chains A, B|HIV-1 PROTEASE`.
fn chains_named(header: &str) -> usize {
    let list = header
        .split('|')
        .find_map(|field| field.strip_prefix("Chains "));
    list.map_or(1, |list| list.split(',').count().min(60))
}

fn many_designs(count: usize) -> Error {
    Error::Input(format!(
        "the sequence holds {count} designs, not the chains of one target; give one of them, or compare their models with `mixed`"
    ))
}

impl GivenSequence {
    /// Each record is a chain; so is each part between `/` or ColabFold's `:`. A `~` marks
    /// residues that are not joined.
    pub fn parse(text: &str) -> Result<Self> {
        let (mut records, mut given) = (records(text), Self::default());
        // ProteinMPNN's and LigandMPNN's headers.
        let designs = records
            .iter()
            .filter(|r| r.header.contains("seq_rec"))
            .count();
        if designs > 0 && records.len() > 1 {
            return Err(many_designs(designs));
        }
        let stated = stated_chains(text).filter(|chains| {
            let total = chains
                .iter()
                .try_fold(0_usize, |sum, chain| sum.checked_add(chain.0));
            total == records.first().map(Record::columns)
        });
        if records.len() > 1 && (stated.is_some() || is_alignment(&records)) {
            records.truncate(1);
            let text = "the sequence is an alignment; its first record is the target";
            given.notes.push(Note::new(NoteKind::SequenceRecord, text));
        }
        let (mut others, sequence) = (Vec::new(), &mut given.sequence);
        for record in &records {
            if record.is_other() && !record.header.is_empty() {
                others.push(record.header.chars().take(40).collect());
                continue;
            }
            let start = sequence.len();
            for &(number, line) in &record.lines {
                for piece in line.split_inclusive(':') {
                    match piece.split_once('|').filter(|split| is_other_kind(split.0)) {
                        Some(_) => {
                            others.push(piece.trim_end_matches(':').chars().take(40).collect())
                        }
                        None => sequence.push(piece, number)?,
                    }
                }
            }
            sequence.loosen_last(Link::ChainEnd);
            let end = sequence.len();
            for _ in 1..chains_named(record.header) {
                sequence.letters.extend_from_within(start..end);
                sequence.links.extend_from_within(start..end);
            }
        }
        if let Some(chains) = stated {
            *sequence = sequence.cut_into(&chains);
        }
        given
            .notes
            .extend(Note::about(NoteKind::SequenceRecord, LEFT_OUT, others));
        match given.sequence.is_empty() {
            true => Err(Error::Input(
                "the sequence has no protein residues; expected FASTA".into(),
            )),
            false => Ok(given),
        }
    }

    /// What only the models can settle: whether GATTACA is a peptide, whether records are chains
    /// or designs, and how many copies there are.
    pub fn settled_by(&self, models: &[Sequence]) -> Result<Self> {
        let (given, mut notes) = (&self.sequence, self.notes.clone());
        let could_be_nucleic = |letters: &[u8]| letters.iter().all(|l| b"ACGTNX".contains(l));
        let is_nucleic = |letters: &[u8]| {
            let is_modelled = |model: &Sequence| {
                let mut chains = model
                    .chains()
                    .into_iter()
                    .map(|chain| &model.letters[chain]);
                chains.any(|own| {
                    could_be_nucleic(own) && letters.windows(own.len()).any(|w| w == own)
                })
            };
            could_be_nucleic(letters) && !models.iter().any(is_modelled)
        };
        let (mut nucleic, mut protein) = (Vec::new(), Vec::new());
        for chain in given.chains() {
            match &given.letters[chain.clone()] {
                letters if is_nucleic(letters) => {
                    let head = String::from_utf8_lossy(&letters[..letters.len().min(20)]);
                    nucleic.push(head.replace('X', "U"));
                }
                _ => protein.push(chain),
            }
        }
        if protein.is_empty() && !models.is_empty() {
            return Err(Error::Input(
                "the sequence is DNA or RNA; expected a protein's".into(),
            ));
        }
        notes.extend(Note::about(NoteKind::SequenceRecord, LEFT_OUT, nucleic));
        let distinct: HashSet<&[u8]> = protein.iter().map(|c| &given.letters[c.clone()]).collect();
        if distinct.len() > 2
            && protein.iter().all(|chain| chain.len() == protein[0].len())
            && !models.is_empty()
            && models.iter().all(|model| model.len() <= protein[0].len())
        {
            return Err(many_designs(distinct.len()));
        }
        let sequence: Sequence = protein
            .into_iter()
            .flat_map(|c| given.residues(c))
            .collect();
        let sequence = if sequence.is_empty() {
            given.clone()
        } else {
            sequence
        };
        Ok(Self {
            sequence: sequence.repeated_as_in(models),
            notes,
        })
    }
}

impl Sequence {
    /// As [`GivenSequence::parse`], without the notes.
    pub fn parse(text: &str) -> Result<Self> {
        GivenSequence::parse(text).map(|given| given.sequence)
    }

    fn push(&mut self, text: &str, line: usize) -> Result<()> {
        let mut rest = text;
        while let Some(symbol) = rest.chars().next() {
            rest = &rest[symbol.len_utf8()..];
            let letter = match symbol.to_ascii_uppercase() {
                letter @ 'A'..='Z' => AminoAcid::from_letter(letter as u8),
                // Chai writes a modified residue as (SEP).
                '(' if rest.bytes().take(6).any(|byte| byte == b')') => {
                    let name;
                    (name, rest) = rest.split_once(')').unwrap_or_default();
                    AminoAcid::recognise(name).map(|known| known.0)
                }
                other => {
                    self.mark(other, line)?;
                    continue;
                }
            };
            self.letters.push(letter.map_or(UNKNOWN, AminoAcid::letter));
            self.links.push(Link::Bonded);
        }
        Ok(())
    }

    fn mark(&mut self, symbol: char, line: usize) -> Result<()> {
        match symbol {
            '/' | ':' => self.loosen_last(Link::ChainEnd),
            '~' => self.loosen_last(Link::Gap),
            // GenBank's numbers, a stop codon and an alignment's gaps are not residues.
            '0'..='9' | '*' | '-' | '\0' => {}
            space if space.is_whitespace() => {}
            other => {
                return Err(Error::Input(format!(
                    "the sequence, line {line}: {other:?} is not an amino acid; expected FASTA"
                )));
            }
        }
        Ok(())
    }

    /// Into chains of these lengths and numbers of copies.
    fn cut_into(&self, chains: &[(usize, usize)]) -> Self {
        let (mut cut, mut start) = (Self::default(), 0);
        for &(length, copies) in chains {
            let end = self.len().min(start + length);
            for _ in 0..copies {
                cut.letters.extend(&self.letters[start..end]);
                cut.links.extend(&self.links[start..end]);
                cut.loosen_last(Link::ChainEnd);
            }
            start = end;
        }
        cut
    }

    /// A homo-oligomer's sequence is often given once: as many copies as most models have.
    fn repeated_as_in(self, models: &[Sequence]) -> Sequence {
        let mut by_length: Vec<&Sequence> = models.iter().collect();
        by_length.sort_by_key(|model| (model.len(), *model));
        let Some(&usual) = by_length.get(models.len() / 2) else {
            return self;
        };
        let placed =
            |target: &Sequence| target.place(usual).map_or(0, |placement| placement.count());
        let repeated = |copies: usize| -> Sequence {
            (0..copies)
                .flat_map(|_| self.residues(0..self.len()))
                .collect()
        };
        let most = (usual.chains().len() / self.chains().len()).min(2 * usual.len() / self.len());
        if most < 2 {
            return self;
        }
        let copies =
            (placed(&repeated(most)) as f64 / placed(&self).max(1) as f64).round() as usize;
        repeated(copies.clamp(1, most))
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

    #[test]
    fn only_the_protein_of_a_predictors_input_is_the_target() {
        let models = [Sequence::parse("MKSLA").unwrap()];
        for text in [
            ">A|protein|empty\nMKSLA\n>B|ccd\nATP\n>C|smiles\nCCO",
            ">protein|name=p\nMK(SEP)LA\n>ligand|name=l\nCC(=O)O",
            ">p\nMKSLA\n>drug\nCC(=O)Oc1ccccc1",
            ">job\nMKSLA:DNA|GATTACA:smiles|C/C=C/C",
            ">1|strand\nGATTACA\n>2|protein\nMKSLA\n>3\nGAUUACA",
            ">query\nMKSLA\n>hit\nM-SaaLA\n>hit\nMRSIA",
        ] {
            let given = GivenSequence::parse(text)
                .unwrap()
                .settled_by(&models)
                .unwrap();
            assert_eq!(given.sequence.to_string(), "MKSLA", "{text}");
            assert_eq!(given.notes.len(), 1, "{text}");
        }
    }

    #[test]
    fn a_peptide_that_reads_like_dna_stays_if_the_models_have_it() {
        let models = [Sequence::parse("MKSLA/GATTA").unwrap()];
        let given = GivenSequence::parse("MKSLA/GATTACA").unwrap();
        assert_eq!(given.settled_by(&models).unwrap().sequence.len(), 12);
    }

    #[test]
    fn colabfolds_alignment_gives_its_chains_and_copies() {
        let text = "#5,3\t1,2\n>101\t102\nMKSLAWYH\n>101\nMKSLA---\n";
        assert_eq!(Sequence::parse(text).unwrap().to_string(), "MKSLA/WYH/WYH");
    }

    #[test]
    fn designs_are_not_taken_for_chains() {
        let models = [Sequence::parse("MKSLA").unwrap()];
        for text in [
            ">in, score=1.2\nGGGGG\n>T=0.1, sample=1, seq_recovery=0.1\nMKSLA",
            ">a\nMKSLA\n>b\nMKELA\n>c\nMRSLW",
        ] {
            let given = GivenSequence::parse(text).and_then(|given| given.settled_by(&models));
            assert!(given.unwrap_err().to_string().contains("designs"));
        }
    }
}
