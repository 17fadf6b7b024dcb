//! Experimental structures, with the χ angles of those that have side chains.

use sha2::{Digest, Sha256};

use crate::energy::chi_atoms;
use crate::input::Source;
use crate::structure::geometry::torsion;
use crate::structure::{AminoAcid, Backbone, Model, read_models};
use crate::{Error, Limits, Progress, Result};

/// What a structure with side chains is used for. Its file's name decides, so adding files moves none.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Encoder,
    /// The encoder has seen its backbone, but not its side chains.
    Field,
    /// Nothing is fitted on it.
    Test,
}

pub(super) struct Crystal {
    pub backbone: Backbone,
    /// Each residue's χ angles in radians, as far as its atoms go.
    pub chis: Vec<Vec<f32>>,
    pub role: Use,
}

pub(super) fn load(
    sources: &[Source],
    limits: &Limits,
    progress: &Progress,
) -> Result<Vec<Crystal>> {
    let names = AminoAcid::ALL.map(chi_atoms);
    let readings = read_models(sources, limits, progress, |model| {
        let chis = measure(&model, &names);
        let has_side_chains = chis.iter().any(|chis| !chis.is_empty());
        let role = match Sha256::digest(model.name.rsplit('/').next().unwrap_or_default())[0] % 5 {
            0 if has_side_chains => Use::Test,
            1 if has_side_chains => Use::Field,
            _ => Use::Encoder,
        };
        Crystal {
            backbone: model.backbone,
            chis,
            role,
        }
    })?;
    let crystals: Vec<Crystal> = readings
        .into_iter()
        .filter_map(|reading| reading.model.ok())
        .collect();
    match [Use::Encoder, Use::Field]
        .iter()
        .all(|&role| crystals.iter().any(|crystal| crystal.role == role))
    {
        true => Ok(crystals),
        false => Err(Error::Input(
            "too few experimental structures; expected dozens at least, some with side chains"
                .into(),
        )),
    }
}

fn measure(model: &Model, names: &[Vec<[&str; 4]>; 20]) -> Vec<Vec<f32>> {
    let mut atoms = vec![Vec::new(); model.backbone.len()];
    for (atom, owner) in model.atoms.iter().zip(model.owners()) {
        if let Some(i) = owner {
            atoms[i].push((
                atom.name.as_str(),
                (atom.position - model.backbone.origin).as_vec3(),
            ));
        }
    }
    let chis = |(residue, atoms): (&crate::structure::Residue, &Vec<(&str, glam::Vec3)>)| {
        let find = |name: &str| atoms.iter().find(|atom| atom.0 == name).map(|atom| atom.1);
        let chi = |[a, b, c, d]: &[&str; 4]| Some(torsion(find(a)?, find(b)?, find(c)?, find(d)?));
        names[residue.amino_acid as usize]
            .iter()
            .map_while(chi)
            .collect()
    };
    model
        .backbone
        .residues
        .iter()
        .zip(&atoms)
        .map(chis)
        .collect()
}
