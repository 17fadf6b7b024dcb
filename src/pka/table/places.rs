//! Bringing the sites of several files to common names. Predictors do not say which structure
//! they describe, and tables often leave out what is the same for every row.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use super::Part;
use crate::pka::list;
use crate::pka::site::Place;
use crate::{Error, Result};

/// Gives every row a place: one with no number where its name is free text.
pub fn settle(parts: &mut [Part], structure: Option<&str>) -> Result<()> {
    parts.iter_mut().for_each(read_labels);
    let folders = folders(parts);
    for (part, folder) in parts.iter_mut().zip(folders) {
        if let Some(structure) = structure.or(folder.as_deref()) {
            fill(part, |place| &mut place.structure, structure);
        }
    }
    let structures = distinct(parts, |place| &place.structure);
    let only = structures
        .values()
        .next()
        .filter(|_| structures.len() == 1)
        .cloned();
    let named = |part: &Part| {
        let words = part.name().rsplit(|c: char| !c.is_alphanumeric());
        words
            .filter_map(|word| structures.get(&word.to_uppercase()))
            .next()
            .cloned()
    };
    let unplaced = |part: &Part| {
        part.places
            .iter()
            .all(|place| place.structure.is_empty() && !place.number.is_empty())
    };
    let mut guesses: Vec<String> = parts
        .iter()
        .filter(|part| unplaced(part))
        .filter_map(named)
        .collect();
    guesses.dedup();
    for part in parts
        .iter_mut()
        .filter(|part| !structures.is_empty() && unplaced(part))
    {
        let agreed = guesses.first().filter(|_| guesses.len() == 1).cloned();
        let Some(structure) = only.clone().or_else(|| named(part)).or(agreed) else {
            return Err(Error::Input(format!(
                "{} does not say which structure it describes, and the other files have {}. Name it with `structure`.",
                part.name(),
                list::some(structures.values()),
            )));
        };
        fill(part, |place| &mut place.structure, &structure);
    }
    let chains = distinct(parts, |place| &place.chain);
    if let (1, Some(chain)) = (chains.len(), chains.values().next()) {
        parts
            .iter_mut()
            .for_each(|part| fill(part, |place| &mut place.chain, chain));
    }
    Ok(())
}

/// What a site's name says of its place comes before what other columns say.
fn read_labels(part: &mut Part) {
    let table = &part.table;
    part.places.resize(table.sites.len(), Place::default());
    for (row, place) in part
        .places
        .iter_mut()
        .enumerate()
        .filter(|(_, place)| place.number.is_empty())
    {
        if let Some(named) = Place::parse(&table.sites[row], &table.residues[row]) {
            let either = |named: String, given: &String| {
                if named.is_empty() {
                    given.clone()
                } else {
                    named
                }
            };
            *place = Place {
                structure: either(named.structure, &place.structure),
                chain: either(named.chain, &place.chain),
                ..named
            };
        }
    }
}

/// Sets one part of each place that lacks it, and renames those sites to match.
fn fill(part: &mut Part, field: fn(&mut Place) -> &mut String, value: &str) {
    for (place, site) in part.places.iter_mut().zip(&mut part.table.sites) {
        if !place.number.is_empty() && field(place).is_empty() {
            *field(place) = value.to_owned();
            *site = place.label();
        }
    }
    if part.from_predictor {
        part.table.files[0].structure = part
            .places
            .first()
            .map(|place| place.structure.clone())
            .filter(|name| !name.is_empty());
    }
}

/// The values of one part of the places, by their capitals.
fn distinct(parts: &[Part], field: fn(&Place) -> &String) -> BTreeMap<String, String> {
    let values = parts
        .iter()
        .flat_map(|part| &part.places)
        .map(field)
        .filter(|value| !value.is_empty());
    values
        .map(|value| (value.to_uppercase(), value.clone()))
        .collect()
}

/// For predictors' files in several folders, the name of each one's folder: the last part of
/// its path that is not the same for all.
fn folders(parts: &[Part]) -> Vec<Option<String>> {
    let path = |part: &Part| -> Vec<String> {
        let name = part.name().replace('\\', "/");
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
    let paths: Vec<Option<Vec<String>>> = parts
        .iter()
        .map(|part| part.from_predictor.then(|| path(part)))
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
