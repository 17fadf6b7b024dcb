//! What the name of a column says about it, however it is spelled.

use std::collections::HashMap;
use std::sync::LazyLock;

/// Our own method, from a structure.
pub const MARGINAL: &str = "marginal";
pub const NULL_MODEL: &str = "null_model";

/// Methods that keep one name, so that tables and predictors' files meet.
const KNOWN_METHODS: &[&str] = &[
    MARGINAL,
    "propka",
    "pkai",
    "pkai_plus",
    "pypka",
    "mcce",
    "delphipka",
    "karlsberg3",
    "hpp",
    "pka_ani",
    NULL_MODEL,
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Site,
    Structure,
    Chain,
    Number,
    Insertion,
    Residue,
    Measured,
    /// In a long table, the column that names the method, and the one with its value.
    Method,
    Value,
}

/// The surest spelling comes first.
const SPELLINGS: &[(Role, &str)] = &[
    (
        Role::Site,
        "site siteid sitename sitelabel sites pkaid molecule moleculeid compound compoundid ligand name label key id identifier",
    ),
    (
        Role::Structure,
        "structure structureid pdb pdbid pdbcode pdbentry idcode protein proteinid proteinname",
    ),
    (Role::Chain, "chain chainid chainname"),
    (
        Role::Number,
        "resid residueid resnum resnumber residuenumber residuenum residueno resno resnr resi resseq seqid position pos number",
    ),
    (Role::Insertion, "icode insertion insertioncode inscode"),
    (
        Role::Residue,
        "residue resname residuename restype residuetype resn res aminoacid aa type",
    ),
    (
        Role::Measured,
        "actual true truth target literature lit reference ref",
    ),
    (
        Role::Method,
        "method methodname predictor program tool software model variable",
    ),
    (
        Role::Value,
        "prediction predicted pred calculated calc computed estimate",
    ),
];

/// Each spelling's role, and its rank in it.
static SPELLED: LazyLock<HashMap<&str, (Role, usize)>> = LazyLock::new(|| {
    let each = |&(role, spellings): &(Role, &'static str)| {
        spellings
            .split(' ')
            .zip(0..)
            .map(move |(word, rank)| (word, (role, rank)))
    };
    SPELLINGS.iter().flat_map(each).collect()
});

const MEASURED: &str =
    "experimental experiment exp expt exptl exper measured measurement meas observed obs";

/// Words in the name of a column that describes a site or a measurement, and predicts nothing.
const REMARKS: &str = "uncertainty error err sd std stdev stddev se sem sigma ci temp temperature ph salt conc concentration ionic \
    sasa rsa asa accessibility exposure burial buried depth bfactor plddt resolution id index idx row unnamed year date \
    pmid doi note notes comment comments replicate batch weight count charge residual diff difference shift delta";

/// Words that may follow a plain `pKa` in brackets.
const UNITS: &str = "unit units log deg mean avg average app apparent water nacl kcl";

/// Columns that only a predictor writes beside its `pKa`.
const INTERMEDIATES: &str = "pkint pkaint intrinsicpka modelpka pkamodel pkmod pka0 desolvation";

const TECHNIQUES: &[&str] = &[
    "nmr",
    "uv",
    "titration",
    "spectro",
    "potentiometr",
    "calorimetr",
    "fluorescence",
];

/// Lower-case letters and digits only.
fn squash(name: &str) -> String {
    let mut squashed = String::with_capacity(name.len());
    for letter in name.chars() {
        match letter {
            '+' => squashed.push_str("plus"),
            _ if letter.is_ascii_alphanumeric() => squashed.push(letter.to_ascii_lowercase()),
            _ if letter.is_alphanumeric() => squashed.extend(letter.to_lowercase()),
            _ => {}
        }
    }
    squashed
}

/// The same for two spellings of one name.
pub fn key(name: &str) -> String {
    method(name).to_lowercase().replace([' ', '-', '.'], "_")
}

fn known_method(name: &str) -> Option<&'static str> {
    let squashed = squash(if name.trim() == "H++" { "hpp" } else { name });
    KNOWN_METHODS
        .iter()
        .copied()
        .find(|known| known.bytes().filter(|&b| b != b'_').eq(squashed.bytes()))
}

pub fn is_known_method(name: &str) -> bool {
    known_method(name).is_some()
}

/// The usual spelling of a known method, and any other name as it is.
pub fn method(name: &str) -> &str {
    known_method(name).unwrap_or(name.trim())
}

/// The rank of a plain `pKa` or `value`, which serves only when nothing says more.
pub const PLAIN: usize = usize::MAX;

/// Measurements have a rank up to this if their name says so; `reference` and `target` do not.
pub const SURE: usize = 2;

