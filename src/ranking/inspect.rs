//! One model of a ranking, with all that a viewer needs to draw it.

use std::collections::HashMap;

use super::annotate::annotated;
use super::names;
use super::options::{RankInput, RankOptions};
use super::ranker::Ranker;
use super::report::ResidueScore;
use super::scorer::{Given, Scorer};
use crate::input::file_name;
use crate::sequence::Sequence;
use crate::structure::{Model, StructureFile, StructureFormat, read_models, split};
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
    let given = Given::read(input, limits, progress)?;
    // A name is the tail of a path, with a number if two paths are alike.
    let unnumbered = name.rsplit_once(" (").map_or(name, |split| split.0);
    let keep = |model: Model| {
        let path = names::parts(&model.name).join("/");
        let may_be_it = [name, unnumbered]
            .iter()
            .any(|tail| path.ends_with(tail) && file_name(&path) == file_name(tail));
        (
            Sequence::of(&model.backbone),
            may_be_it.then(|| Box::new(model)),
        )
    };
    let (models, rejected) = split(read_models(&input.decoys, limits, progress, keep)?);
    let paths = models
        .iter()
        .map(|model| &model.0)
        .chain(rejected.iter().map(|reject| &reject.name));
    let names = names::shorten(&paths.map(String::as_str).collect::<Vec<_>>());
    let (sequences, candidates): (Vec<_>, Vec<_>) = models.into_iter().map(|model| model.1).unzip();
    let Some((Some(model), _)) = candidates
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
    let scorer = Scorer::new(given, &sequences, ranker, &options)?;
    let scored = scorer.decoy(name, model.backbone.clone());
    let (decoy, _) = scored.map_err(|unfit| Error::Input(format!("{name}: {unfit}")))?;
    let residues = decoy.residues.unwrap_or_default();
    let qualities: HashMap<u32, f32> = (residues.iter())
        .filter_map(|residue| Some((residue.atom, residue.quality?)))
        .collect();
    let quality = |i: usize| qualities.get(&model.backbone.residues[i].atom);
    Ok(Some(Inspection {
        name: name.to_owned(),
        file: annotated(&model, |i| quality(i).copied().unwrap_or(0.0), format)?,
        residues,
    }))
}
