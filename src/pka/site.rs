//! Titratable sites: their residue types, and where in a structure they are.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::titration::Group;

/// Each type's name, its letter, and what else people and force fields (Amber and its
/// constant-pH residues, CHARMM, GROMOS and OPLS) call it.
const TYPES: &[(&str, &str, &str)] = &[
    (
        "ASP",
        "D",
        "ASH,AS2,AS4,ASPP,ASPH,ASP0,ASPARTATE,ASPARTIC ACID",
    ),
    (
        "GLU",
        "E",
        "GLH,GL2,GL4,GLUP,GLUH,GLU0,GLUTAMATE,GLUTAMIC ACID",
    ),
    (
        "HIS",
        "H",
        "HID,HIE,HIP,HSD,HSE,HSP,HISD,HISE,HISH,HISP,HISA,HISB,HISTIDINE",
    ),
    ("LYS", "K", "LYN,LYP,LSN,LYSH,LYSN,LYSINE"),
    ("CYS", "C", "CYM,CYX,CYN,CYSH,CYSM,CYSD,CYSTEINE"),
    ("TYR", "Y", "TYM,TYD,TYROSINE"),
    ("ARG", "R", "ARN,AR0,ARGN,ARGININE"),
    ("SER", "", "SERINE"),
    ("THR", "", "THREONINE"),
    (
        "NTR",
        "",
        "N+,NTE,NTG,NT,NTER,NTERM,NTERMINUS,NTERMINAL,AMINO TERMINUS",
    ),
    (
        "CTR",
        "",
        "C-,CTE,CT,CTER,CTERM,CTERMINUS,CTERMINAL,CARBOXYL TERMINUS",
    ),
];

/// The pKa of the free group. Arginine is not part of the null model.
pub fn null_model(residue: &str) -> Option<f64> {
    let group = Group::named(residue).filter(|&group| group != Group::Arg);
    group.map(Group::model_pka)
}

fn known(word: &str, by_letter: bool) -> Option<&'static str> {
    static NAMES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let names = |&(name, _, others): &(_, _, &'static str)| {
            others.split(',').chain([name]).map(move |one| (one, name))
        };
        TYPES.iter().flat_map(names).collect()
    });
    if !word.starts_with(|c: char| c.is_ascii_alphabetic()) || word.len() > 20 {
        return None;
    }
    let mut word = word.to_ascii_uppercase();
    match word.as_bytes() {
        [_] if by_letter => return TYPES.iter().find(|of| of.1 == word).map(|of| of.0),
        // `N-term`, `C terminus`.
        [b'N' | b'C', b'-' | b'_' | b' ', b'T', ..] => drop(word.remove(1)),
        _ => {}
    }
    NAMES.get(word.as_str()).copied()
}

pub fn is_terminus(residue: &str) -> bool {
    matches!(residue, "NTR" | "CTR")
}

/// Splits `Asp18`, `ASP-18` or, `by_letter`, `D18` into its type and number.
pub fn numbered(word: &str, by_letter: bool) -> Option<(&'static str, &str)> {
    // The last run of digits, since `AS4-21` has two.
    let digits = word.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let (name, number) = word.split_at(digits.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let residue = known(name.trim_end_matches(['-', ' ', '_']), by_letter)?;
    is_number(number).then_some((residue, number))
}

/// Digits, with perhaps a sign and an insertion code.
pub fn is_number(word: &str) -> bool {
    let word = word.strip_prefix('-').unwrap_or(word);
    let digits = word
        .strip_suffix(|c: char| c.is_ascii_alphabetic())
        .unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit())
}

/// The residue type under its one name; an unknown type, such as a ligand, in capitals.
pub fn residue(cell: &str) -> String {
    // `Asp.`, or with its charge: `LYS+`.
    let bare = || known(cell.trim_end_matches(['.', '+', '-']), false);
    let found = known(cell, true)
        .or_else(bare)
        .or_else(|| Some(numbered(cell, true)?.0));
    found.map_or_else(|| cell.to_uppercase(), str::to_owned)
}

/// The residue type that a site's name spells out, as in `1ABC:ASP18`.
pub fn residue_in(label: &str) -> Option<&'static str> {
    let spelled = |word| known(word, false).or_else(|| Some(numbered(word, false)?.0));
    known(label, false).or_else(|| label.rsplit(SEPARATORS).find_map(spelled))
}

