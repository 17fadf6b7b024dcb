//! A model with its most probable side chains built.

use super::one_model::one_model;
use super::ranker::Ranker;
use crate::input::Source;
use crate::packing::{PackedResidue, Scaffold, arrange};
use crate::structure::{Scores, StructureFile, StructureFormat};
use crate::{Error, Limits, Progress, Result};

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Packing {
    /// Its B-factor column holds each side chain's probability, from 0 to 100.
    #[serde(flatten)]
    pub file: StructureFile,
    pub residues: Vec<PackedResidue>,
}

pub fn pack(
    source: &Source,
    wanted: Option<&str>,
    ranker: &Ranker,
    format: Option<StructureFormat>,
    limits: &Limits,
    progress: &Progress,
) -> Result<Packing> {
    let model = one_model(source, wanted, limits, progress)?;
    let packer = ranker.file().packing;
    let network = ranker.scoring().network.as_ref();
    let force_field = packer.force_field();
    let scaffold = Scaffold::new(&model);
    let backbone = &scaffold.backbone;
    progress.check()?;
    let wells = network.map(|network| network.wells(backbone));
    let advice = wells.as_deref().map(|wells| (wells, packer.network_weight));
    progress.check()?;
    let arrangement = arrange(&force_field, advice, backbone)
        .map_err(|error| Error::Input(format!("{}: {error}", model.name)))?;
    progress.check()?;
    let (atoms, residues) = scaffold.built(&arrangement);
    let scores = Some(Scores::Probability);
    let file = StructureFile::noted(&atoms, &model, format, scores, scaffold.notes())?;
    Ok(Packing { file, residues })
}
