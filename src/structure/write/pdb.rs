//! The PDB format's fixed columns.

use std::fmt::Write;

use super::names::{Scores, Written, record, remark};
use crate::note::Note;
use crate::{Error, Result};

/// Fails for names, numbers or coordinates that do not fit the columns.
pub(super) fn write(
    residues: &[Written],
    scores: Option<Scores>,
    notes: &[Note],
) -> Result<String> {
    let mut text = String::with_capacity(9 * 81 * residues.len());
    for line in (scores.map(Scores::remark).into_iter()).chain(notes.iter().map(remark)) {
        for piece in line.as_bytes().chunks(69) {
            let _ = writeln!(text, "REMARK 999 {}", String::from_utf8_lossy(piece));
        }
    }
    let code = |byte: u8| char::from(if byte.is_ascii_graphic() { byte } else { b' ' });
    let mut serial = 0;
    for (k, residue) in residues.iter().enumerate() {
        let Written {
            chain,
            segment,
            number,
            ..
        } = residue;
        for atom in residue.atoms {
            let element = atom.element.symbol().to_ascii_uppercase();
            let is_indented = atom.name.len() < 4 && element.len() < 2;
            let name = [if is_indented { " " } else { "" }, &atom.name].concat();
            let (p, start) = (atom.position, text.len());
            serial += 1;
            let _ = writeln!(
                text,
                "{:<6}{:>5} {name:<4}{}{:>3} {chain:1}{number:>4}{}   {:8.3}{:8.3}{:8.3}{:6.2}{:6.2}      {segment:<4}{element:>2}  ",
                record(atom),
                serial % 100_000,
                code(atom.location),
                residue.name_of(atom),
                code(atom.insertion),
                p.x,
                p.y,
                p.z,
                atom.occupancy,
                atom.b_factor.clamp(-99.99, 999.99),
            );
            if text.len() - start != 81 {
                return Err(Error::Input(format!(
                    "atom {} of {} {} in chain {:?} does not fit PDB's columns; ask for mmCIF",
                    atom.name, atom.residue, atom.number, atom.chain
                )));
            }
        }
        // Readers take whatever follows a chain's TER for ligands, so a gap must not have one.
        let goes_on = residues.get(k + 1).is_some_and(|next| {
            let is_next_nameless =
                chain.is_empty() && next.atoms[0].segment != residue.atoms[0].segment;
            next.chain == *chain && next.kind.is_polymer() && !is_next_nameless
        });
        if residue.kind.is_polymer() && !goes_on {
            text.push_str("TER\n");
        }
    }
    Ok(text + "END\n")
}