/// The same, or by its letter, as in `A:E7`. Many other names look like that.
pub fn residue_by_letter(label: &str) -> Option<&'static str> {
    residue_in(label).or_else(|| Some(numbered(label.rsplit(SEPARATORS).next()?, true)?.0))
}

const SEPARATORS: [char; 4] = [':', '_', '/', ' '];

/// Where a site is. A part that is not known is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SiteId {
    pub structure: String,
    pub chain: String,
    /// With its insertion code; for a ligand, an atom's name.
    pub number: String,
    /// What tells a terminus or a ligand's atom from the side chain of the same number.
    pub group: String,
}

impl SiteId {
    pub fn new(structure: &str, chain: &str, number: &str, residue: &str) -> Self {
        // Spreadsheets and data frames turn 18 into 18.0, and MCCE pads it to 0018.
        let number = number.strip_suffix(".0").unwrap_or(number);
        let digits = number.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let (number, apart) = match digits.parse::<i64>() {
            Ok(value) => (
                format!("{value}{}", &number[digits.len()..]),
                is_terminus(residue),
            ),
            Err(_) => (
                number.to_owned(),
                !number.is_empty() || is_terminus(residue),
            ),
        };
        Self {
            structure: structure.to_owned(),
            chain: chain.to_owned(),
            number,
            group: if apart {
                residue.to_owned()
            } else {
                String::new()
            },
        }
    }

    /// Reads `2SNM:A:66`, `A:1:NTR`, `A_ASP_18`, `Asp18` and the like.
    pub fn parse(label: &str, residue: &str) -> Option<Self> {
        let separators = if label.contains(':') {
            &SEPARATORS[..1]
        } else {
            &SEPARATORS
        };
        if is_terminus(residue) && known(label, false).is_some() {
            return Some(Self::new("", "", "", residue));
        }
        let mut words: Vec<&str> = label.split(separators).map(str::trim).collect();
        words.retain(|word| {
            known(word, false).is_none() && !(word.len() > 1 && word.eq_ignore_ascii_case(residue))
        });
        let with_type = |word| {
            numbered(word, true)
                .filter(|found| found.0 == residue)
                .map(|found| found.1)
        };
        let number_in = |word| {
            if is_number(word) {
                Some(word)
            } else {
                with_type(word)
            }
        };
        let found =
            (words.iter().enumerate().rev()).find_map(|(at, word)| Some((at, number_in(word)?)));
        let number = match found {
            Some((at, number)) => {
                words.remove(at);
                number
            }
            // A terminus needs no number.
            None if is_terminus(residue) => "",
            None => return None,
        };
        let (structure, chain) = match words[..] {
            [] => ("", ""),
            [chain] if chain.len() <= 2 => ("", chain),
            [structure] => (structure, ""),
            [structure, chain] => (structure, chain),
            _ => return None,
        };
        Some(Self::new(structure, chain, number, residue))
    }

    /// False for a site whose name is free text.
    pub fn is_known(&self) -> bool {
        !self.number.is_empty() || !self.group.is_empty()
    }

    pub fn label(&self) -> String {
        let parts = [&self.structure, &self.chain, &self.number, &self.group];
        parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(":")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_has_one_name() {
        for (cell, name) in [
            ("Asp", "ASP"),
            ("N+", "NTR"),
            ("c-term", "CTR"),
            ("HIE", "HIS"),
            ("K", "LYS"),
            ("Glu35", "GLU"),
            ("AS4", "ASP"),
            ("GLUP", "GLU"),
            ("C terminus", "CTR"),
            ("kni", "KNI"),
        ] {
            assert_eq!(residue(cell), name);
        }
    }

    #[test]
    fn spellings_of_a_site_give_one_label() {
        let label = |text, residue| SiteId::parse(text, residue).map(|id| id.label());
        for text in [
            "4LZT:A:18",
            "4LZT_A_ASP_18",
            "4LZT:A:D18",
            "4LZT A Asp18",
            "4LZT_ASP-18_A",
        ] {
            assert_eq!(label(text, "ASP").as_deref(), Some("4LZT:A:18"), "{text}");
        }
        assert_eq!(label("A:1", "NTR").as_deref(), Some("A:1:NTR"));
        assert_eq!(label("A:048B", "GLU").as_deref(), Some("A:48B"));
        assert_eq!(label("SM01_pKa1", "LIG"), None);
    }
}
