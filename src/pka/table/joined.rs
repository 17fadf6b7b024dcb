//! `table`: the joined sites, and how each file was read.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{FileReport, Table, TableOptions};
use crate::error::Rejected;
use crate::note::{self, NoteKind};
use crate::pka::Input;
use crate::pka::csv::Csv;
use crate::{Limits, Progress, Result};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Joined {
    pub sites: Vec<JoinedSite>,
    pub methods: Vec<Arc<str>>,
    pub features: Vec<Arc<str>>,
    pub files: Vec<FileReport>,
    /// The structures that could not be used.
    pub rejected: Vec<Rejected>,
    /// What was repaired or left out.
    pub notes: Vec<String>,
    /// The kind of each note.
    pub note_kinds: Vec<NoteKind>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct JoinedSite {
    pub site: String,
    pub residue: Option<Arc<str>>,
    pub experimental: Option<f64>,
    /// Every method's pKa, or null.
    #[serde(serialize_with = "as_map")]
    #[cfg_attr(feature = "server", schema(value_type = BTreeMap<String, Option<f64>>))]
    pub predictions: Vec<(Arc<str>, Option<f64>)>,
    /// The columns named as features, as text.
    #[serde(serialize_with = "as_map", skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "server", schema(value_type = BTreeMap<String, String>, required = false))]
    pub features: Vec<(Arc<str>, String)>,
    /// What stood in place of a pKa, such as `<3.0`, by method or `experimental`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "server", schema(required = false))]
    pub markers: BTreeMap<String, String>,
}

fn as_map<S: Serializer>(pairs: &[(Arc<str>, impl Serialize)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

/// Joins predictors' output files and tables by site.
pub fn table(
    inputs: &[Input],
    options: &TableOptions,
    limits: &Limits,
    progress: &Progress,
) -> Result<Joined> {
    let mut table = Table::read(inputs, options, None, limits, progress)?;
    table.require()?;
    table.merge_repeats();
    let methods: Vec<Arc<str>> = table
        .methods
        .iter()
        .map(|column| column.name.as_str().into())
        .collect();
    let features: Vec<Arc<str>> = table
        .extras
        .iter()
        .map(|extra| extra.name.as_str().into())
        .collect();
    let names = std::mem::take(&mut table.sites);
    let site = |(row, site)| JoinedSite {
        site,
        residue: table.residue(row),
        experimental: table.measured.as_ref().and_then(|column| column.get(row)),
        predictions: methods
            .iter()
            .cloned()
            .zip(table.methods.iter().map(|column| column.get(row)))
            .collect(),
        features: features
            .iter()
            .cloned()
            .zip(table.extras.iter().map(|extra| extra.cells[row].clone()))
            .collect(),
        markers: (table.measured.iter().chain(&table.methods))
            .filter_map(|column| {
                column
                    .markers
                    .get(&row)
                    .map(|text| (column.name.clone(), text.clone()))
            })
            .collect(),
    };
    let sites = names.into_iter().enumerate().map(site).collect();
    let (notes, note_kinds) = note::unzip(table.notes);
    Ok(Joined {
        sites,
        methods,
        features,
        files: table.files,
        rejected: table.rejected,
        notes,
        note_kinds,
    })
}

impl Joined {
    /// The plain form: `site,residue,experimental,<method>,...`, with an empty cell for a gap.
    pub fn to_csv(&self) -> Vec<u8> {
        let names = self
            .methods
            .iter()
            .chain(&self.features)
            .map(|name| &**name);
        let mut csv = Csv::new(["site", "residue", "experimental"].into_iter().chain(names));
        for site in &self.sites {
            csv.text(&site.site);
            csv.text(site.residue.as_deref().unwrap_or(""));
            csv.number(site.experimental);
            site.predictions
                .iter()
                .for_each(|(_, pka)| csv.number(*pka));
            for (_, cell) in &site.features {
                match crate::pka::value::number(cell) {
                    Some(number) => csv.number(number),
                    None => csv.text(cell),
                }
            }
            csv.end_row();
        }
        csv.finish()
    }
}
