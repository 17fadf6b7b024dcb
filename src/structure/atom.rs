//! One atom as a file gives it, whatever the format.

use glam::DVec3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Atom<'a> {
    pub name: &'a str,
    pub residue: &'a str,
    pub chain: &'a str,
    /// Empty when the file has no such column.
    pub element: &'a str,
    /// Ångströms.
    pub position: DVec3,
    pub occupancy: f32,
    pub number: i32,
    /// The insertion code, or 0.
    pub insertion: u8,
    /// The alternate location, or 0.
    pub location: u8,
    pub hetero: bool,
    /// How many TER records came before it.
    pub segment: u32,
}

impl Atom<'_> {
    pub fn shares_residue(&self, other: &Atom) -> bool {
        (self.number, self.insertion, self.segment) == (other.number, other.insertion, other.segment)
            && self.chain == other.chain
            // Alternate locations may hold different amino acids.
            && (self.residue == other.residue || self.location != 0 || other.location != 0)
    }
}

/// Why one model cannot be used. The other models of the job are not affected.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("line {line}: the {field} is {value:?}; expected {expected}")]
    Field {
        line: usize,
        field: &'static str,
        value: String,
        expected: &'static str,
    },
    #[error("line {line}: the record is cut short; the file may be truncated")]
    Truncated { line: usize },
    #[error("line {line}: the atom table has no _atom_site.{column} column")]
    MissingColumn { line: usize, column: &'static str },
    #[error("no atoms found; expected a PDB, mmCIF, PQR or CASP TS file")]
    NoAtoms,
    #[error("no protein found: no amino acid has its N, CA and C atoms")]
    NoProtein,
    #[error(
        "a CA-only (Cα-only) model: scoring needs each residue's N, CA and C; rebuild the backbone first"
    )]
    AlphaCarbonsOnly,
    #[error("it is too large for the memory that is left")]
    NoMemory,
    /// Damaged compression, or a limit on one file.
    #[error("{0}")]
    File(String),
}

impl ReadError {
    pub(crate) fn field(
        line: usize,
        field: &'static str,
        value: &str,
        expected: &'static str,
    ) -> Self {
        let value = value.chars().take(40).collect();
        Self::Field {
            line,
            field,
            value,
            expected,
        }
    }
}

/// What a parser finds.
pub(crate) enum Record<'a> {
    Atom(Result<Atom<'a>, ReadError>),
    EndOfModel,
}

pub(crate) fn position(line: usize, fields: [&str; 3]) -> Result<DVec3, ReadError> {
    let parse = |text: &str, field| match fast_float2::parse::<f64, _>(text) {
        Ok(value) if value.abs() <= 1e6 => Ok(value),
        Ok(value) if value.is_finite() => Err(ReadError::field(
            line,
            field,
            text,
            "at most a million ångströms",
        )),
        _ => Err(ReadError::field(line, field, text, "a number")),
    };
    let [x, y, z] = fields;
    Ok(DVec3::new(
        parse(x, "x coordinate")?,
        parse(y, "y coordinate")?,
        parse(z, "z coordinate")?,
    ))
}

/// Many programs leave the occupancy out.
pub(crate) fn occupancy(text: &str) -> f32 {
    fast_float2::parse(text)
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .unwrap_or(1.0)
}

/// Lines with their numbers, whether they end in LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut number) = (text, 0);
    std::iter::from_fn(move || {
        // Empty lines mean nothing to any reader, and a file may hold millions.
        let blank = rest.bytes().position(|byte| byte != b'\n')?;
        (rest, number) = (&rest[blank..], number + blank + 1);
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (line, tail) = rest.split_at(end);
        rest = tail.strip_prefix("\r\n").or(tail.get(1..)).unwrap_or("");
        Some((number, line))
    })
}
