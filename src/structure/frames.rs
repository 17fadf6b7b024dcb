//! Where one model of a file ends and the next begins, within the limits on a model's size.

use std::collections::HashSet;

use super::atom::{Atom, ChainName, Name, Record};
use super::error::ReadError;
use crate::input::Unreadable;
use crate::{Limits, Result};

/// Room for hydrogens and a box of water around the largest model.
const ATOMS_PER_RESIDUE: u64 = 100;
const MANY_ATOMS: usize = 1 << 17;

/// A model's atoms, or the first fault among them.
pub(super) type Frame = Result<Vec<Atom>, ReadError>;

/// Gathers records into frames. `finish` is also told whether a frame is the file's last.
pub(super) struct Frames<'a, F> {
    limits: &'a Limits,
    /// Of the file, in bytes.
    size: usize,
    finish: F,
    atoms: Vec<Atom>,
    fault: Option<ReadError>,
    alphas: u64,
    /// The frame before an END, until it is known whether the atoms after it are more of it.
    before: Option<Earlier>,
    has_ended: bool,
    /// An END that came after the latest atom.
    may_have_ended: bool,
}

struct Earlier {
    frame: Frame,
    words: HashSet<Word>,
}

/// Three residues in a row, with their chain.
type Word = (ChainName, [Name; 3]);

fn words(atoms: &[Atom]) -> HashSet<Word> {
    let alphas: Vec<&Atom> = atoms.iter().filter(|atom| atom.is("CA")).collect();
    let word = |three: &[&Atom]| (three[0].chain, [0, 1, 2].map(|k| three[k].residue));
    alphas.windows(3).map(word).collect()
}

impl<'a, F: FnMut(Frame, bool) -> Result<()>> Frames<'a, F> {
    pub fn new(limits: &'a Limits, size: usize, finish: F) -> Self {
        Self {
            limits,
            size,
            finish,
            atoms: Vec::with_capacity((size / 80).min(1 << 14)),
            fault: None,
            alphas: 0,
            before: None,
            has_ended: false,
            may_have_ended: false,
        }
    }

    fn has_begun(&self) -> bool {
        !self.atoms.is_empty() || self.fault.is_some()
    }

    pub fn take(&mut self, record: Record) -> Result<()> {
        match record {
            Record::EndOfModel => self.has_ended = self.has_begun(),
            Record::End => self.may_have_ended = self.has_begun(),
            // A frame is finished only once it is known whether another follows.
            Record::Atom(atom) => {
                if self.has_ended || self.may_have_ended {
                    let has_ended = std::mem::take(&mut self.has_ended);
                    self.may_have_ended = false;
                    let expected = self.atoms.len().min(1 << 14);
                    let earlier = self.joined(!has_ended)?;
                    match has_ended {
                        true => (self.finish)(earlier.frame, false)?,
                        false => self.before = Some(earlier),
                    }
                    self.atoms.reserve(expected);
                }
                if self.fault.is_none() {
                    self.fault = atom.and_then(|atom| self.push(atom)).err();
                }
            }
        }
        Ok(())
    }

    pub fn close(mut self) -> Result<()> {
        if !self.has_begun() {
            return Ok(());
        }
        let last = self.joined(false)?.frame;
        (self.finish)(last, true)
    }

    /// Takes the latest atoms, with those before their END unless they give the same chain again.
    fn joined(&mut self, may_go_on: bool) -> Result<Earlier> {
        let atoms = std::mem::take(&mut self.atoms);
        self.alphas = 0;
        let words = match may_go_on || self.before.is_some() {
            true => words(&atoms),
            false => HashSet::new(),
        };
        let latest = Earlier {
            frame: self.fault.take().map_or(Ok(atoms), Err),
            words,
        };
        let Some(mut before) = self.before.take() else {
            return Ok(latest);
        };
        let shared = latest.words.intersection(&before.words).count();
        let repeats = 2 * shared > latest.words.len().min(before.words.len());
        let start = |atoms: &[Atom]| atoms.first().map(|a| (a.chain, a.number, a.residue));
        let count = match (&mut before.frame, &latest.frame) {
            (Ok(first), Ok(more)) if !repeats && start(first) != start(more) => {
                first.extend(more);
                first.len()
            }
            // Half a complex must not be scored for the whole.
            (first, more) if !repeats && (first.is_err() || more.is_err()) => {
                let starts_alike = before.words.is_empty() || latest.words.is_empty();
                if starts_alike {
                    return (self.finish)(before.frame, false).map(|()| latest);
                }
                before.frame = before.frame.and(latest.frame.clone());
                0
            }
            _ => return (self.finish)(before.frame, false).map(|()| latest),
        };
        before.words.extend(latest.words);
        if let Err(error) = within(self.limits, count as u64 / ATOMS_PER_RESIDUE) {
            before.frame = Err(error);
        }
        Ok(before)
    }

    fn push(&mut self, atom: Atom) -> Result<(), ReadError> {
        if self.atoms.len() == MANY_ATOMS {
            // Doubling from here on would take three times what the limit allows.
            let most = (self.limits.residues.saturating_add(1)).saturating_mul(ATOMS_PER_RESIDUE);
            let more = (self.size / 40)
                .min(most as usize)
                .saturating_sub(MANY_ATOMS);
            (self.atoms.try_reserve_exact(more)).map_err(|_| Unreadable::NoMemory)?;
        }
        // A first sign of too many residues, with room for calcium and alternate locations.
        self.alphas += u64::from(&*atom.name == "CA");
        self.atoms.push(atom);
        within(
            self.limits,
            (self.atoms.len() as u64 / ATOMS_PER_RESIDUE).max(self.alphas / 4),
        )
    }
}

pub(super) fn within(limits: &Limits, residues: u64) -> Result<(), ReadError> {
    let checked = limits.check_residues(residues, "the number of residues");
    checked.map_err(|error| ReadError::File(error.into()))
}
