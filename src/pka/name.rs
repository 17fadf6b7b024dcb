//! What the name of a column says about it, however it is spelled.

pub const NULL_MODEL: &str = "null_model";

/// Methods that keep one name, so that tables and predictors' files meet.
const KNOWN_METHODS: &[&str] = &[
    "propka",
    "pkai",
    "pkai_plus",
    "pypka",
    "mcce",
    "delphipka",
    "karlsberg3",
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

const MEASURED: &str =
    "experimental experiment exp expt exptl exper measured measurement meas observed obs";

/// Words in the name of a column that describes a site or a measurement, and predicts nothing.
const REMARKS: &str = "uncertainty error err sd std stdev stddev se sem sigma ci temp temperature ph salt conc concentration ionic \
    sasa rsa asa accessibility exposure burial buried depth bfactor plddt resolution id index idx row unnamed year date \
    pmid doi note notes comment comments replicate batch weight count charge residual diff difference shift delta";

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
    name.replace('+', "plus")
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The same for two spellings of one name.
pub fn key(name: &str) -> String {
    method(name).to_lowercase().replace([' ', '-', '.'], "_")
}

fn known_method(name: &str) -> Option<&'static str> {
    let squashed = squash(name);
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

/// How surely `name` has `role`: 0 is surest.
pub fn rank(name: &str, role: Role) -> Option<usize> {
    let spellings = SPELLINGS.iter().find(|entry| entry.0 == role)?.1;
    let index = |word: &str| spellings.split(' ').position(|spelling| spelling == word);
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
    let ranks = forms
        .iter()
        .filter(|form| !form.is_empty())
        .filter_map(|form| match bare(form).as_str() {
            "" => Some(PLAIN),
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
    SPELLINGS.iter().any(|entry| rank(name, entry.0).is_some())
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
        || words(method).any(|word| TECHNIQUES.iter().any(|start| word.starts_with(start)))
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
