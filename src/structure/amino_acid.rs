//! The twenty amino acids, and the other names that files give them.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum AminoAcid {
    Ala, Arg, Asn, Asp, Cys, Gln, Glu, Gly, His, Ile,
    Leu, Lys, Met, Phe, Pro, Ser, Thr, Trp, Tyr, Val,
}

const LETTERS: &[u8; 20] = b"ARNDCQEGHILKMFPSTWYV";
const NAMES: &str = "ALAARGASNASPCYSGLNGLUGLYHISILELEULYSMETPHEPROSERTHRTRPTYRVAL";

/// Each name's amino acid, and whether the name is a chemical modification of it.
static ALIASES: LazyLock<HashMap<&str, (AminoAcid, bool)>> = LazyLock::new(|| {
    crate::text::parameter_rows(include_str!("../../data/residue_names.tsv"))
        .filter_map(|row| Some((row[0], (AminoAcid::standard(row[1])?, row[2] == "modified"))))
        .collect()
});

impl AminoAcid {
    #[rustfmt::skip]
    pub const ALL: [Self; 20] = {
        use AminoAcid::*;
        [Ala, Arg, Asn, Asp, Cys, Gln, Glu, Gly, His, Ile, Leu, Lys, Met, Phe, Pro, Ser, Thr, Trp, Tyr, Val]
    };

    pub fn letter(self) -> u8 {
        LETTERS[self as usize]
    }

    pub fn name(self) -> &'static str {
        &NAMES[3 * self as usize..][..3]
    }

    pub fn from_letter(letter: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|a| a.letter() == letter)
    }

    /// From one of the twenty three-letter names, in any case.
    pub fn standard(name: &str) -> Option<Self> {
        let name = <[u8; 3]>::try_from(name.as_bytes())
            .ok()?
            .map(|b| b.to_ascii_uppercase());
        let names = NAMES.as_bytes().as_chunks::<3>().0;
        names
            .iter()
            .position(|known| *known == name)
            .map(|k| Self::ALL[k])
    }

    /// From any known name; the flag says that the residue is chemically modified.
    pub fn recognise(name: &str) -> Option<(Self, bool)> {
        let plain = |name: &str| match Self::standard(name) {
            Some(amino_acid) => Some((amino_acid, false)),
            None => ALIASES.get(name.to_ascii_uppercase().as_str()).copied(),
        };
        // Amber and GROMACS prefix the names of terminal residues: NMET, CHIE.
        plain(name).or_else(|| {
            plain(
                name.strip_prefix(['N', 'C'])
                    .filter(|rest| rest.len() == 3)?,
            )
        })
    }
}
