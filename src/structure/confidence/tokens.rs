//! Which row of a predictor's arrays is which residue. AlphaFold 3, Boltz and Chai give a row to
//! each standard residue and nucleotide, and to each heavy atom of anything else.

use crate::structure::amino_acid::AminoAcid;
use crate::structure::assemble::Role;
use crate::structure::atom::Atom;
use crate::structure::model::Model;

pub(in crate::structure) struct Tokens {
    pub(super) atoms: usize,
    residues: usize,
    /// Unless the model is plain protein: the number of rows, and each residue's. Boltz-2, unlike
    /// the others, gives a modified residue one row.
    layouts: Vec<(usize, Vec<u32>)>,
}

impl Tokens {
    pub fn of(model: &Model) -> Self {
        let is_standard =
            |atom: &Atom| AminoAcid::recognise(&atom.residue).is_none_or(|known| !known.1);
        let residues = &model.backbone.residues;
        let is_plain = model.backbone.ligands.is_empty()
            && (residues.iter())
                .all(|r| r.identified && is_standard(&model.atoms[r.atom as usize]));
        let layout = |splits_modified: bool| {
            let (mut count, mut rows) = (0, vec![0; residues.len()]);
            for ((atom, role), k) in model.atoms.iter().zip(&model.roles).zip(0..) {
                let has_row = match *role {
                    Role::Residue(i) => {
                        let residue = &residues[i as usize];
                        if residue.atom == k {
                            rows[i as usize] = count as u32;
                        }
                        let is_modified =
                            !is_standard(atom) || (!residue.identified && &*atom.residue != "UNK");
                        residue.atom == k || (splits_modified && is_modified)
                    }
                    Role::Incomplete => atom.is("CA"),
                    Role::NucleicAcid => atom.is("C1'"),
                    Role::Ligand | Role::Water => true,
                };
                count += usize::from(has_row && atom.is_heavy());
            }
            (count, rows)
        };
        Self {
            atoms: model.atoms.len(),
            residues: residues.len(),
            layouts: if is_plain {
                Vec::new()
            } else {
                vec![layout(true), layout(false)]
            },
        }
    }

    /// Each residue's row in an array of `count` rows.
    pub(super) fn rows(&self, count: usize) -> Result<Vec<usize>, String> {
        match self.layouts.iter().find(|layout| layout.0 == count) {
            Some((_, rows)) => Ok(rows.iter().map(|&row| row as usize).collect()),
            None if count == self.residues => Ok((0..count).collect()),
            None => Err(format!(
                "it is for {count} residues or tokens, and the model has {}",
                self.layouts
                    .first()
                    .map_or(self.residues, |layout| layout.0)
            )),
        }
    }
}
