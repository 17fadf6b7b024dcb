//! PDB records, which PQR and CASP TS files share.

use super::amino_acid::AminoAcid;
use super::atom::{self, Atom, Record, occupancy, position};
use super::error::ReadError;
use super::groups::is_patch;
use crate::text::lines;

fn is(line: &str, name: &str) -> bool {
    (line.get(..name.len())).is_some_and(|head| head.eq_ignore_ascii_case(name))
}

fn is_atom(line: &str) -> bool {
    let ends_word = (line.as_bytes().get(4)).is_none_or(|b| !b.is_ascii_alphabetic());
    (is(line, "ATOM") && ends_word) || is(line, "HETATM")
}

/// A PQR file has a charge and a radius where others have occupancy and B-factor.
pub(super) fn records(text: &str, is_pqr: bool) -> impl Iterator<Item = Record> {
    let mut segment = 0;
    lines(text).filter_map(move |(number, line)| {
        // Text pasted from a mail or a script may be indented.
        let line = line.trim_ascii_start();
        if is_atom(line) {
            return Some(Record::Atom(parse(number, line).map(|mut atom| {
                if is_pqr {
                    (atom.occupancy, atom.b_factor) = (1.0, 0.0);
                }
                Atom { segment, ..atom }
            })));
        }
        if is(line, "MODEL") || is(line, "ENDMDL") {
            return Some(Record::EndOfModel);
        }
        segment += u32::from(is(line, "TER") || is(line, "END"));
        is(line, "END").then_some(Record::End)
    })
}

/// Whether the text stops in the middle of an atom's record, or of a MODEL.
pub(super) fn is_cut_off(text: &str) -> bool {
    let mut backwards = text.rsplit(['\n', '\r']).map(str::trim_ascii_start);
    let last = backwards.next().unwrap_or("");
    let mut earlier = backwards.filter(|line| !line.is_empty());
    let before = earlier.next().unwrap_or("");
    let is_record = |line: &str| is_atom(line) || is(line, "ANISOU");
    let is_begun = |name: &str| !last.is_empty() && name.starts_with(last);
    // Records that are parted by spaces differ in length anyway.
    let is_short = match earlier
        .next()
        .is_some_and(|line| line.len() == before.len())
    {
        true => last.len() < before.len(),
        false => last.split_whitespace().count() < before.split_whitespace().count(),
    };
    let stops_in_model = || {
        let opened = text
            .rfind("\nMODEL")
            .or(text.starts_with("MODEL").then_some(0));
        opened.is_some_and(|at| !text[at..].contains("\nEND"))
    };
    ["ATOM", "HETATM", "ANISOU"].into_iter().any(is_begun)
        || (is_record(last) && is_record(before) && is_short)
        || (is_record(if last.is_empty() { before } else { last }) && stops_in_model())
}

/// From the words after the coordinates. PQR gives its charge more decimals than an occupancy has.
fn is_charge(word: &str) -> bool {
    let decimals = word.split_once('.').map_or("", |split| split.1);
    decimals.len() > 2 && !decimals.contains('.')
}

fn parse(number: usize, line: &str) -> Result<Atom, ReadError> {
    let points = [34, 42, 50]
        .iter()
        .filter(|&&k| line.as_bytes().get(k) == Some(&b'.'));
    let spaced = (points.count() < 2)
        .then(|| by_words(number, line))
        .flatten();
    let atom = spaced.map_or_else(|| by_columns(number, line), Ok)?;
    Ok(Atom {
        hetero: line.starts_with(['H', 'h']),
        ..atom
    })
}

