//! Residues as they are written, under chain names and numbers that tell them all apart.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::note::{Note, NoteKind};
use crate::structure::amino_acid::AminoAcid;
use crate::structure::assemble::{Role, is_water};
use crate::structure::atom::Atom;
use crate::structure::header::MARK;
use crate::structure::model::chain_names;

/// What we have put in the B-factor column, from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scores {
    Quality,
    Probability,
}

impl Scores {
    pub(super) fn remark(self) -> String {
        match self {
            Self::Quality => format!("B-factors are {MARK} predicted lDDT, 0 to 100"),
            Self::Probability => format!("B-factors are {MARK} side-chain probabilities, 0 to 100"),
        }
    }
}

/// What a format has for a chain's name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    /// Any name but none.
    Free,
    Letter,
    /// A longer name came from CHARMM's segment column, or can go there.
    LetterAndSegment,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Peptide,
    Nucleotide,
    Ligand,
    Water,
}

impl Kind {
    pub fn is_polymer(self) -> bool {
        matches!(self, Self::Peptide | Self::Nucleotide)
    }
}

pub(super) struct Written<'a> {
    pub atoms: &'a [Atom],
    pub kind: Kind,
    pub name: &'a str,
    pub chain: String,
    pub segment: &'a str,
    pub number: i32,
}

/// An unusual residue is part of a polymer if it is bonded to a neighbour as one would be.
fn kind(residues: &[&[Atom]], k: usize) -> Kind {
    let is_linked = |end: &str, start: &str| {
        let joins = |before: usize| {
            let atom = |k: usize, name| residues.get(k)?.iter().find(|atom| atom.is(name));
            let ends = atom(before, end).zip(atom(before + 1, start));
            ends.is_some_and(|(a, b)| a.position.distance(b.position) < 2.5)
        };
        joins(k) || (k > 0 && joins(k - 1))
    };
    match Role::apart(&residues[k][0]) {
        Role::Water => Kind::Water,
        Role::NucleicAcid => Kind::Nucleotide,
        Role::Incomplete => Kind::Peptide,
        _ if is_linked("C", "N") => Kind::Peptide,
        _ if is_linked("O3'", "P") => Kind::Nucleotide,
        _ => Kind::Ligand,
    }
}

pub(super) fn residues<'a>(
    atoms: &'a [Atom],
    column: Column,
    notes: &mut Vec<Note>,
) -> Vec<Written<'a>> {
    // Solvent whose numbers have overflowed is told apart only by its atoms coming round again.
    let mut all: Vec<&[Atom]> = Vec::new();
    for run in atoms.chunk_by(Atom::shares_residue) {
        let goes_on = |_: &Atom, next: &Atom| {
            (next.name, next.location) != (run[0].name, run[0].location) || !is_water(&next.residue)
        };
        all.extend(run.chunk_by(goes_on));
    }
    let written = |(k, &atoms): (usize, &&'a [Atom])| Written {
        atoms,
        kind: kind(&all, k),
        name: &atoms[0].residue,
        chain: atoms[0].chain.to_string(),
        segment: "",
        number: atoms[0].number,
    };
    let mut residues: Vec<Written> = all.iter().enumerate().map(written).collect();
    name_chains(&mut residues, column, notes);
    renumber(&mut residues, notes);
    if column != Column::Free {
        shorten(&mut residues, notes);
    }
    residues
}

