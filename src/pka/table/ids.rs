//! Bringing the sites of several files to common names. Tables often leave out what is the same
//! for every row, or plain from the other files.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::FileTable;
use super::structures::structures;
use crate::pka::list;
use crate::pka::site::SiteId;
use crate::{Error, Result};

/// Gives every row an id: an empty one where its name is free text.
pub fn settle(files: &mut [FileTable], structure: Option<&str>) -> Result<()> {
    files.iter_mut().for_each(read_labels);
    let chains: HashSet<String> = (files.iter().flat_map(|file| &file.ids))
        .filter(|id| !id.chain.is_empty())
        .map(|id| id.chain.clone())
        .collect();
    // In `Heavy:21`, a long chain name looks like a structure's.
    for id in files
        .iter_mut()
        .filter(|file| !file.from_predictor)
        .flat_map(|file| &mut file.ids)
    {
        if id.chain.is_empty() && chains.contains(&id.structure) {
            id.chain = std::mem::take(&mut id.structure);
        }
    }
    let names = structures(files, structure)?;
    for (file, name) in files.iter_mut().zip(names) {
        if let Some(name) = name.filter(|_| file.table.modelled.is_empty()) {
            fill(file, |id| &mut id.structure, &name);
            file.table.files[0].structure = file.from_predictor.then_some(name);
        }
    }
    let folded: HashSet<String> = chains.iter().map(|chain| chain.to_uppercase()).collect();
    if let (1, Some(chain)) = (folded.len(), chains.iter().min()) {
        let open = files
            .iter_mut()
            .filter(|file| file.table.modelled.is_empty());
        open.for_each(|file| fill(file, |id| &mut id.chain, chain));
    }
    complete(files)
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

/// Sets one field of each id that lacks it, and renames those sites to match.
fn fill(file: &mut FileTable, field: fn(&mut SiteId) -> &mut String, value: &str) {
    for (id, site) in file.ids.iter_mut().zip(&mut file.table.sites) {
        if id.is_known() && field(id).is_empty() {
            *field(id) = value.to_owned();
            *site = id.label();
        }
    }
}

/// Gives a site that has no chain, or a terminus that has no number, those of the one site of
/// another file that it can be.
fn complete(files: &mut [FileTable]) -> Result<()> {
    let is_partial = |id: &SiteId| id.is_known() && (id.chain.is_empty() || id.number.is_empty());
    let key = |id: &SiteId| {
        let number = if id.group.is_empty() { &id.number } else { "" };
        (
            id.structure.to_uppercase(),
            number.to_uppercase(),
            id.group.clone(),
        )
    };
    let ids = || {
        files
            .iter()
            .flat_map(|file| file.ids.iter().zip(&file.table.residues))
    };
    let mut fuller: HashMap<_, BTreeSet<_>> = ids()
        .filter(|(id, _)| is_partial(id))
        .map(|(id, _)| (key(id), BTreeSet::new()))
        .collect();
    if fuller.is_empty() {
        return Ok(());
    }
    for (id, residue) in ids().filter(|(id, _)| !id.number.is_empty()) {
        if let Some(found) = fuller.get_mut(&key(id)) {
            found.insert((id.chain.clone(), id.number.clone(), residue.clone()));
        }
    }
    for file in files {
        for row in (0..file.ids.len())
            .filter(|&row| is_partial(&file.ids[row]))
            .collect::<Vec<_>>()
        {
            let (id, residue) = (&file.ids[row], &file.table.residues[row]);
            let fits =
                |ours: &str, theirs: &str| ours.is_empty() || ours.eq_ignore_ascii_case(theirs);
            let mut found: Vec<SiteId> = (fuller[&key(id)].iter())
                .filter(|of| {
                    fits(&id.chain, &of.0)
                        && fits(&id.number, &of.1)
                        && (fits(residue, &of.2) || of.2.is_empty())
                })
                .map(|(chain, number, _)| SiteId {
                    chain: chain.clone(),
                    number: number.clone(),
                    ..id.clone()
                })
                .filter(|other| other != id)
                .collect();
            found.dedup();
            if found
                .iter()
                .any(|other| other.chain == id.chain && !id.chain.is_empty())
            {
                found.retain(|other| other.chain == id.chain);
            }
            match &found[..] {
                [only] => (file.table.sites[row], file.ids[row]) = (only.label(), only.clone()),
                [_, _, ..] if !file.from_predictor => {
                    return Err(Error::Input(format!(
                        "{}, row {}: the site {} could be any of {}; give its chain and number",
                        file.name(),
                        file.lines[row],
                        list::brief(&file.table.sites[row]),
                        list::some(found.iter().map(SiteId::label)),
                    )));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// Whether some file has two chains whose names differ only in case, as large assemblies do.
/// Otherwise `a` is taken as a way to type `A`.
pub fn chains_have_case(files: &[FileTable]) -> bool {
    files.iter().any(|file| {
        let chains: HashSet<&str> = match file.ids.is_empty() {
            true => (file.table.sites.iter())
                .filter_map(|site| site.rsplit(':').nth(1))
                .filter(|chain| chain.len() <= 2)
                .collect(),
            false => file.ids.iter().map(|id| id.chain.as_str()).collect(),
        };
        let folded: HashSet<String> = chains.iter().map(|chain| chain.to_uppercase()).collect();
        folded.len() < chains.len()
    })
}