fn by_columns(number: usize, line: &str) -> Result<Atom, ReadError> {
    if line.len() < 54 {
        return Err(ReadError::Truncated { line: number });
    }
    let field = |from: usize, to: usize| {
        line.get(from..to.min(line.len()))
            .unwrap_or("")
            .trim_ascii()
    };
    let code = |at: usize| {
        Some(line.as_bytes()[at])
            .filter(u8::is_ascii_graphic)
            .unwrap_or(0)
    };
    // Column 21 ends a four-letter name (CHARMM's TIP3) or starts a two-letter chain (gemmi).
    let is_name = |name| AminoAcid::recognise(name).is_some() || is_patch(name);
    let long_chain = code(20) != 0 && code(21) != 0 && !is_name(field(17, 21));
    let split = if long_chain { 20 } else { 21 };
    let residue = field(17, split);
    // CHARMM names a segment and no chain. A PQR file has no such column.
    let chain = Some(field(split, 22))
        .filter(|chain| !chain.is_empty())
        .unwrap_or_else(|| field(72, 76));
    // VMD lets a five-digit number run into the insertion code's column.
    let (digits, insertion) = match code(26) {
        b'0'..=b'9' => (field(22, 27), 0),
        insertion => (field(22, 26), insertion),
    };
    // Solvent numbers overflow into `****`; that is no fault of the protein.
    let residue_number =
        residue_number(digits).or_else(|| AminoAcid::recognise(residue).is_none().then_some(0));
    let first_word = field(54, 66).split(' ').next().unwrap_or("");
    let [share, b_factor] = match is_charge(first_word) {
        true => [None; 2],
        false => [field(54, 60), field(60, 66)].map(atom::number),
    };
    Ok(Atom {
        position: position(number, [field(30, 38), field(38, 46), field(46, 54)])?,
        occupancy: occupancy(share),
        b_factor: b_factor.unwrap_or(0.0),
        number: residue_number
            .ok_or_else(|| ReadError::field(number, "residue number", digits, "a whole number"))?,
        insertion,
        location: code(16),
        ..Atom::named(number, [field(12, 16), residue, chain, field(76, 78)])?
    })
}

/// Decimal, or past 9999 the hybrid-36 of cctbx, where A000 is 10000.
fn residue_number(digits: &str) -> Option<i32> {
    let hybrid = || {
        (digits.len() == 4)
            .then(|| i32::from_str_radix(digits, 36).ok())
            .flatten()
    };
    digits
        .parse()
        .ok()
        .or_else(|| Some(hybrid()? - 10 * 36_i32.pow(3) + 10_000))
}

/// PDB2PQR and MDAnalysis separate the fields by spaces, off the columns, and may omit the chain.
fn by_words(number: usize, line: &str) -> Option<Atom> {
    // The record's name may touch its serial number.
    let after_name = line.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let words: Vec<&str> = after_name
        .split_ascii_whitespace()
        .skip(1)
        .take(10)
        .collect();
    let x = words.iter().position(|word| word.contains('.'))?;
    let (chain, label) = match words.get(2..x)? {
        [chain, label] => (*chain, *label),
        [label] => label.split_at(label.find(|c: char| !c.is_ascii_alphabetic())?),
        _ => return None,
    };
    let digits = label.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let (b_factor, element) = match words.get(x + 3..)? {
        [share, b_factor, rest @ ..] if !is_charge(share) => {
            (atom::number(b_factor), rest.first().copied().unwrap_or(""))
        }
        _ => (None, ""),
    };
    Some(Atom {
        position: position(number, words.get(x..x + 3)?.try_into().ok()?).ok()?,
        b_factor: b_factor.unwrap_or(0.0),
        number: digits.parse().ok()?,
        insertion: label.as_bytes().get(digits.len()).copied().unwrap_or(0),
        ..Atom::named(number, [words[0], words[1], chain, element]).ok()?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str =
        "ATOM     12  CA BLYS A  48A    -11.921 126.307-110.410  0.60 15.00           C";

    #[test]
    fn columns_may_touch() {
        let atom = parse(1, LINE).unwrap();
        assert_eq!(
            (&*atom.name, &*atom.residue, &*atom.chain),
            ("CA", "LYS", "A")
        );
        assert_eq!(
            (atom.number, atom.insertion, atom.location),
            (48, b'A', b'B')
        );
        assert_eq!(atom.position.to_array(), [-11.921, 126.307, -110.41]);
    }

    #[test]
    fn fields_may_be_separated_by_spaces_or_tabs() {
        for line in [
            "ATOM 1 N MET B 1007 1.5 -2.0 3.25 -0.3 1.85",
            "ATOM\t1\tN\tMET\tB1007\t1.5\t-2.0\t3.25",
        ] {
            let atom = parse(1, line).unwrap();
            assert_eq!(
                (&*atom.chain, atom.number, atom.position.z),
                ("B", 1007, 3.25)
            );
        }
    }

    #[test]
    fn a_bad_coordinate_is_named() {
        let error = parse(412, &LINE.replace(" -11.921", "     nan")).unwrap_err();
        assert_eq!(
            error.to_string(),
            "line 412: the x coordinate is \"nan\"; expected a number"
        );
    }

    #[test]
    fn numbers_past_9999_are_read() {
        assert_eq!(
            parse(1, &LINE.replace("  48A", "A001 ")).unwrap().number,
            10_001
        );
        assert_eq!(
            parse(1, &LINE.replace("  48A", "12345")).unwrap().number,
            12_345
        );
    }
}
