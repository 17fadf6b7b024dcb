//! Gathering a model's atoms into residues, which files do not always keep together.

use std::collections::HashMap;

use super::amino_acid::AminoAcid;
use super::atom::Atom;

/// CHARMM, GROMACS and Amber each have a name of their own for the last residue's O.
const BACKBONE_NAMES: [&[&str]; 4] = [&["N"], &["CA"], &["C"], &["O", "OT1", "OC1", "O1"]];
/// PDB2PQR's CHARMM output names the atoms that a patch changes after the patch.
const PATCHES: [&str; 11] = [
    "NTER", "CTER", "TER", "NNEU", "CNEU", "GLYP", "PROP", "DISU", "NTE", "CTE", "DIS",
];

/// The atoms that share a residue's name and number.
pub(super) struct Group<'a> {
    pub first: &'a Atom,
    /// Its N, CA, C and O, as 0 to 3, with their indices, in every alternate location.
    pub backbone: Vec<(usize, u32)>,
}

pub(super) fn is_patch(name: &str) -> bool {
    PATCHES.iter().any(|patch| patch.eq_ignore_ascii_case(name))
}

/// Gives all the atoms of an amino acid one residue name: that of its state, if some have one.
pub(super) fn undo_patches(atoms: &mut [Atom]) {
    for run in atoms.chunk_by_mut(Atom::shares_number) {
        if run.iter().all(|atom| atom.residue == run[0].residue) {
            continue;
        }
        let named = run.iter().filter(|atom| !is_patch(&atom.residue));
        let Some(name) = (named.map(|atom| atom.residue)).max_by_key(|name| name.len()) else {
            continue;
        };
        let Some(known) = AminoAcid::recognise(&name) else {
            continue;
        };
        for atom in run.iter_mut().filter(|atom| atom.location == 0) {
            if is_patch(&atom.residue) || AminoAcid::recognise(&atom.residue) == Some(known) {
                atom.residue = name;
            }
        }
    }
}

/// The groups, and each atom's index among them.
pub(super) fn groups(atoms: &[Atom]) -> (Vec<Group<'_>>, Vec<u32>) {
    let (mut groups, mut indices) = (Vec::<Group>::new(), Vec::with_capacity(atoms.len()));
    let mut latest = HashMap::with_capacity(atoms.len() / 4);
    let slot = |atom: &Atom| {
        (BACKBONE_NAMES.iter()).position(|names| names.iter().any(|name| atom.is(name)))
    };
    for run in atoms.chunk_by(Atom::shares_residue) {
        let backbone: Vec<(usize, u32)> = run
            .iter()
            .zip(indices.len() as u32..)
            .filter_map(|(atom, k)| Some((slot(atom)?, k)))
            .collect();
        // A residue's atoms may come in pieces: hydrogens last, or one location after the other.
        // An atom seen twice means instead that the numbering has started again.
        let first = &run[0];
        let repeats = |group: &Group| {
            let same = |a: &(usize, u32), b: &(usize, u32)| {
                a.0 == b.0 && atoms[a.1 as usize].location == atoms[b.1 as usize].location
            };
            backbone
                .first()
                .is_some_and(|a| group.backbone.iter().any(|b| same(a, b)))
        };
        let place = latest
            .entry((first.chain.as_str(), first.number, first.insertion))
            .or_insert(groups.len());
        match groups
            .get_mut(*place)
            .filter(|group| group.first.residue == first.residue || first.location != 0)
        {
            Some(group) if !repeats(group) => group.backbone.extend(backbone),
            _ => {
                *place = groups.len();
                groups.push(Group { first, backbone });
            }
        }
        indices.resize(indices.len() + run.len(), *place as u32);
    }
    (groups, indices)
}
