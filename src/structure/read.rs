//! Every model in some sources, whatever their formats.
//!
//! The parsers are ours because `pdbtbx` refuses many files that predictors and simulation
//! packages write, and building its full hierarchy takes longer than scoring does.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::assemble::assemble;
use super::atom::Record;
use super::source::{Entry, extension, walk};
use super::{Atom, Backbone, ReadError, Source, mmcif, pdb};
use crate::{Limits, Progress, Result};

/// Room for hydrogens and a box of water around the largest model.
const ATOMS_PER_RESIDUE: u64 = 100;

/// One model of a file, while its text is at hand.
pub struct Model<'m> {
    pub backbone: Backbone,
    pub atoms: &'m [Atom<'m>],
    pub is_mmcif: bool,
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
        let mut models = match &entry.text {
            Ok(text) => parse(text, limits, admit, &keep)?,
            Err(error) => vec![Err(error.clone())],
        };
        if models.is_empty() && looks_like_a_model(&entry) {
            models.push(Err(ReadError::NoAtoms));
        }
        let several = models.len() > 1;
        let path = |k: usize| {
            if several {
                format!("{}#{k}", entry.path)
            } else {
                entry.path.to_owned()
            }
        };
        Ok(models
            .into_iter()
            .zip(1..)
            .map(|(model, k)| Reading {
                path: path(k),
                model,
            })
            .collect())
    })
}

/// Whether a file without atoms is a failed model, rather than something kept beside models.
fn looks_like_a_model(entry: &Entry) -> bool {
    let is_structure = |found: &str| {
        ["pdb", "cif", "mmcif", "ent", "pqr", "ts"]
            .iter()
            .any(|known| found.starts_with(known))
    };
    // CASP's files have no extension: BAKER_TS1.
    let is_casp = || {
        entry
            .path
            .rsplit('/')
            .next()
            .is_some_and(|name| name.contains("TS"))
    };
    entry.named || extension(entry.path).map_or_else(is_casp, |found| is_structure(&found))
}

fn parse<T>(
    text: &str,
    limits: &Limits,
    admit: impl Fn() -> Result<()>,
    keep: impl Fn(Model) -> T,
) -> Result<Vec<std::result::Result<T, ReadError>>> {
    let is_mmcif = mmcif::recognises(text);
    let within = |residues: u64| {
        limits
            .check_residues(residues, "the number of residues")
            .map_err(|error| ReadError::File(error.to_string()))
    };
    let mut atoms = Vec::with_capacity((text.len() / 80).min(1 << 14));
    let (mut models, mut fault) = (Vec::new(), None);
    let mut take = |record| {
        match record {
            Record::Atom(_) if fault.is_some() => {}
            Record::Atom(Err(error)) => fault = Some(error),
            Record::Atom(Ok(atom)) => {
                atoms.push(atom);
                fault = within(atoms.len() as u64 / ATOMS_PER_RESIDUE).err();
            }
            Record::EndOfModel if atoms.is_empty() && fault.is_none() => {}
            Record::EndOfModel => {
                admit()?;
                let backbone = fault.take().map_or_else(|| assemble(&atoms), Err);
                let backbone =
                    backbone.and_then(|backbone| within(backbone.len() as u64).map(|()| backbone));
                models.push(backbone.map(|backbone| {
                    keep(Model {
                        backbone,
                        atoms: &atoms,
                        is_mmcif,
                    })
                }));
                atoms.clear();
            }
        }
        Ok(())
    };
    match is_mmcif {
        true => mmcif::read(text, &mut take)?,
        false => pdb::records(text).try_for_each(&mut take)?,
    }
    take(Record::EndOfModel)?;
    Ok(models)
}