/// How surely `name` has `role`: 0 is surest.
pub fn rank(name: &str, role: Role) -> Option<usize> {
    let index = |word: &str| SPELLED.get(word).filter(|of| of.0 == role).map(|of| of.1);
    // A remark in brackets is tried both ways: `pKa (exp)`, `Measured (25 °C)`.
    let forms = [squash(name), squash(name.split(['(', '[']).next()?)];
    if !matches!(role, Role::Measured | Role::Value) {
        return forms.iter().find_map(|form| index(form));
    }
    let bare = |form: &String| {
        ["pkas", "pka", "pk", "values", "value"]
            .iter()
            .fold(form.clone(), |rest, word| rest.replace(word, ""))
    };
    let measured =
        |word: &str| role == Role::Measured && MEASURED.split(' ').any(|spelling| spelling == word);
    // `pKa (calc)` and `pKa (PROPKA)` are not a plain `pKa`, as `pKa (25 °C)` is.
    let qualified = words(&name[name.find(['(', '[']).unwrap_or(name.len())..]).any(|word| {
        word.chars().count() > 2
            && !UNITS.split(' ').any(|unit| unit == word)
            && !is_technique(&word)
    });
    let ranks = forms
        .iter()
        .filter(|form| !form.is_empty())
        .filter_map(|form| match bare(form).as_str() {
            "" => (!qualified || *form == forms[0]).then_some(PLAIN),
            "experimental" if role == Role::Measured => Some(0),
            // Two of these in one table are equally sure, and so ambiguous.
            word if measured(word) => Some(1),
            word => index(word).map(|_| 3),
        });
    let mentioned = words(name).any(|word| measured(&word)) && !is_remark(name);
    ranks.chain(mentioned.then_some(2)).min()
}

fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

pub fn has_role(name: &str) -> bool {
    let squashed = squash(name);
    // Every cell near the top of a table is asked, and most are plainly no header.
    let may_be_value = ["pk", "value", "exp", "meas", "obs"]
        .iter()
        .any(|part| squashed.contains(part));
    SPELLED.contains_key(&*squashed)
        || (may_be_value || name.contains(['(', '[']))
            && SPELLINGS.iter().any(|entry| rank(name, entry.0).is_some())
}

pub fn is_remark(name: &str) -> bool {
    // Constant-pH dynamics is a method.
    let dynamics = words(name).any(|word| word == "md" || word == "constant");
    // Digits stay in their word here: `se` is a remark, but `5se7x` a submission's name.
    let remark = |word: &str| {
        REMARKS
            .split_whitespace()
            .any(|remark| remark.eq_ignore_ascii_case(word))
    };
    !name.contains(char::is_alphanumeric)
        || !dynamics && name.split(|c: char| !c.is_alphanumeric()).any(remark)
}

/// Whether a long table's `method` is a way of measuring rather than of predicting.
pub fn is_measurement(method: &str) -> bool {
    rank(method, Role::Measured).is_some_and(|rank| rank < PLAIN)
        || words(method).any(|word| is_technique(&word))
}

fn is_technique(word: &str) -> bool {
    TECHNIQUES.iter().any(|start| word.starts_with(start))
}

/// Whether a name says beyond doubt that it is of measurements.
pub fn says_measured(name: &str) -> bool {
    rank(name, Role::Measured).is_some_and(|rank| rank <= SURE)
}

pub fn is_intermediate(name: &str) -> bool {
    let squashed = squash(name);
    INTERMEDIATES.split(' ').any(|word| word == squashed)
}

/// Whether a word of a path is a predictor's name, with or without its version.
pub fn is_program(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    is_known_method(word)
        || ["karlsberg", "delphi", "pdb2pqr"]
            .iter()
            .any(|program| program.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_measured_column_is_known_by_its_usual_spellings() {
        for name in [
            "Experimental",
            "Expt. pKa",
            "pKa_exp",
            "pKa (exp)",
            "MEASURED",
            "obs pKa",
            "pKa",
        ] {
            assert!(rank(name, Role::Measured).is_some(), "{name}");
        }
        for name in [
            "propka",
            "pkai",
            "Expt. pH",
            "Expt. Uncertainty",
            "pypka",
            "pKa (calc)",
            "pKa [PROPKA]",
            "",
        ] {
            assert_eq!(rank(name, Role::Measured), None, "{name}");
        }
    }

    #[test]
    fn spellings_of_one_method_share_a_key() {
        assert_eq!(key("pKAI+"), key("pkai_plus"));
        assert_eq!(key("Null model"), NULL_MODEL);
        assert_eq!(key("My Method"), key("my_method"));
        assert_ne!(key("m1.1"), key("m11"));
    }
}
