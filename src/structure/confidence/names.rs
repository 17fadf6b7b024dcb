//! Which confidence files go with which model, by each predictor's way of naming them.

use crate::input::{extension, file_name, folder, without_compression};

/// AlphaFold 2's list of its models, which says what `ranked_0.pdb` is.
pub(super) const RANKING_DEBUG: &str = "ranking_debug.json";

/// The path itself if it is named as a confidence file, or that of the npz file that it is in.
pub(in crate::structure) fn confidence_file(path: &str) -> Option<&str> {
    let marks = "confidence full_data scores pae plddt aligned_error ranking_debug";
    let is_npz = |path: &str| extension(path).as_deref() == Some("npz");
    let is_npy = extension(path).as_deref() == Some("npy");
    let path = if is_npy && is_npz(folder(path)) {
        folder(path)
    } else {
        path
    };
    let is_data = is_npy || is_npz(path) || extension(path).as_deref() == Some("json");
    (is_data && marks.split(' ').any(|mark| file_name(path).contains(mark))).then_some(path)
}

/// A model's file name without its endings.
pub(super) fn stem(path: &str) -> &str {
    let name = without_compression(file_name(path));
    name.rsplit_once('.').map_or(name, |split| split.0)
}

/// The path of a file called `name` in the folder of `path`.
pub(super) fn sibling(path: &str, name: &str) -> String {
    match path.contains('/') {
        true => format!("{}/{name}", folder(path)),
        false => name.to_owned(),
    }
}

/// AlphaFold 2's own name for the model in a file of this stem, given the order of its models.
pub(super) fn alphafold_2_name<'a>(stem: &'a str, order: &'a [String]) -> Option<&'a str> {
    match stem.split_once('_')? {
        ("relaxed" | "unrelaxed", name) => Some(name),
        ("ranked", place) => order.get(place.parse::<usize>().ok()?).map(String::as_str),
        _ => None,
    }
}

/// The names that a model's confidence files might have.
pub(super) fn candidates(stem: &str, order: &[String]) -> Vec<String> {
    // Boltz, and ColabFold before 1.5.
    let mut names = vec![
        format!("confidence_{stem}.json"),
        format!("pae_{stem}.npz"),
        format!("plddt_{stem}.npz"),
        format!("{stem}_scores.json"),
    ];
    let mut swap = |old: &str, new: &str, ending: &str| {
        let around = stem.rsplit_once(old);
        names.extend(around.map(|(before, after)| format!("{before}{new}{after}.{ending}")));
    };
    // AlphaFold 3 and its server, then the AlphaFold database.
    for kind in ["summary_confidences", "confidences", "full_data"] {
        swap("model", kind, "json");
    }
    swap("-model_", "-predicted_aligned_error_", "json");
    // ColabFold.
    swap("_unrelaxed_", "_scores_", "json");
    swap("_relaxed_", "_scores_", "json");
    // Chai.
    swap("pred.", "scores.", "npz");
    swap("pred.", "pae.", "npz");
    swap("pred.", "pae.", "npy");
    if let Some(name) = alphafold_2_name(stem, order) {
        names.extend([
            format!("pae_{name}.json"),
            format!("confidence_{name}.json"),
        ]);
    }
    names
}
