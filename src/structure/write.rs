//! Writing models as PDB or mmCIF.

use std::fmt::Write;

use super::{AminoAcid, Atom};
use crate::{Error, Result};

/// An atom with the value for its B-factor column.
pub type Annotated<'a> = (Atom<'a>, f32);

fn element<'a>(atom: &Atom<'a>) -> &'a str {
    let is_symbol =
        !atom.element.is_empty() && atom.element.bytes().all(|b| b.is_ascii_alphabetic());
    match atom.name.trim_start_matches(|c: char| c.is_ascii_digit()) {
        _ if is_symbol => atom.element,
        // An ion is named as its residue is.
        name if name == atom.residue => name.get(..2).unwrap_or(name),
        name => name.get(..1).unwrap_or("X"),
    }
}

fn code(byte: u8, absent: char) -> char {
    if byte.is_ascii_graphic() {
        byte.into()
    } else {
        absent
    }
}

fn record(atom: &Atom) -> &'static str {
    if atom.hetero { "HETATM" } else { "ATOM" }
}

/// Fails for names, numbers or coordinates that do not fit the format's columns.
pub fn pdb(atoms: &[Annotated]) -> Result<String> {
    let mut text = String::with_capacity(81 * atoms.len());
    for (k, (atom, b_factor)) in atoms.iter().enumerate() {
        let element = element(atom);
        let indent = if atom.name.len() < 4 && element.len() < 2 {
            " "
        } else {
            ""
        };
        let name = [indent, atom.name].concat();
        // A longer name came from CHARMM's segment column, or can go there.
        let (chain, segment) = if atom.chain.len() > 1 {
            ("", atom.chain)
        } else {
            (atom.chain, "")
        };
        let (p, start) = (atom.position, text.len());
        let _ = writeln!(
            text,
            "{:<6}{:>5} {name:<4}{}{:<4}{chain:1}{:>4}{}   {:8.3}{:8.3}{:8.3}{:6.2}{b_factor:6.2}      {segment:<4}{element:>2}  ",
            record(atom),
            (k + 1) % 100_000,
            code(atom.location, ' '),
            format!("{:>3}", atom.residue),
            atom.number,
            code(atom.insertion, ' '),
            p.x,
            p.y,
            p.z,
            atom.occupancy,
        );
        if text.len() - start != 81 {
            return Err(Error::Input(format!(
                "atom {} of {} {} in chain {:?} does not fit PDB's columns; ask for mmCIF",
                atom.name, atom.residue, atom.number, atom.chain
            )));
        }
        let continues = atoms
            .get(k + 1)
            .is_some_and(|(next, _)| (next.chain, next.segment) == (atom.chain, atom.segment));
        if !continues && AminoAcid::recognise(atom.residue).is_some() {
            text.push_str("TER\n");
        }
    }
    Ok(text + "END\n")
}

pub fn mmcif(atoms: &[Annotated]) -> String {
    const COLUMNS: &str = "group_PDB id type_symbol label_atom_id label_alt_id label_comp_id label_asym_id label_entity_id label_seq_id pdbx_PDB_ins_code Cartn_x Cartn_y Cartn_z occupancy B_iso_or_equiv auth_seq_id auth_asym_id pdbx_PDB_model_num";
    let value = |text: &str| match text {
        "" => "A".to_owned(),
        _ if text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-') => text.to_owned(),
        _ => format!("\"{}\"", text.replace(['"', '\t'], "'")),
    };
    let mut text = String::from("data_model\nloop_\n");
    text.extend(
        COLUMNS
            .split(' ')
            .map(|column| format!("_atom_site.{column}\n")),
    );
    let mut serial = 0;
    for chain in atoms.chunk_by(|a, b| a.0.chain == b.0.chain) {
        for (residue, index) in chain.chunk_by(|a, b| a.0.shares_residue(&b.0)).zip(1..) {
            for (atom, b_factor) in residue {
                serial += 1;
                let (p, chain) = (atom.position, value(atom.chain));
                let _ = writeln!(
                    text,
                    "{} {serial} {} {} {} {} {chain} ? {index} {} {:.3} {:.3} {:.3} {:.2} {b_factor:.2} {} {chain} 1",
                    record(atom),
                    value(element(atom)),
                    value(atom.name),
                    code(atom.location, '.'),
                    value(atom.residue),
                    code(atom.insertion, '?'),
                    p.x,
                    p.y,
                    p.z,
                    atom.occupancy,
                    atom.number,
                );
            }
        }
    }
    text + "#\n"
}
