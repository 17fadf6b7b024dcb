//! From files to one table.

use super::file::FileTable;
use super::{Column, Table, TableOptions, join};
use crate::pka::name::{self, NULL_MODEL};
use crate::pka::{Input, list};
use crate::{Error, Limits, Progress, Result};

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
        let mut files = Vec::new();
        let mut rows = 0;
        for input in inputs {
            let file = FileTable::read(input, options, &extras, limits)?;
            rows += file.table.sites.len() as u64;
            limits.check_rows(rows, "the number of rows in all the files")?;
            files.push(file);
            progress.step()?;
        }
        let mut table = match &files[..] {
            [only] if only.is_wide() => files.swap_remove(0).table,
            _ => join::join(files, options.structure.as_deref(), limits, progress)?,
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
            let index = |column: &Column| {
                wanted
                    .iter()
                    .position(|key| *key == name::key(&column.name))
            };
            self.methods.retain(|column| {
                index(column).is_some() || options.null_model && column.name == NULL_MODEL
            });
            self.methods.sort_by_cached_key(index);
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
}
