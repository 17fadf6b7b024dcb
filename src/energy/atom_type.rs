//! Atom types and their parameters.

use std::sync::LazyLock;

use crate::text::parameter_rows;

/// How an acceptor's lone pairs are arranged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    Sp2,
    Hydroxyl,
    Ring,
}

#[derive(Debug)]
pub(super) struct AtomType {
    pub name: &'static str,
    pub radius: f64,
    pub depth: f64,
    pub free_energy: f64,
    pub volume: f64,
    /// A class of `hydrogen_bonds.tsv`, and its weight.
    pub donor: Option<(&'static str, f32)>,
    pub acceptor: Option<(&'static str, f32, Shape)>,
}

/// An index into [`TYPES`].
pub(super) type Kind = usize;

// The table starts with the types of the atoms that no rotamer moves.
pub(super) const AMIDE_N: Kind = 0;
pub(super) const PROLINE_N: Kind = 1;
pub(super) const ALPHA_C: Kind = 2;
pub(super) const CARBONYL_C: Kind = 3;
pub(super) const CARBONYL_O: Kind = 4;
pub(super) const METHYLENE_C: Kind = 6;
pub(super) const POLAR_H: Kind = 8;

pub(super) static TYPES: LazyLock<Vec<AtomType>> = LazyLock::new(|| {
    let row = |row: Vec<&'static str>| {
        let number = |k: usize| row[k].parse::<f64>().expect("a number in atom_types.tsv");
        let shape = match row[9] {
            "sp2" => Some(Shape::Sp2),
            "hydroxyl" => Some(Shape::Hydroxyl),
            "ring" => Some(Shape::Ring),
            _ => None,
        };
        AtomType {
            name: row[0],
            radius: number(1),
            depth: number(2),
            free_energy: number(3),
            volume: number(4),
            donor: (row[5] != "-").then(|| (row[5], number(6) as f32)),
            acceptor: shape.map(|shape| (row[7], number(8) as f32, shape)),
        }
    };
    parameter_rows(include_str!("../../data/atom_types.tsv"))
        .map(row)
        .collect()
});

pub(super) fn kind(name: &str) -> Kind {
    TYPES
        .iter()
        .position(|found| found.name == name)
        .expect("a type in atom_types.tsv")
}
