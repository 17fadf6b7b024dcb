//! One model of a ranking, with all that a viewer needs to draw it.

use std::collections::HashMap;

use super::annotate::annotated;
use super::batch::members;
use super::names;
use super::options::{RankInput, RankOptions};
use super::ranker::Ranker;
use super::report::ResidueScore;
use super::scorer::{Given, Scorer};
use crate::input::file_name;
use crate::sequence::Sequence;
use crate::structure::{
    Backbone, Kept, Model, StructureFile, StructureFormat, read_predictions, split,
};
use crate::{Error, Limits, Progress, Result};

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Inspection {
    pub name: String,
    /// Its B-factor column holds each residue's quality, from 0 to 100, or the input's if the
    /// ranker has none.
    #[serde(flatten)]
    pub file: StructureFile,
    pub residues: Vec<ResidueScore>,
    /// If a file beside the model has it: the predicted aligned error between `residues`, in
    /// ångströms. A row is for the model superposed on that residue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pae: Option<Vec<Vec<f32>>>,
}

/// Every model's sequence, and the model itself if its name might be the one.
struct Candidate(Sequence, Option<Box<Model>>);

impl Kept for Candidate {
    const KEEPS_PAE: bool = true;

    fn backbone(&mut self) -> Option<&mut Backbone> {
        self.1.as_mut().map(|model| &mut model.backbone)
    }
}

/// The model that [`rank`](super::rank) calls `name`, if there is one. Only that model is scored,
/// but all are read: names and the target's sequence depend on the others. With `each`, the name
/// is `target/model`.
pub fn inspect(
    input: &RankInput,
    name: &str,
    ranker: &Ranker,
    options: &RankOptions,
    format: Option<StructureFormat>,
    limits: &Limits,
    progress: &Progress,
) -> Result<Option<Inspection>> {
    if options.each {
        let options = RankOptions {
            each: false,
            ..options.clone()
        };
        for member in members(&input.decoys, limits, progress)? {
            if let Some(name) = name.strip_prefix(&format!("{}/", member.name)) {
                let input = member.input(!options.mixed, limits, progress)?;
                return inspect(&input, name, ranker, &options, format, limits, progress);
            }
        }
        return Ok(None);
    }
    let given = Given::read(input, limits, progress)?;
    // A name is the tail of a path, with a number if two paths are alike.
    let unnumbered = name.rsplit_once(" (").map_or(name, |split| split.0);
    let keep = |model: Model| {
        let path = names::parts(&model.name).join("/");
        let may_be_it = [name, unnumbered]
            .iter()
            .any(|tail| path.ends_with(tail) && file_name(&path) == file_name(tail));
        Candidate(
            Sequence::of(&model.backbone),
            may_be_it.then(|| Box::new(model)),
        )
    };
    let (models, rejected) = split(read_predictions(&input.decoys, limits, progress, keep)?);
    let paths = models
        .iter()
        .map(|model| &model.0)
        .chain(rejected.iter().map(|reject| &reject.name));
    let names = names::shorten(&paths.map(String::as_str).collect::<Vec<_>>());
    let (sequences, candidates): (Vec<_>, Vec<_>) =
        models.into_iter().map(|(_, kept)| (kept.0, kept.1)).unzip();
    let Some((Some(mut model), _)) = candidates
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
    let scorer = Scorer::new(given, &sequences, ranker, &options, progress)?;
    let pae = (model.backbone.confidence.as_mut()).and_then(|own| own.pae.take());
    let scored = scorer.decoy(name, model.backbone.clone());
    let (decoy, _) = scored.map_err(|unfit| Error::Input(format!("{name}: {unfit}")))?;
    let mut residues = decoy.residues.unwrap_or_default();
    let read = model.backbone.residues.iter().enumerate();
    let indices: HashMap<u32, usize> = read.map(|(i, residue)| (residue.atom, i)).collect();
    let indices: Vec<usize> = residues.iter().map(|r| indices[&r.atom]).collect();
    let mut qualities = vec![0.0; model.backbone.len()];
    for (residue, &i) in residues.iter().zip(&indices) {
        qualities[i] = residue.quality.unwrap_or(0.0);
    }
    let has_quality = decoy.quality.is_some();
    let file = annotated(&model, has_quality.then_some(&qualities), format)?;
    // A viewer finds residues by the names in the file.
    for residue in &mut residues {
        if let Some(name) = file.chains.get(&residue.atom) {
            residue.chain.clone_from(name);
        }
    }
    let row = |pae: &[f32]| indices.iter().map(|&j| pae[j]).collect();
    Ok(Some(Inspection {
        name: name.to_owned(),
        file: file.file,
        residues,
        pae: pae.map(|pae| indices.iter().map(|&i| row(&pae[i])).collect()),
    }))
}
