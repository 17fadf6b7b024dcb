//! Sites with their measurements and predictions, gathered from any number of files.

mod columns;
mod content;
mod join;
mod joined;
mod part;
mod places;
mod repeats;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use joined::{FileReport, Ignored, Joined, JoinedSite, table};
use part::Part;

use super::name::{self, NULL_MODEL};
use super::{Input, list, site};
use crate::{Error, Limits, Progress, Result};

/// How to read the files of `table`, `fit` and `evaluate`.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "server", derive(utoipa::IntoParams))]
#[cfg_attr(feature = "cli", command(about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
#[cfg_attr(feature = "server", into_params(parameter_in = Query))]
pub struct TableOptions {
    /// The column of measured pKa values [default: found by its name]
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub measured: Option<String>,
    /// The methods to use, separated by commas [default: every column of pKa values]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "NAMES", value_delimiter = ',')
    )]
    #[serde(deserialize_with = "list::commas")]
    #[cfg_attr(feature = "server", param(value_type = Option<String>))]
    pub methods: Vec<String>,
    /// Columns on which the weights may depend, such as burial, separated by commas
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "COLUMNS", value_delimiter = ',')
    )]
    #[serde(deserialize_with = "list::commas")]
    #[cfg_attr(feature = "server", param(value_type = Option<String>))]
    pub features: Vec<String>,
    /// The structure that predictors' files describe [default: their folders, if several]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub structure: Option<String>,
    /// Add the method null_model: each residue type's pKa when free in water
    #[cfg_attr(feature = "cli", arg(long))]
    #[serde(alias = "null_model")]
    pub null_model: bool,
}

/// One pKa for each site.
#[derive(Clone, Default)]
pub struct Column {
    pub name: String,
    /// NaN where there is none.
    pub values: Vec<f64>,
    /// The text of each bound or marker, by row.
    pub markers: BTreeMap<usize, String>,
}

impl Column {
    pub fn get(&self, row: usize) -> Option<f64> {
        Some(self.values[row]).filter(|value| !value.is_nan())
    }
}

/// A feature or a grouping, as text.
pub struct Extra {
    pub name: String,
    pub cells: Vec<String>,
}

#[derive(Default)]
pub struct Table {
    pub sites: Vec<String>,
    /// Empty where the type is not given.
    pub residues: Vec<Arc<str>>,
    pub measured: Option<Column>,
    pub methods: Vec<Column>,
    pub extras: Vec<Extra>,
    pub files: Vec<FileReport>,
    pub notes: Vec<String>,
}

impl Table {
    /// Keeps the `features` and the `group` column as [`Extra`]s. Whether each method and
    /// feature was found is for [`require`](Self::require) to say.
    pub fn read(
        inputs: &[Input],
        options: &TableOptions,
        group: Option<&str>,
        limits: &Limits,
        progress: &Progress,
    ) -> Result<Self> {
        if inputs.is_empty() {
            return Err(Error::Usage("no file was given".into()));
        }
        limits.check_entries(inputs.len() as u64, "the number of files")?;
        limits.check_unpacked_bytes(
            inputs.iter().map(|input| input.bytes.len() as u64).sum(),
            "the size of all the files",
        )?;
        progress.start("reading", inputs.len());
        let extras: Vec<&str> = list::items(&options.features).chain(group).collect();
        let mut parts = Vec::new();
        let mut rows = 0;
        for input in inputs {
            let part = Part::read(input, options, &extras, limits)?;
            rows += part.table.sites.len() as u64;
            limits.check_rows(rows, "the number of rows in all the files")?;
            parts.push(part);
            progress.step()?;
        }
        let mut table = match &parts[..] {
            [only] if only.is_wide() => parts.swap_remove(0).table,
            _ => join::join(parts, options.structure.as_deref(), limits, progress)?,
        };
        table.choose_methods(options);
        table.note_markers();
        Ok(table)
    }

    fn choose_methods(&mut self, options: &TableOptions) {
        let wanted: Vec<String> = list::items(&options.methods).map(name::key).collect();
        let named = wanted.iter().any(|key| key == NULL_MODEL);
        if options.null_model || named && self.method(NULL_MODEL).is_none() {
            self.add_null_model();
        }
        if !wanted.is_empty() {
            let place = |column: &Column| {
                wanted
                    .iter()
                    .position(|key| *key == name::key(&column.name))
            };
            self.methods.retain(|column| {
                place(column).is_some() || options.null_model && column.name == NULL_MODEL
            });
            self.methods.sort_by_cached_key(place);
        }
    }

