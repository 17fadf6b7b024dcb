//! Biological assemblies in PDB format, whose symmetry copies are written as MODELs.

use std::fmt::Write;

use glam::DVec3;

use super::atom::{ChainName, Record};
use super::pdb;

/// Whether the second MODEL is more of the first one's structure: a rigid copy set elsewhere, or
/// other chains. The members of an ensemble are neither.
pub(super) fn has_copies(text: &str) -> bool {
    const SAMPLE: usize = 400;
    let mut models: [Vec<(ChainName, DVec3)>; 2] = Default::default();
    let mut current = 0;
    for record in pdb::records(text, false) {
        match record {
            Record::EndOfModel if current == 1 && !models[1].is_empty() => break,
            Record::EndOfModel if !models[0].is_empty() => current = 1,
            Record::Atom(Ok(atom)) if atom.is("CA") && models[current].len() < SAMPLE => {
                models[current].push((atom.chain, atom.position));
            }
            _ => {}
        }
    }
    let [first, second] = &models;
    let (Some(a), Some(b)) = (first.first(), second.first()) else {
        return false;
    };
    let pairs = || first.iter().zip(second).take_while(|(p, q)| p.0 == q.0);
    let is_rigid = pairs().all(|(p, q)| (p.1.distance(a.1) - q.1.distance(b.1)).abs() < 0.05);
    a.0 != b.0 || (is_rigid && pairs().any(|(p, q)| p.1.distance(q.1) > 5.0))
}

/// The records as one model. The chains of the second MODEL are `A-2`, as in the wwPDB's mmCIF.
pub(super) fn joined(records: impl Iterator<Item = Record>) -> impl Iterator<Item = Record> {
    let (mut copy, mut has_atoms) = (1, false);
    records.filter_map(move |record| match record {
        Record::Atom(atom) => {
            has_atoms = true;
            Some(Record::Atom(atom.map(|mut atom| {
                if copy > 1 {
                    let _ = write!(atom.chain, "-{copy}");
                }
                atom
            })))
        }
        _ => {
            copy += u32::from(std::mem::take(&mut has_atoms));
            None
        }
    })
}
