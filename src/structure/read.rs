//! Every model in some sources, whatever their formats.
//!
//! The parsers are ours because `pdbtbx` refuses many files that predictors and simulation
//! packages write, and building its full hierarchy takes longer than scoring does.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::assemble::assemble;
use super::atom::Record;
use super::{Atom, Backbone, ReadError, mmcif, pdb};
use crate::input::Source;
use crate::input::file_name::{extension, is_structure};
use crate::input::walk::{Entry, walk};
use crate::{Limits, Progress, Result};

/// Room for hydrogens and a box of water around the largest model.
const ATOMS_PER_RESIDUE: u64 = 100;
const MANY_ATOMS: usize = 1 << 17;

/// One model of a file, while its text is at hand.
pub struct Model<'m> {
    /// As in its [`Reading`].
    pub path: &'m str,
    pub backbone: Backbone,
    pub atoms: &'m [Atom<'m>],
    pub is_mmcif: bool,
}

impl Model<'_> {
    /// For each atom, the residue of the backbone that it belongs to.
    pub fn owners(&self) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.atoms.len()];
        for (i, residue) in self.backbone.residues.iter().enumerate() {
            let at = residue.atom as usize;
            let belongs = |&k: &usize| self.atoms[k].shares_residue(&self.atoms[at]);
            for k in (0..at)
                .rev()
                .take_while(belongs)
                .chain((at..self.atoms.len()).take_while(belongs))
            {
                owners[k].get_or_insert(i);
            }
        }
        owners
    }
}

/// What was made of one model, or why it could not be read.
#[derive(Clone, Debug)]
pub struct Reading<T> {
    /// The file's path, through any archive, with `#2` for the second of several models.
    pub path: String,
    pub model: std::result::Result<T, ReadError>,
}

pub fn read_backbones(
    sources: &[Source],
    limits: &Limits,
    progress: &Progress,
) -> Result<Vec<Reading<Backbone>>> {
    read_models(sources, limits, progress, |model| model.backbone)
}

/// Reads the sources in parallel, and keeps what `keep` makes of each model.
pub fn read_models<T: Send>(
    sources: &[Source],
    limits: &Limits,
    progress: &Progress,
    keep: impl Fn(Model) -> T + Sync,
) -> Result<Vec<Reading<T>>> {
    let count = AtomicU64::new(0);
    let admit = || {
        progress.check()?;
        limits.check_decoys(count.fetch_add(1, Relaxed) + 1, "the number of models")
    };
    walk(sources, limits, progress, |entry| {
        let refusal = |error| {
            vec![Reading {
                path: entry.path.to_owned(),
                model: Err(error),
            }]
        };
        Ok(
            match entry
                .text
                .clone()
                .map(|text| parse(entry.path, text, limits, admit, &keep))
            {
                Ok(Ok(models)) if models.is_empty() && looks_like_a_model(&entry) => {
                    refusal(ReadError::NoAtoms)
                }
                Ok(models) => models?,
                Err(error) => refusal(error),
            },
        )
    })
}

/// Whether a file without atoms is a failed model, rather than something kept beside models.
fn looks_like_a_model(entry: &Entry) -> bool {
    // CASP's files have no extension: BAKER_TS1.
    let is_casp = || {
        entry
            .path
            .rsplit('/')
            .next()
            .is_some_and(|name| name.contains("TS"))
    };
    entry.named || is_structure(entry.path) || (extension(entry.path).is_none() && is_casp())
}

fn parse<T>(
    file: &str,
    text: &str,
    limits: &Limits,
    admit: impl Fn() -> Result<()>,
    keep: impl Fn(Model) -> T,
) -> Result<Vec<Reading<T>>> {
    // Text copied from a web page keeps its columns with no-break spaces.
    let respaced = text.contains('\u{a0}').then(|| text.replace('\u{a0}', " "));
    let text = respaced.as_deref().unwrap_or(text);
    let is_mmcif = mmcif::recognises(text);
    let within = |residues: u64| {
        limits
            .check_residues(residues, "the number of residues")
            .map_err(|error| ReadError::File(error.to_string()))
    };
    let mut readings = Vec::new();
    // A model is finished only once it is known whether another follows, which decides its name.
    let mut finish = |atoms: &[Atom], fault: Option<ReadError>, is_last: bool| {
        admit()?;
        let path = if is_last && readings.is_empty() {
            file.to_owned()
        } else {
            format!("{file}#{}", readings.len() + 1)
        };
        let backbone = fault.map_or_else(|| assemble(atoms), Err);
        let backbone =
            backbone.and_then(|backbone| within(backbone.len() as u64).map(|()| backbone));
        let model = backbone.map(|backbone| {
            keep(Model {
                path: &path,
                backbone,
                atoms,
                is_mmcif,
            })
        });
        readings.push(Reading { path, model });
        Ok(())
    };
    let mut atoms = Vec::with_capacity((text.len() / 80).min(1 << 14));
    let (mut fault, mut begun, mut ended, mut alphas) = (None, false, false, 0);
    let mut take = |record| {
        let Record::Atom(atom) = record else {
            ended = begun;
            return Ok(());
        };
        if std::mem::take(&mut ended) {
            finish(&atoms, fault.take(), false)?;
            atoms.clear();
            alphas = 0;
        }
        begun = true;
        if atoms.len() == MANY_ATOMS && fault.is_none() {
            // Doubling from here on would take three times what the limit allows.
            let most = limits
                .residues
                .saturating_add(1)
                .saturating_mul(ATOMS_PER_RESIDUE);
            let more = (text.len() / 40)
                .min(most as usize)
                .saturating_sub(MANY_ATOMS);
            fault = atoms
                .try_reserve_exact(more)
                .err()
                .map(|_| ReadError::NoMemory);
        }
        if fault.is_none() {
            // A first sign of too many residues, with room for calcium and alternate locations.
            alphas += u64::from(atom.as_ref().is_ok_and(|atom| atom.name == "CA"));
            fault = atom
                .map(|atom| atoms.push(atom))
                .and_then(|()| within((atoms.len() as u64 / ATOMS_PER_RESIDUE).max(alphas / 4)))
                .err();
        }
        Ok(())
    };
    match is_mmcif {
        true => mmcif::read(text, &mut take)?,
        false => pdb::records(text).try_for_each(&mut take)?,
    }
    if begun {
        finish(&atoms, fault, true)?;
    }
    Ok(readings)
}
