//! The chemical elements.

const SYMBOLS: &str = "X H HeLiBeB C N O F NeNaMgAlSiP S ClArK CaScTiV CrMnFeCoNiCuZnGaGeAsSeBrKr\
    RbSrY ZrNbMoTcRuRhPdAgCdInSnSbTeI XeCsBaLaCePrNdPmSmEuGdTbDyHoErTmYbLuHfTaW ReOsIrPtAuHgTlPb\
    BiPoAtRnFrRaAcThPaU NpPuAmCmBkCf";

/// An element by its atomic number; 0 if it is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Element(pub u8);

impl Element {
    pub const H: Self = Self(1);
    pub const C: Self = Self(6);
    pub const N: Self = Self(7);
    pub const O: Self = Self(8);
    pub const P: Self = Self(15);
    pub const S: Self = Self(16);

    /// From its symbol in any case. Deuterium is hydrogen.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        let wanted = match *symbol.as_bytes() {
            [b'D' | b'd'] => *b"H ",
            [first] => [first.to_ascii_uppercase(), b' '],
            [first, second] => [first.to_ascii_uppercase(), second.to_ascii_lowercase()],
            _ => return None,
        };
        let symbols = SYMBOLS.as_bytes().as_chunks::<2>().0;
        let number = symbols.iter().position(|known| *known == wanted)?;
        Some(Self(number as u8))
    }

    /// For files without the column, from an atom's name and its residue's.
    pub(super) fn guess(atom: &str, residue: &str) -> Self {
        match (atom.as_bytes(), residue.as_bytes()) {
            ([b'C', b'L' | b'l' | b'U' | b'u', ..], _) => {}
            // Nearly every atom of a protein.
            ([first @ (b'H' | b'C' | b'N' | b'O'), ..], [other @ b'A'..=b'Z', ..])
                if first != other =>
            {
                return Self::from_symbol(&atom[..1]).unwrap_or_default();
            }
            _ => {}
        }
        let letters = |name: &'_ str| -> arrayvec::ArrayString<3> {
            let name = name.trim_start_matches(|c: char| c.is_ascii_digit());
            let mut letters = arrayvec::ArrayString::new();
            for letter in name.chars().take_while(char::is_ascii_alphabetic).take(3) {
                letters.push(letter.to_ascii_uppercase());
            }
            letters
        };
        let name = letters(atom);
        // An ion is named as its residue is; otherwise CA is a carbon and NA a nitrogen.
        let symbol = match (name.as_str(), name == letters(residue)) {
            ("SOD", true) => "NA",
            ("POT", true) => "K",
            ("CES", true) => "CS",
            (name, true) => name.get(..2).unwrap_or(name),
            ("FE" | "ZN" | "MG" | "MN" | "CU" | "MO" | "CL" | "BR" | "SE", _) => &name,
            (name, _) => name.get(..1).unwrap_or(""),
        };
        Self::from_symbol(symbol)
            .or_else(|| Self::from_symbol(name.get(..1)?))
            .unwrap_or_default()
    }

    /// As chemists write it: `Zn`.
    pub fn symbol(self) -> &'static str {
        let at = 2 * usize::from(self.0);
        SYMBOLS.get(at..at + 2).map_or("X", str::trim_end)
    }

    pub fn is_metal(self) -> bool {
        matches!(self.0, 3 | 4 | 11..=13 | 19..=31 | 37..=50 | 55..=84 | 87..)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_have_their_atomic_numbers() {
        for (symbol, number) in [("S", 16), ("FE", 26), ("zn", 30), ("I", 53), ("U", 92)] {
            assert_eq!(Element::from_symbol(symbol), Some(Element(number)));
        }
    }

    #[test]
    fn an_ion_is_told_from_an_atom_of_the_same_name() {
        let guesses = [
            ("CA", "CA"),
            ("CA", "ALA"),
            ("NA", "HEM"),
            ("FE", "HEM"),
            ("1HB", "SER"),
        ];
        let symbols = guesses.map(|(atom, residue)| Element::guess(atom, residue).symbol());
        assert_eq!(symbols, ["Ca", "C", "N", "Fe", "H"]);
    }
}
