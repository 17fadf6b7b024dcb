//! A copy of a model with each residue's predicted quality in the B-factor column.

use super::Ranker;
use super::rank::split;
use crate::error::Rejected;
use crate::input::Source;
use crate::structure::{Model, read_models, write};
use crate::{Error, Limits, Progress, Result};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum StructureFormat {
    Pdb,
    #[cfg_attr(feature = "cli", value(alias = "mmcif"))]
    #[serde(alias = "mmcif")]
    Cif,
}

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct StructureFile {
    pub format: StructureFormat,
    pub content: String,
}

impl StructureFile {
    /// In `format`, or else as `model` came, unless PDB's columns cannot hold it.
    pub(crate) fn new(
        atoms: &[write::Annotated],
        model: &Model,
        format: Option<StructureFormat>,
    ) -> Result<Self> {
        let pdb = || {
            write::pdb(atoms).map(|content| Self {
                format: StructureFormat::Pdb,
                content,
            })
        };
        let cif = || Self {
            format: StructureFormat::Cif,
            content: write::mmcif(atoms),
        };
        match format {
            Some(StructureFormat::Pdb) => pdb(),
            None if !model.is_mmcif => Ok(pdb().unwrap_or_else(|_| cif())),
            _ => Ok(cif()),
        }
    }
}

/// Does `work` on the one model in `source`, or on the one that `wanted` names as a ranking does.
pub(crate) fn with_one_model<T: Send>(
    source: &Source,
    wanted: Option<&str>,
    limits: &Limits,
    progress: &Progress,
    work: impl Fn(Model) -> Result<T> + Sync,
) -> Result<T> {
    let sources = std::slice::from_ref(source);
    let is_wanted = |path: &str| {
        wanted.is_none_or(|wanted| {
            path == wanted
                || path.ends_with(&format!("/{wanted}"))
                || path.ends_with(&format!("#{wanted}"))
        })
    };
    // Only the first that fits is worked on: an archive may hold thousands.
    let taken = std::sync::atomic::AtomicBool::new(false);
    let mut readings = read_models(sources, limits, progress, |model| {
        let is_first =
            is_wanted(model.path) && !taken.swap(true, std::sync::atomic::Ordering::Relaxed);
        is_first.then(|| work(model))
    })?;
    readings.retain(|reading| is_wanted(&reading.path));
    if let [first, _, ..] = readings.as_slice() {
        let example = first.path.rsplit('/').next().unwrap_or_default();
        return Err(Error::Input(format!(
            "{} holds {} models; name one with `model`, such as {example}",
            source.name(),
            readings.len()
        )));
    }
    let (models, mut rejected) = split(readings);
    if let Some(wanted) = wanted.filter(|_| models.is_empty() && rejected.is_empty()) {
        rejected.push(Rejected::new(
            wanted.to_owned(),
            format_args!("{} has no such model", source.name()),
        ));
    }
    models
        .into_iter()
        .find_map(|model| model.1)
        .unwrap_or(Err(Error::NothingLeft {
            what: "model",
            rejected,
        }))
}

/// Quality runs from 0 to 100, as pLDDT does. Atoms that were not scored get 0.
pub fn annotate(
    source: &Source,
    wanted: Option<&str>,
    ranker: &Ranker,
    format: Option<StructureFormat>,
    limits: &Limits,
    progress: &Progress,
) -> Result<StructureFile> {
    if ranker.scoring().network.is_none() {
        return Err(Error::Usage(format!(
            "the ranker {} predicts no quality; `default` does",
            ranker.name()
        )));
    }
    with_one_model(source, wanted, limits, progress, |model| {
        annotated(&model, ranker, format)
    })
}

pub(crate) fn annotated(
    model: &Model,
    ranker: &Ranker,
    format: Option<StructureFormat>,
) -> Result<StructureFile> {
    let scored = ranker
        .assess(&model.backbone)
        .map_err(|error| Error::Input(format!("{}: {error}", model.path)))?;
    let quality =
        |owner: Option<usize>| owner.map_or(0.0, |i| 100.0 * scored.residues[i].quality as f32);
    let atoms: Vec<_> = model
        .atoms
        .iter()
        .zip(model.owners())
        .map(|(&atom, owner)| (atom, quality(owner)))
        .collect();
    StructureFile::new(&atoms, model, format)
}
