//! What a file's name says of it.

/// What predictors and operating systems leave beside models.
const NEVER_MODELS: &[&str] = &[
    "a3m", "aln", "bibtex", "csv", "err", "fa", "fasta", "hhr", "html", "jpg", "json", "log", "m8",
    "md", "npy", "npz", "out", "pdf", "pickle", "pkl", "png", "pt", "sc", "sh", "sto", "svg",
    "toml", "trb", "tsv", "yaml", "yml",
];

/// A path's last extension in lower case, looking through `.gz`.
pub(crate) fn extension(path: &str) -> Option<String> {
    let name = path.rsplit('/').next()?.to_ascii_lowercase();
    Some(name.trim_end_matches(".gz").rsplit_once('.')?.1.to_owned())
}

/// Whether the name is that of a structure file.
pub(crate) fn is_structure(path: &str) -> bool {
    extension(path).is_some_and(|found| {
        ["pdb", "cif", "mmcif", "ent", "pqr", "ts"]
            .iter()
            .any(|known| found.starts_with(known))
    })
}

pub(crate) fn is_clutter(path: &str) -> bool {
    let hidden =
        |part: &str| part == "__MACOSX" || (part.starts_with('.') && part != "." && part != "..");
    path.split('/').any(hidden)
        || extension(path).is_some_and(|found| NEVER_MODELS.contains(&found.as_str()))
}
