//! One model of a ranking, with all that a viewer needs to draw it.

use super::annotate::annotated;
use super::job::Truths;
use super::rank::split;
use super::{RankInput, RankOptions, Ranker, ResidueScore, StructureFile, StructureFormat, names};
use crate::sequence::Sequence;
use crate::structure::{Model, read_models};
use crate::{Error, Limits, Progress, Result};

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Inspection {
    pub name: String,
    /// Its B-factor column holds each residue's quality, from 0 to 100, or 0 if the ranker has none.
    #[serde(flatten)]
    pub file: StructureFile,
    pub residues: Vec<ResidueScore>,
}

/// The model that [`rank`](super::rank) calls `name`, if there is one. Only that model is scored,
/// but all are read: names and the target's sequence depend on the others.
pub fn inspect(
    input: &RankInput,
    name: &str,
    ranker: &Ranker,
    options: &RankOptions,
    format: Option<StructureFormat>,
    limits: &Limits,
    progress: &Progress,
) -> Result<Option<Inspection>> {
    let truths = Truths::read(input, limits, progress)?;
    let file_name = name.rsplit('/').next().unwrap_or(name);
    let keep = |model: Model| {
        let own = model
            .path
            .rsplit('/')
            .find(|part| !part.is_empty() && *part != ".")
            .unwrap_or_default();
        let may_be_it = file_name
            .strip_prefix(own)
            .is_some_and(|copy| copy.is_empty() || copy.starts_with(" ("));
        let file = may_be_it.then(|| annotated(&model, ranker, format));
        (
            Sequence::of(&model.backbone),
            file.map(|file| (file, model.backbone)),
        )
    };
    let (models, rejected) = split(read_models(&input.decoys, limits, progress, keep)?);
    let paths = models
        .iter()
        .map(|model| &model.0)
        .chain(rejected.iter().map(|reject| &reject.name));
    let names = names::shorten(&paths.map(String::as_str).collect::<Vec<_>>());
    let (sequences, candidates): (Vec<_>, Vec<_>) = models.into_iter().map(|model| model.1).unzip();
    let Some((Some((file, backbone)), _)) = candidates
        .into_iter()
        .zip(names)
        .find(|found| found.1 == name)
    else {
        return Ok(None);
    };
    let options = RankOptions {
        residues: true,
        pool: false,
        ..options.clone()
    };
    let scored = truths
        .job(&sequences, ranker, &options)?
        .decoy(name, backbone);
    let (decoy, _) = scored.map_err(|unfit| Error::Input(format!("{name}: {unfit}")))?;
    Ok(Some(Inspection {
        name: name.to_owned(),
        file: file?,
        residues: decoy.residues.unwrap_or_default(),
    }))
}