    fn add_null_model(&mut self) {
        let mut column = Column {
            name: NULL_MODEL.into(),
            values: self.null_model(),
            ..Column::default()
        };
        match self
            .methods
            .iter_mut()
            .find(|given| given.name == NULL_MODEL)
        {
            Some(given) => {
                let gaps = given
                    .values
                    .iter_mut()
                    .zip(column.values.drain(..))
                    .filter(|(value, _)| value.is_nan());
                gaps.for_each(|(gap, value)| *gap = value);
            }
            None if column.values.iter().all(|value| value.is_nan()) => {
                self.notes.push(
                    "the null model was not added: no site has a residue type that it knows".into(),
                );
            }
            None => self.methods.insert(0, column),
        }
    }

    pub fn null_model(&self) -> Vec<f64> {
        self.residues
            .iter()
            .map(|residue| site::null_model(residue).unwrap_or(f64::NAN))
            .collect()
    }

    fn note_markers(&mut self) {
        for column in self.measured.iter().chain(&self.methods) {
            if let Some((&row, text)) = column.markers.first_key_value() {
                self.notes.push(format!(
                    "{}: a bound or marker was left as a gap at {}, such as \"{}\" at {}",
                    column.name,
                    list::count(column.markers.len(), "site"),
                    list::brief(text),
                    list::brief(&self.sites[row]),
                ));
            }
        }
    }

    pub fn method(&self, wanted: &str) -> Option<&Column> {
        let key = name::key(wanted);
        self.methods
            .iter()
            .find(|column| name::key(&column.name) == key)
    }

    pub fn extra(&self, wanted: &str) -> Option<&Extra> {
        self.extras
            .iter()
            .find(|extra| name::key(&extra.name) == name::key(wanted))
    }

    pub fn residue(&self, row: usize) -> Option<Arc<str>> {
        Some(&self.residues[row])
            .filter(|residue| !residue.is_empty())
            .cloned()
    }

    /// The files' names, for a message.
    pub fn name(&self) -> String {
        list::some(self.files.iter().map(|file| &file.name))
    }

    /// Every column that the files have, for a message.
    pub fn found(&self) -> String {
        let mut seen = std::collections::HashSet::new();
        list::some(
            self.files
                .iter()
                .flat_map(|file| &file.columns)
                .filter(|&name| !name.is_empty() && seen.insert(name)),
        )
    }

    /// Fails unless every column that `options` names was found.
    pub fn require(&self, options: &TableOptions) -> Result<()> {
        let absent = [
            (
                "measured column",
                list::some(options.measured.iter().filter(|_| self.measured.is_none())),
            ),
            (
                "method",
                list::some(
                    list::items(&options.methods).filter(|name| self.method(name).is_none()),
                ),
            ),
            (
                "feature",
                list::some(
                    list::items(&options.features).filter(|name| self.extra(name).is_none()),
                ),
            ),
        ];
        match absent.iter().find(|(_, names)| !names.is_empty()) {
            Some((what, names)) => Err(Error::Input(format!(
                "{} has no {what} named {names}; found {}",
                self.name(),
                self.found()
            ))),
            None => Ok(()),
        }
    }

    /// Drops the rows that `keep` does not mark.
    pub fn retain(&mut self, keep: &[bool]) {
        fn filter<T>(items: &mut Vec<T>, keep: &[bool]) {
            let mut keep = keep.iter();
            items.retain(|_| keep.next() == Some(&true));
        }
        filter(&mut self.sites, keep);
        filter(&mut self.residues, keep);
        self.extras
            .iter_mut()
            .for_each(|extra| filter(&mut extra.cells, keep));
        let kept: Vec<usize> = (0..keep.len()).filter(|&row| keep[row]).collect();
        for column in self.measured.iter_mut().chain(&mut self.methods) {
            filter(&mut column.values, keep);
            let markers = std::mem::take(&mut column.markers).into_iter();
            column.markers = markers
                .filter_map(|(row, text)| Some((kept.binary_search(&row).ok()?, text)))
                .collect();
        }
    }

    pub fn is_predicted(&self, row: usize) -> bool {
        self.methods
            .iter()
            .any(|column| !column.values[row].is_nan())
    }
}
