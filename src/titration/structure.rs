//! A structure file's pKa values: the mean over its models.

use std::collections::HashMap;

use memchr::memmem;
use statrs::statistics::Statistics;

use super::environment::Environment;
use super::group::Group;
use super::terms::Weights;
use crate::error::Rejected;
use crate::input::{Source, extension, file_name, without_compression};
use crate::note::{Note, NoteKind};
use crate::structure::{Model, ReadError, read_models};
use crate::{Limits, Progress, Result};

#[derive(Clone, Debug)]
pub struct TitratedSite {
    pub chain: String,
    /// With its insertion code.
    pub number: String,
    pub group: Group,
    /// Or why the site does not titrate.
    pub pka: Result<f64, &'static str>,
    /// The standard deviation of the pKa over the models.
    pub spread: f64,
    /// From 0, in open water, to 1.
    pub burial: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Titrated {
    /// Empty if no model could be used.
    pub sites: Vec<TitratedSite>,
    pub notes: Vec<Note>,
    pub rejected: Vec<Rejected>,
}

/// By its name's ending, or else by its atoms.
pub fn is_structure(path: &str, bytes: &[u8]) -> bool {
    let is_ending = |found: String| {
        let found = found.trim_end_matches(|c: char| c.is_ascii_digit());
        ["pdb", "ent", "cif", "mmcif", "bcif", "pqr"].contains(&found)
    };
    let has = |start: &str| {
        bytes.starts_with(&start.as_bytes()[1..]) || memmem::find(bytes, start.as_bytes()).is_some()
    };
    extension(path).is_some_and(is_ending)
        || ["\nATOM   ", "\nHETATM ", "\n_atom_site."]
            .into_iter()
            .any(has)
}

/// A file's name without its folder and ending: `4lzt` for `pdb/4lzt.pdb.gz`.
pub fn structure_name(path: &str) -> &str {
    let name = without_compression(file_name(path));
    name.rsplit_once('.').map_or(name, |split| split.0)
}

pub fn titrate(source: Source, limits: &Limits, progress: &Progress) -> Result<Titrated> {
    let (mut models, mut rejected) = (Vec::new(), Vec::new());
    for reading in read_models(&[source], limits, progress, |model| one_model(&model))? {
        match reading
            .model
            .map_err(|error: ReadError| error.rejects(reading.path))
        {
            Ok(Ok(model)) => models.push(model),
            Ok(Err(reason)) | Err(reason) => rejected.push(reason),
        }
    }
    let mut titrated = match models.len() {
        0 | 1 => models.pop().unwrap_or_default(),
        _ => average(models),
    };
    titrated.rejected = rejected;
    Ok(titrated)
}

fn one_model(model: &Model) -> Result<Titrated, Rejected> {
    let environment = Environment::new(model)?;
    let pkas = environment.pkas(Weights::built_in());
    let mut notes = model.notes_on_writing(|_| true);
    let touching = environment
        .sites
        .iter()
        .filter(|site| site.touches_ligand && site.inert.is_none());
    let touching =
        touching.map(|site| model.backbone.label(&model.backbone.residues[site.residue]));
    // Every one is named, since each needs a look.
    let touching = Vec::from_iter(touching).join(", ");
    if !touching.is_empty() {
        let text = format!(
            "next to a ligand or a metal, and so less sure (a ligand's own charge is not known): {touching}"
        );
        notes.push(Note::new(NoteKind::Ligand, text));
    }
    notes.extend(Note::about(
        NoteKind::BuiltSideChain,
        "incomplete side chains built",
        environment.built,
    ));
    let sites = environment
        .sites
        .iter()
        .zip(environment.names)
        .zip(pkas)
        .zip(environment.burials);
    let sites = sites.map(|(((site, (chain, number)), pka), burial)| TitratedSite {
        chain,
        number,
        group: site.group,
        pka: site.inert.map_or(Ok(pka), |inert| Err(inert.reason())),
        spread: 0.0,
        burial: f64::from(burial),
    });
    Ok(Titrated {
        sites: sites.collect(),
        notes,
        rejected: Vec::new(),
    })
}

/// A site titrates if it does in most of the models that have it.
fn average(mut models: Vec<Titrated>) -> Titrated {
    let mut notes = std::mem::take(&mut models[0].notes);
    notes.push(Note::new(
        NoteKind::ModelsAveraged,
        format!("the pKa values are means over {} models", models.len()),
    ));
    let (mut indices, mut copies) = (HashMap::new(), Vec::<Vec<&TitratedSite>>::new());
    for model in &models {
        // Chains without names may repeat one another's numbers.
        let mut seen = HashMap::new();
        for site in &model.sites {
            let key = (&site.chain, &site.number, site.group);
            let times = seen.entry(key).and_modify(|times| *times += 1).or_insert(0);
            let index = *indices.entry((key, *times)).or_insert(copies.len());
            copies.resize_with(copies.len().max(index + 1), Vec::new);
            copies[index].push(site);
        }
    }
    let mean = |copies: &Vec<&TitratedSite>| {
        let pkas: Vec<f64> = copies.iter().filter_map(|site| site.pka.ok()).collect();
        let reason = copies.iter().find_map(|site| site.pka.err());
        TitratedSite {
            pka: reason
                .filter(|_| 2 * pkas.len() <= copies.len())
                .map_or_else(|| Ok(pkas.iter().mean()), Err),
            spread: if pkas.len() > 1 {
                pkas.iter().std_dev()
            } else {
                0.0
            },
            burial: copies.iter().map(|site| site.burial).mean(),
            ..copies[0].clone()
        }
    };
    Titrated {
        sites: copies.iter().map(mean).collect(),
        notes,
        rejected: Vec::new(),
    }
}
