//! A model with its most probable side chains built.

use super::annotate::with_one_model;
use super::{Ranker, StructureFile, StructureFormat};
use crate::energy::{ForceField, chi_atoms};
use crate::input::Source;
use crate::packing::{Arrangement, arrange};
use crate::structure::write::Annotated;
use crate::structure::{AminoAcid, Atom, Model};
use crate::{Error, Limits, Progress, Result};

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Packing {
    /// Its B-factor column holds each side chain's probability, from 0 to 100.
    #[serde(flatten)]
    pub file: StructureFile,
    pub residues: Vec<PackedResidue>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct PackedResidue {
    pub chain: String,
    pub number: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insertion_code: Option<String>,
    pub name: String,
    /// In degrees.
    pub chi: Vec<f32>,
    /// The posterior probability that every χ is within 40° of these.
    pub probability: f32,
}

pub fn pack(
    source: &Source,
    wanted: Option<&str>,
    ranker: &Ranker,
    format: Option<StructureFormat>,
    limits: &Limits,
    progress: &Progress,
) -> Result<Packing> {
    let packer = ranker.file().packing;
    let network = ranker.scoring().network.as_ref();
    let force_field = ForceField::new(packer.field, crate::simd::level());
    with_one_model(source, wanted, limits, progress, |model| {
        let backbone = &model.backbone;
        let wells = network.map(|network| network.wells(backbone));
        let advice = wells.as_deref().map(|wells| (wells, packer.network_weight));
        let arrangement = arrange(&force_field, advice, backbone)
            .map_err(|error| Error::Input(format!("{}: {error}", model.path)))?;
        let counts = AminoAcid::ALL.map(|amino_acid| chi_atoms(amino_acid).len());
        let describe = |(i, &(state, probability)): (usize, &(usize, f32))| {
            let (residue, rotamer) = (
                &backbone.residues[i],
                &arrangement.field.side_chains[i].rotamers[state],
            );
            PackedResidue {
                chain: backbone.chains[residue.chain as usize].clone(),
                number: residue.number,
                insertion_code: residue.insertion_code(),
                name: residue.amino_acid.name().to_owned(),
                chi: rotamer.chi[..counts[residue.amino_acid as usize]]
                    .iter()
                    .map(|chi| (chi.to_degrees() + 180.0).rem_euclid(360.0) - 180.0)
                    .collect(),
                probability,
            }
        };
        let residues = arrangement
            .choices
            .iter()
            .enumerate()
            .map(describe)
            .collect();
        let file = StructureFile::new(&atoms(&model, &arrangement), &model, format)?;
        Ok(Packing {
            file,
            residues,
            notes: backbone.notes.clone(),
        })
    })
}

/// The protein's heavy atoms, under the input's chain names, residue names and numbers.
fn atoms<'a>(model: &Model<'a>, arrangement: &Arrangement) -> Vec<Annotated<'a>> {
    let mut atoms = Vec::with_capacity(9 * model.backbone.len());
    for (i, residue) in model.backbone.residues.iter().enumerate() {
        let (given, (state, probability)) =
            (model.atoms[residue.atom as usize], arrangement.choices[i]);
        // A modified residue is built as its parent, so it must be named so.
        let is_plain = AminoAcid::recognise(given.residue).is_some_and(|(_, modified)| !modified);
        let residue_name = if is_plain {
            given.residue
        } else {
            residue.amino_acid.name()
        };
        let main_chain = [
            ("N", residue.n),
            ("CA", residue.ca),
            ("C", residue.c),
            ("O", residue.o),
        ];
        for (name, point) in main_chain
            .into_iter()
            .chain(arrangement.field.side_chains[i].heavy_atoms(state))
        {
            let position = model.backbone.origin + point.as_dvec3();
            let atom = Atom {
                name,
                residue: residue_name,
                element: &name[..1],
                position,
                occupancy: 1.0,
                location: 0,
                hetero: false,
                ..given
            };
            atoms.push((atom, 100.0 * probability));
        }
    }
    atoms
}
