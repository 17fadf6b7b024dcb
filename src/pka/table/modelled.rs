//! Structure files as predictors: each gives the method `marginal`, and its name to its sites.

use std::collections::{HashMap, HashSet};

use super::{Extra, FileTable, Modelled};
use crate::input::folder;
use crate::pka::Input;
use crate::pka::name::{self, MARGINAL};
use crate::pka::predictors::{Estimate, Output};
use crate::pka::site::SiteId;
use crate::pka::value::Value;
use crate::titration::{Titrated, structure_name};

/// The feature that a structure offers.
const BURIAL: &str = "burial";

/// Each file's name without its ending, and with as many folders as tell it from the others.
pub fn names(paths: &[&str]) -> Vec<String> {
    let mut names: Vec<String> = paths
        .iter()
        .map(|path| structure_name(path).replace(':', "_"))
        .collect();
    let mut rests: Vec<&str> = paths.iter().map(|path| folder(path)).collect();
    loop {
        let mut counts: HashMap<String, usize> = HashMap::new();
        names
            .iter()
            .for_each(|name| *counts.entry(name.to_uppercase()).or_default() += 1);
        let mut has_grown = false;
        for (name, rest) in names.iter_mut().zip(&mut rests) {
            if counts[&name.to_uppercase()] > 1 && !rest.is_empty() {
                *name = format!("{}/{name}", crate::input::file_name(rest).replace(':', "_"));
                (*rest, has_grown) = (folder(rest), true);
            }
        }
        if !has_grown {
            break;
        }
    }
    // Predictors write each model as both PDB and mmCIF.
    let mut seen = HashSet::new();
    for (name, path) in names.iter_mut().zip(paths) {
        if !seen.insert(name.to_uppercase()) {
            *name = path.replace(':', "_");
        }
    }
    names
}

impl FileTable {
    /// `extras` are the features that are asked for.
    pub fn from_structure(
        input: &Input,
        structure: &str,
        titrated: Titrated,
        extras: &[&str],
    ) -> Self {
        let estimates = titrated.sites.iter().zip(1..).map(|(site, line)| Estimate {
            line,
            id: SiteId::new(structure, &site.chain, &site.number, site.group.name()),
            residue: site.group.name().into(),
            value: site.pka.map_or(Value::Gap, Value::Number),
            text: String::new(),
        });
        let mut file = Self::from_output(
            input,
            Output {
                program: MARGINAL,
                estimates: estimates.collect(),
            },
        );
        let table = &mut file.table;
        for (row, site) in titrated.sites.iter().enumerate() {
            table
                .inert
                .extend(site.pka.err().map(|reason| (row, reason)));
            table.modelled.insert(
                row,
                Modelled {
                    burial: site.burial,
                    spread: site.spread,
                },
            );
        }
        if extras.iter().any(|extra| name::key(extra) == BURIAL) {
            let cells = titrated
                .sites
                .iter()
                .map(|site| format!("{:.3}", site.burial));
            table.extras.push(Extra {
                name: BURIAL.into(),
                cells: cells.collect(),
            });
        }
        table.notes.extend(titrated.notes);
        let report = &mut table.files[0];
        (report.format, report.structure) = ("structure", Some(structure.to_owned()));
        report.columns.push(BURIAL.into());
        file
    }
}
