//! One atom as a file gives it, whatever the format.

use arrayvec::ArrayString;
use glam::DVec3;

use super::element::Element;
use super::error::ReadError;

/// An atom's or a residue's name, held in place.
pub type Name = ArrayString<12>;
pub type ChainName = ArrayString<20>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Atom {
    pub name: Name,
    pub residue: Name,
    pub chain: ChainName,
    /// From the file's column, or else from the names.
    pub element: Element,
    /// Ångströms.
    pub position: DVec3,
    pub occupancy: f32,
    /// 0 when the file has no such column.
    pub b_factor: f32,
    pub number: i32,
    /// The insertion code, or 0.
    pub insertion: u8,
    /// The alternate location, or 0.
    pub location: u8,
    pub hetero: bool,
    /// How many TER records came before it.
    pub segment: u32,
}

impl Atom {
    /// An atom of these names at the origin. `line` is for the message.
    pub(super) fn named(line: usize, names: [&str; 4]) -> Result<Self, ReadError> {
        fn held<const N: usize>(
            line: usize,
            field: &'static str,
            text: &str,
        ) -> Result<ArrayString<N>, ReadError> {
            ArrayString::from(text)
                .map_err(|_| ReadError::field(line, field, text, "a shorter one"))
        }
        let [name, residue, chain, element] = names;
        Ok(Self {
            name: held(line, "atom's name", name)?,
            residue: held(line, "residue's name", residue)?,
            chain: held(line, "chain's name", chain)?,
            element: Element::from_symbol(element).unwrap_or_else(|| Element::guess(name, residue)),
            occupancy: 1.0,
            ..Self::default()
        })
    }

    pub fn shares_residue(&self, other: &Atom) -> bool {
        self.shares_number(other)
            // Alternate locations may hold different amino acids.
            && (self.residue == other.residue || self.location != 0 || other.location != 0)
    }

    pub(super) fn shares_number(&self, other: &Atom) -> bool {
        (self.number, self.insertion, self.segment)
            == (other.number, other.insertion, other.segment)
            && self.chain == other.chain
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn is_heavy(&self) -> bool {
        self.element != Element::H
    }

    /// Its residue as notes name it: `A:48B`.
    pub fn label(&self) -> String {
        label(&self.chain, self.number, self.insertion)
    }
}

pub(super) fn label(chain: &str, number: i32, insertion: u8) -> String {
    let colon = if chain.is_empty() { "" } else { ":" };
    let mut label = format!("{chain}{colon}{number}");
    label.extend((insertion != 0).then_some(char::from(insertion)));
    label
}

/// What a parser finds.
pub(super) enum Record {
    Atom(Result<Atom, ReadError>),
    EndOfModel,
    /// VMD ends each frame with END, but so does each file of `cat a.pdb b.pdb`.
    End,
}

/// `shown` gives the coordinate as the file has it, for the message.
pub(super) fn coordinate(
    line: usize,
    axis: usize,
    value: Option<f64>,
    shown: impl Fn() -> String,
) -> Result<f64, ReadError> {
    let field = ["x coordinate", "y coordinate", "z coordinate"][axis];
    let expected = match value {
        Some(value) if value.abs() <= 1e6 => return Ok(value),
        Some(value) if value.is_finite() => "at most a million ångströms",
        _ => "a number",
    };
    Err(ReadError::field(line, field, &shown(), expected))
}

pub(super) fn position(line: usize, fields: [&str; 3]) -> Result<DVec3, ReadError> {
    let parse = |axis: usize| {
        let value = fast_float2::parse(fields[axis]).ok();
        coordinate(line, axis, value, || fields[axis].to_owned())
    };
    Ok(DVec3::new(parse(0)?, parse(1)?, parse(2)?))
}

/// Many programs leave the occupancy out.
pub(super) fn occupancy(value: Option<f32>) -> f32 {
    value
        .filter(|value| (0.0..=1.0).contains(value))
        .unwrap_or(1.0)
}

/// A column that may hold anything.
pub(super) fn number(text: &str) -> Option<f32> {
    fast_float2::parse(text)
        .ok()
        .filter(|value: &f32| value.is_finite())
}
