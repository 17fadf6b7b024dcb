//! What a file says of where it came from, in any of the formats.

use memchr::memmem::find;

/// In every file whose B-factor column we have filled.
pub(super) const MARK: &str = "Marginal's own";
const METHODS: [&str; 5] = [
    "-RAY DIFFRACTION",
    "NEUTRON DIFFRACTION",
    "ELECTRON MICROSCOPY",
    "ELECTRON CRYSTALLOGRAPHY",
    " NMR",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Provenance {
    Marginal,
    /// It says that it holds pLDDT.
    Predictor,
    Experiment,
    Unknown,
}

pub(super) fn provenance(file: &[u8]) -> Provenance {
    let has = |text: &str| find(file, text.as_bytes()).is_some();
    let after = |key: &str, length: usize| {
        let rest = find(file, key.as_bytes()).map_or(&[][..], |at| &file[at..]);
        &rest[..length.min(rest.len())]
    };
    let names_a_method = |text: &[u8]| METHODS.iter().any(|m| find(text, m.as_bytes()).is_some());
    // Programs that have no cell write one in P 1.
    let group = after("CRYST1", 66).get(55..).filter(|_| !has("_atom_site"));
    let has_symmetry = group.is_some_and(|group| {
        group.len() == 11 && group[0].is_ascii_uppercase() && group.trim_ascii() != b"P 1"
    });
    if has(MARK) {
        Provenance::Marginal
    } else if has("_ma_qa_metric") && has("pLDDT") {
        Provenance::Predictor
    } else if has_symmetry
        || has("\nANISOU")
        || names_a_method(after("EXPDTA", 80))
        || (has("_exptl") && names_a_method(file))
    {
        Provenance::Experiment
    } else {
        Provenance::Unknown
    }
}
