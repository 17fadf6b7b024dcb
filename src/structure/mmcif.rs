//! The `_atom_site` loop of mmCIF and ModelCIF files. Everything else is passed over.

use super::atom::{self, Atom, Record, occupancy, position};
use super::error::ReadError;
use crate::text::lines;

/// Each field's columns, preferred first: the author's names are the ones that users know,
/// but ColabFold and Boltz write only some of them.
pub(super) const FIELDS: [&[&str]; 14] = [
    &["Cartn_x"],
    &["Cartn_y"],
    &["Cartn_z"],
    &["label_atom_id", "auth_atom_id"],
    &["label_comp_id", "auth_comp_id"],
    &["auth_seq_id", "label_seq_id"],
    &["auth_asym_id", "label_asym_id"],
    &["pdbx_PDB_ins_code"],
    &["label_alt_id"],
    &["occupancy"],
    &["B_iso_or_equiv"],
    &["type_symbol"],
    &["group_PDB"],
    &["pdbx_PDB_model_num"],
];
/// The first so many of [`FIELDS`] must be there.
pub(super) const REQUIRED: usize = 6;

pub(super) fn recognises(text: &str) -> bool {
    let is_tag = |line: &str| column(line.trim_ascii_start()).is_some();
    let is_atom = |line: &str| line.starts_with("ATOM") || line.starts_with("HETATM");
    // Free text in the header may start with ATOM, but then a `data_` line came before it.
    let decisive = |line: &&str| is_tag(line) || is_atom(line) || line.starts_with("data_");
    lines(text)
        .map(|(_, line)| line)
        .find(decisive)
        .is_some_and(|line| !is_atom(line))
}

fn column(tag: &str) -> Option<&str> {
    let (category, column) = tag.split_at_checked("_atom_site.".len())?;
    category
        .eq_ignore_ascii_case("_atom_site.")
        .then_some(column)
}

/// A line's values, unquoted, each with whether it was quoted.
fn words(line: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let bytes = rest.as_bytes();
        let quote = *bytes.first().filter(|&&first| first != b'#')?;
        if quote == b'"' || quote == b'\'' {
            // A quote closes only before a space: 'O5'' is O5'.
            let closes = |&k: &usize| {
                bytes[k] == quote && bytes.get(k + 1).is_none_or(u8::is_ascii_whitespace)
            };
            let end = (1..bytes.len()).find(closes).unwrap_or(bytes.len());
            let word = &rest[1..end];
            rest = rest.get(end + 1..).unwrap_or("");
            return Some((word, true));
        }
        let word;
        (word, rest) = rest.split_at(
            bytes
                .iter()
                .position(u8::is_ascii_whitespace)
                .unwrap_or(bytes.len()),
        );
        Some((word, false))
    })
}

/// The loop being read.
#[derive(Default)]
struct Table<'a> {
    columns: Vec<&'a str>,
    /// Where each of [`FIELDS`] is; filled at the first value.
    places: Vec<Vec<usize>>,
    row: Vec<&'a str>,
    model: &'a str,
}

pub(super) fn read(
    text: &str,
    mut emit: impl FnMut(Record) -> crate::Result<()>,
) -> crate::Result<()> {
    let mut table = Table::default();
    let (mut in_text, mut last) = (false, 0);
    for (number, line) in lines(text) {
        in_text ^= line.starts_with(';');
        if in_text || line.starts_with(';') {
            continue;
        }
        for (word, quoted) in words(line) {
            let keyword = |name: &str| {
                word.get(..5)
                    .is_some_and(|head| head.eq_ignore_ascii_case(name))
            };
            if !quoted && (word.starts_with('_') || keyword("loop_") || keyword("data_")) {
                table.close(last, &mut emit)?;
                table.columns.extend(column(word));
            } else if !table.columns.is_empty() {
                table.push(number, word, &mut emit)?;
                last = number;
            } else {
                break;
            }
        }
    }
    table.close(last, &mut emit)
}

/// Whether the text stops in an atom's row, though that may have all its values.
pub(super) fn is_cut_off(text: &str) -> bool {
    let last = text.rsplit(['\n', '\r']).next().unwrap_or("");
    last.starts_with("ATOM") || last.starts_with("HETATM")
}

impl<'a> Table<'a> {
    fn push(
        &mut self,
        line: usize,
        value: &'a str,
        emit: &mut impl FnMut(Record) -> crate::Result<()>,
    ) -> crate::Result<()> {
        if self.places.is_empty() {
            let place = |name: &&str| {
                self.columns
                    .iter()
                    .position(|column| column.eq_ignore_ascii_case(name))
            };
            self.places = FIELDS
                .iter()
                .map(|names| names.iter().filter_map(place).collect())
                .collect();
        }
        self.row.push(value);
        if self.row.len() < self.columns.len() {
            return Ok(());
        }
        let fields: [&str; FIELDS.len()] = std::array::from_fn(|field| {
            let mut values = self.places[field].iter().map(|&k| self.row[k]);
            values
                .find(|&value| value != "?" && value != ".")
                .unwrap_or("")
        });
        self.row.clear();
        if let Some(field) = self.places[..REQUIRED].iter().position(Vec::is_empty) {
            return emit(Record::Atom(Err(ReadError::MissingColumn {
                line,
                column: FIELDS[field][0],
            })));
        }
        let [.., model] = fields;
        // A row that has lost a value puts something else in this column.
        if model != self.model && model.parse::<u32>().is_ok() {
            self.model = model;
            emit(Record::EndOfModel)?;
        }
        emit(Record::Atom(atom(line, fields)))
    }

    /// Ends the loop, if its values have begun.
    fn close(
        &mut self,
        line: usize,
        emit: &mut impl FnMut(Record) -> crate::Result<()>,
    ) -> crate::Result<()> {
        if self.places.is_empty() {
            return Ok(());
        }
        if !std::mem::take(self).row.is_empty() {
            emit(Record::Atom(Err(ReadError::Truncated { line })))?;
        }
        emit(Record::EndOfModel)
    }
}

fn atom(line: usize, fields: [&str; FIELDS.len()]) -> Result<Atom, ReadError> {
    let [
        x,
        y,
        z,
        name,
        residue,
        number,
        chain,
        insertion,
        location,
        share,
        b_factor,
        element,
        group,
        _,
    ] = fields;
    // Ligands and water may have no number.
    let parsed = if number.is_empty() {
        Ok(0)
    } else {
        number.parse()
    };
    Ok(Atom {
        position: position(line, [x, y, z])?,
        occupancy: occupancy(atom::number(share)),
        b_factor: atom::number(b_factor).unwrap_or(0.0),
        number: parsed
            .map_err(|_| ReadError::field(line, "residue number", number, "a whole number"))?,
        insertion: insertion.bytes().next().unwrap_or(0),
        location: location.bytes().next().unwrap_or(0),
        hetero: group.eq_ignore_ascii_case("HETATM"),
        ..Atom::named(line, [name, residue, chain, element])?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_close_only_before_a_space() {
        let found: Vec<&str> = words(r#"A "O5'" 'it's so' x#y # comment"#)
            .map(|word| word.0)
            .collect();
        assert_eq!(found, ["A", "O5'", "it's so", "x#y"]);
    }
}