/// A new name goes to a chain that has none in mmCIF, a long one in PDB, or another's name and
/// numbers in either.
fn name_chains(residues: &mut [Written], column: Column, notes: &mut Vec<Note>) {
    let given: HashSet<String> = residues.iter().map(|r| r.chain.clone()).collect();
    let mut unused = chain_names().filter(|name| !given.contains(name));
    let mut names: HashMap<&str, (String, u32)> = HashMap::new();
    let (mut taken, mut renamed) = (HashSet::new(), Vec::new());
    let goes_on = |a: &Written, b: &Written| {
        let (first, second) = (&a.atoms[0], &b.atoms[0]);
        (first.chain, first.segment, a.kind) == (second.chain, second.segment, b.kind)
            && (b.number >= a.number || !a.kind.is_polymer())
    };
    for run in residues.chunk_by_mut(goes_on) {
        let (atoms, is_polymer) = (run[0].atoms, run[0].kind.is_polymer());
        let (own, segment) = (atoms[0].chain.as_str(), atoms[0].segment);
        let goes_to_segment = column == Column::LetterAndSegment && own.len() > 1;
        let is_unfit = goes_to_segment || (column == Column::Free && own.is_empty());
        let key = |name: &str, r: &Written| (name.to_owned(), r.number, r.atoms[0].insertion);
        let known = names.get(own).filter(|(name, last)| {
            let is_next_nameless = is_unfit && own.is_empty() && *last != segment;
            !is_polymer || !(is_next_nameless || run.iter().any(|r| taken.contains(&key(name, r))))
        });
        let name = match known {
            Some((name, _)) => name.clone(),
            None if !is_unfit && !names.contains_key(own) => own.to_owned(),
            None => {
                let name = unused.next().unwrap_or_default();
                renamed.push(format!("{own:?} from residue {} as {name}", run[0].number));
                name
            }
        };
        for residue in run.iter_mut() {
            if is_polymer {
                taken.insert(key(&name, residue));
            }
            residue.chain.clone_from(&name);
            residue.segment = if goes_to_segment { own } else { "" };
        }
        names.insert(own, (name, segment));
    }
    notes.extend(Note::about(NoteKind::Renamed, "chains renamed", renamed));
}

/// Readers drop a ligand or a water that has the number of another of its name.
fn renumber(residues: &mut [Written], notes: &mut Vec<Note>) {
    let mut highest: HashMap<String, i32> = HashMap::new();
    for residue in residues.iter() {
        let number = highest.entry(residue.chain.clone()).or_insert(0);
        *number = residue.number.max(*number);
    }
    let (mut taken, mut renumbered) = (HashSet::new(), BTreeSet::new());
    for residue in residues.iter_mut().filter(|r| !r.kind.is_polymer()) {
        let code = (residue.atoms[0].insertion, residue.atoms[0].location);
        if !taken.insert((residue.chain.clone(), residue.name, residue.number, code))
            && let Some(number) = highest.get_mut(&residue.chain)
        {
            *number = number.saturating_add(1);
            residue.number = *number;
            renumbered.insert(residue.name.to_owned());
        }
    }
    let what = "renumbered, as their numbers repeat";
    notes.extend(Note::about(NoteKind::Renamed, what, renumbered));
}

/// Force fields' four-letter names of water and amino acids would run into the chain's column.
fn shorten(residues: &mut [Written], notes: &mut Vec<Note>) {
    let mut shortened = BTreeSet::new();
    for residue in residues.iter_mut().filter(|r| r.name.len() > 3) {
        let short = match AminoAcid::recognise(residue.name) {
            Some((amino_acid, false)) => amino_acid.name(),
            _ if residue.kind == Kind::Water => "HOH",
            _ => continue,
        };
        shortened.insert(format!("{} as {short}", residue.name));
        residue.name = short;
    }
    notes.extend(Note::about(
        NoteKind::Renamed,
        "residues renamed",
        shortened,
    ));
}

impl Written<'_> {
    /// Alternate locations may hold different amino acids.
    pub fn name_of<'s>(&'s self, atom: &'s Atom) -> &'s str {
        match atom.residue == self.atoms[0].residue {
            true => self.name,
            false => &atom.residue,
        }
    }
}

pub(super) fn record(atom: &Atom) -> &'static str {
    if atom.hetero { "HETATM" } else { "ATOM" }
}

/// A note on one line of plain ASCII.
pub(super) fn remark(note: &Note) -> String {
    (note.text).replace(|c: char| !c.is_ascii_graphic() && c != ' ', "?")
}
