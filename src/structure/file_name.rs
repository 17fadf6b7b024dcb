//! What a file's name says of it. Every file is read unless its kind is known not to be a model.

use super::confidence::confidence_file;
use crate::input::{Part, extension, file_name, folder};

/// What predictors, schedulers and people leave beside models. These are never opened.
const NEVER_MODELS: &str = "a2m a3m afa aln bib bibtex ckpt csv docx err fa faa fas fasc fasta \
    ffdata ffindex gif h5 hhm hhr hmm htm html ipynb jpeg jpg js json jsonl log m8 md mp4 mrc mtz \
    npy npz parquet pdf pickle pkl pml png pptx pqt pse pt py sbatch sc sh slurm sto svg toml trb \
    tsv xls xlsx xml yaml yml";
/// These are opened, since people save models under any name, but need hold none.
const PROSE: &str = "cfg conf dat done flags ini list lst options out params txt";
const PROSE_NAMES: &str = "changelog copying flags licence license makefile notes readme snakefile";

fn among(words: &str, word: &str) -> bool {
    words
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

fn is_structure(path: &str) -> bool {
    let endings = ["pdb", "cif", "mmcif", "bcif", "ent", "pqr", "ts"];
    extension(path).is_some_and(|found| endings.iter().any(|known| found.starts_with(known)))
}

/// The wwPDB names its assemblies `1ctf.pdb1`.
pub(super) fn is_assembly(path: &str) -> bool {
    extension(path).is_some_and(|found| {
        (found.strip_prefix("pdb")).is_some_and(|number| number.parse::<u16>().is_ok())
    })
}

/// Whether a reader of models might open it.
pub fn is_model_or_confidence(path: &str) -> bool {
    !is_never_a_model(path) || confidence_file(path).is_some()
}

/// Whether it is of a kind that lies beside models.
pub fn is_aside_from_models(path: &str) -> bool {
    is_never_a_model(path) || is_prose(path)
}

pub(super) fn is_never_a_model(path: &str) -> bool {
    let name = file_name(path);
    // Templates are structures, but of other proteins: AlphaFold Server's, then ColabFold's.
    name.contains("_template_hit_")
        || (file_name(folder(path)).starts_with("templates_") && folder(folder(path)).ends_with("_env"))
        // Boltz leaves TensorBoard's logs.
        || name.starts_with("events.out.tfevents")
        // An npz file is an archive of npy files.
        || extension(path).is_some_and(|found| among(NEVER_MODELS, &found))
}

pub(super) fn is_prose(path: &str) -> bool {
    match extension(path) {
        Some(found) => among(PROSE, &found),
        None => among(PROSE_NAMES, file_name(path)),
    }
}

/// Whatever lies inside something named like a structure goes with it, so that a part need not
/// open another's structure files. Any other file might be an archive.
pub(super) fn is_in(part: Part, path: &str) -> bool {
    let mut heads = path.match_indices('/').map(|(end, _)| &path[..end]);
    part.holds(heads.find(|head| is_structure(head)).unwrap_or(path))
}

pub(super) fn is_ruled_out(part: Part, path: &str) -> bool {
    is_structure(path) && !is_in(part, path)
}
