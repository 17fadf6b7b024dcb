//! Bringing the sites of several files to common names. Predictors do not say which structure
//! they describe, and tables often leave out what is the same for every row.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use super::FileTable;
use crate::pka::list;
use crate::pka::site::SiteId;
use crate::{Error, Result};

/// Gives every row a place: one with no number where its name is free text.
pub fn settle(files: &mut [FileTable], structure: Option<&str>) -> Result<()> {
    files.iter_mut().for_each(read_labels);
    let folders = folders(files);
    for (file, folder) in files.iter_mut().zip(folders) {
        if let Some(structure) = structure.or(folder.as_deref()) {
            fill(file, |id| &mut id.structure, structure);
        }
    }
    let structures = distinct(files, |id| &id.structure);
    let only = structures
        .values()
        .next()
        .filter(|_| structures.len() == 1)
        .cloned();
    let named = |file: &FileTable| {
        let words = file.name().rsplit(|c: char| !c.is_alphanumeric());
        words
            .filter_map(|word| structures.get(&word.to_uppercase()))
            .next()
            .cloned()
    };
    let unplaced = |file: &FileTable| {
        file.ids
            .iter()
            .all(|id| id.structure.is_empty() && !id.number.is_empty())
    };
    let mut guesses: Vec<String> = files
        .iter()
        .filter(|file| unplaced(file))
        .filter_map(named)
        .collect();
    guesses.dedup();
    for file in files
        .iter_mut()
        .filter(|file| !structures.is_empty() && unplaced(file))
    {
        let agreed = guesses.first().filter(|_| guesses.len() == 1).cloned();
        let Some(structure) = only.clone().or_else(|| named(file)).or(agreed) else {
            return Err(Error::Input(format!(
                "{} does not say which structure it describes, and the other files have {}. Name it with `structure`.",
                file.name(),
                list::some(structures.values()),
            )));
        };
        fill(file, |id| &mut id.structure, &structure);
    }
    let chains = distinct(files, |id| &id.chain);
    if let (1, Some(chain)) = (chains.len(), chains.values().next()) {
        files
            .iter_mut()
            .for_each(|file| fill(file, |id| &mut id.chain, chain));
    }
    Ok(())
}

/// What a site's name says of its place comes before what other columns say.
fn read_labels(file: &mut FileTable) {
    let table = &file.table;
    file.ids.resize(table.sites.len(), SiteId::default());
    for (row, id) in file
        .ids
        .iter_mut()
        .enumerate()
        .filter(|(_, id)| id.number.is_empty())
    {
        if let Some(named) = SiteId::parse(&table.sites[row], &table.residues[row]) {
            let either = |named: String, given: &String| {
                if named.is_empty() {
                    given.clone()
                } else {
                    named
                }
            };
            *id = SiteId {
                structure: either(named.structure, &id.structure),
                chain: either(named.chain, &id.chain),
                ..named
            };
        }
    }
}

/// Sets one part of each place that lacks it, and renames those sites to match.
fn fill(file: &mut FileTable, field: fn(&mut SiteId) -> &mut String, value: &str) {
    for (id, site) in file.ids.iter_mut().zip(&mut file.table.sites) {
        if !id.number.is_empty() && field(id).is_empty() {
            *field(id) = value.to_owned();
            *site = id.label();
        }
    }
    if file.from_predictor {
        file.table.files[0].structure = file
            .ids
            .first()
            .map(|id| id.structure.clone())
            .filter(|name| !name.is_empty());
    }
}

/// The values of one part of the places, by their capitals.
fn distinct(files: &[FileTable], field: fn(&SiteId) -> &String) -> BTreeMap<String, String> {
    let values = files
        .iter()
        .flat_map(|file| &file.ids)
        .map(field)
        .filter(|value| !value.is_empty());
    values
        .map(|value| (value.to_uppercase(), value.clone()))
        .collect()
}

/// For predictors' files in several folders, the name of each one's folder: the last part of
/// its path that is not the same for all.
fn folders(files: &[FileTable]) -> Vec<Option<String>> {
    let path = |file: &FileTable| -> Vec<String> {
        let name = file.name().replace('\\', "/");
        let folders = Path::new(&name)
            .parent()
            .into_iter()
            .flat_map(Path::components);
        folders
            .rev()
            .filter(|folder| matches!(folder, Component::Normal(_)))
            .map(|folder| folder.as_os_str().to_string_lossy().into_owned())
            .collect()
    };
    let paths: Vec<Option<Vec<String>>> = files
        .iter()
        .map(|file| file.from_predictor.then(|| path(file)))
        .collect();
    let all = || paths.iter().flatten();
    let deepest = all().map(Vec::len).max().unwrap_or(0);
    let first = all().next();
    let depth = (0..deepest).find(|&depth| {
        all().any(|path| Some(path.get(depth)) != first.map(|first| first.get(depth)))
    });
    paths
        .iter()
        .map(|path| path.as_ref()?.get(depth?).cloned())
        .collect()
}
