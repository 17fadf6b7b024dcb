//! PDB records, which PQR and CASP TS files share.

use super::AminoAcid;
use super::atom::{Atom, ReadError, Record, lines, occupancy, position};

pub(crate) fn records(text: &str) -> impl Iterator<Item = Record<'_>> {
    let mut segment = 0;
    let mut first: Option<Atom> = None;
    let mut ended = false;
    lines(text).flat_map(move |(number, line)| {
        // Text pasted from a mail or a script may be indented.
        let line = line.trim_ascii_start();
        let is = |name: &str| line.get(..name.len()).is_some_and(|head| head.eq_ignore_ascii_case(name));
        let after_atom = line.as_bytes().get(4).is_none_or(|b| !b.is_ascii_alphabetic());
        if (is("ATOM") && after_atom) || is("HETATM") {
            let atom = parse(number, line).map(|atom| Atom { segment, ..atom });
            // VMD ends each frame with END, but so does each file of `cat a.pdb b.pdb`:
            // it is a new model only if it starts as the last one did.
            let restarts = std::mem::take(&mut ended)
                && matches!((&atom, first), (Ok(a), Some(b)) if (a.chain, a.number, a.residue) == (b.chain, b.number, b.residue));
            first = first.or(atom.as_ref().ok().copied());
            return [restarts.then_some(Record::EndOfModel), Some(Record::Atom(atom))];
        }
        if is("MODEL") || is("ENDMDL") {
            first = None;
            return [None, Some(Record::EndOfModel)];
        }
        ended |= is("END");
        segment += u32::from(is("TER") || is("END"));
        [None, None]
    })
    .flatten()
}

fn parse(number: usize, line: &str) -> Result<Atom<'_>, ReadError> {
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

fn by_columns(number: usize, line: &str) -> Result<Atom<'_>, ReadError> {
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
    let long_chain =
        code(20) != 0 && code(21) != 0 && AminoAcid::recognise(field(17, 21)).is_none();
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
    Ok(Atom {
        name: field(12, 16),
        residue,
        chain,
        element: field(76, 78),
        position: position(number, [field(30, 38), field(38, 46), field(46, 54)])?,
        occupancy: occupancy(field(54, 60)),
        number: residue_number
            .ok_or_else(|| ReadError::field(number, "residue number", digits, "a whole number"))?,
        insertion,
        location: code(16),
        ..Atom::default()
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
fn by_words(number: usize, line: &str) -> Option<Atom<'_>> {
    // The record's name may touch its serial number.
    let after_name = line.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let words: Vec<&str> = after_name
        .split_ascii_whitespace()
        .skip(1)
        .take(7)
        .collect();
    let x = words.iter().position(|word| word.contains('.'))?;
    let (chain, label) = match words.get(2..x)? {
        [chain, label] => (*chain, *label),
        [label] => label.split_at(label.find(|c: char| !c.is_ascii_alphabetic())?),
        _ => return None,
    };
    let digits = label.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    Some(Atom {
        name: words[0],
        residue: words[1],
        chain,
        position: position(number, words.get(x..x + 3)?.try_into().ok()?).ok()?,
        occupancy: 1.0,
        number: digits.parse().ok()?,
        insertion: label.as_bytes().get(digits.len()).copied().unwrap_or(0),
        ..Atom::default()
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
        assert_eq!((atom.name, atom.residue, atom.chain), ("CA", "LYS", "A"));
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
                (atom.chain, atom.number, atom.position.z),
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
