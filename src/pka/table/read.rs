//! From files to one table.

use std::collections::HashSet;

use rayon::prelude::*;

use super::columns::doubt;
use super::file::FileTable;
use super::parsed::Parsed;
use super::{Column, Table, TableOptions, join, modelled};
use crate::note::{Note, NoteKind};
use crate::pka::name::{self, NULL_MODEL};
use crate::pka::{Input, list, value};
use crate::titration::BRIDGED;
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
            return Err(Error::Input(
                "no table, predictor's output or structure was found".into(),
            ));
        }
        limits.check_entries(inputs.len() as u64, "the number of files")?;
        limits.check_unpacked_bytes(
            inputs.iter().map(|input| input.bytes.len() as u64).sum(),
            "the size of all the files",
        )?;
        progress.start("reading", inputs.len());
        let parsed: Vec<Result<Option<Parsed>>> = (inputs.par_iter())
            .map(|input| {
                let parsed = Parsed::read(input, &options.sheet, limits, progress);
                progress.step().and(parsed)
            })
            .collect();
        let parsed: Vec<Option<Parsed>> = parsed.into_iter().collect::<Result<_>>()?;
        let options = with_commas(options, parsed.iter().flatten());
        let extras: Vec<&str> = list::items(&options.features).chain(group).collect();
        let is_usable = |of: &Option<Parsed>| matches!(of, Some(Parsed::Structure(found)) if !found.sites.is_empty());
        let paths = inputs.iter().zip(&parsed).filter(|of| is_usable(of.1));
        let mut names = match (
            &options.structure,
            modelled::names(&Vec::from_iter(paths.map(|of| of.0.name))),
        ) {
            (Some(given), names) if names.len() == 1 => vec![given.clone()].into_iter(),
            (_, names) => names.into_iter(),
        };
        let (mut files, mut passed, mut rejected) = (Vec::new(), Vec::new(), Vec::new());
        for (input, parsed) in inputs.iter().zip(parsed) {
            match parsed {
                Some(Parsed::Structure(mut titrated)) => {
                    rejected.append(&mut titrated.rejected);
                    if !titrated.sites.is_empty() {
                        let name = names.next().unwrap_or_default();
                        files.push(FileTable::from_structure(input, &name, titrated, &extras));
                    } else if rejected
                        .last()
                        .is_none_or(|last| !last.name.starts_with(input.name))
                    {
                        passed.push(input.name);
                    }
                }
                Some(Parsed::Output(output)) => files.push(FileTable::from_output(input, output)),
                Some(Parsed::Sheets(sheets, note)) => {
                    let read =
                        |sheet| FileTable::from_sheet(input, sheet, &options, &extras, limits);
                    let mut tables = stack(sheets.iter().map(read).collect::<Result<_>>()?);
                    tables[0]
                        .table
                        .notes
                        .extend(note.map(|text| Note::new(NoteKind::Sheets, text)));
                    files.append(&mut tables);
                }
                None => passed.push(input.name),
            }
        }
        let rows = files.iter().map(|file| file.lines.len() as u64).sum();
        limits.check_rows(rows, "the number of rows in all the files")?;
        check_measured(&files)?;
        let mut table = match &files[..] {
            [] if !rejected.is_empty() => {
                return Err(Error::NothingLeft {
                    what: "structure",
                    rejected,
                });
            }
            [] => {
                let names = list::some(passed);
                return Err(Error::Input(format!("no titratable site is in {names}")));
            }
            [only] if only.is_wide() => files.swap_remove(0).table,
            _ => join::join(files, options.structure.as_deref(), limits, progress)?,
        };
        if !passed.is_empty() {
            let names = list::some(passed);
            table.note(
                NoteKind::FileLeftOut,
                format!("passed over, as they list no sites: {names}"),
            );
        }
        for left in &rejected {
            table.note(
                NoteKind::FileLeftOut,
                format!("{} was left out: {}", left.name, left.reason),
            );
        }
        table.find_bridges();
        if list::items(&options.methods).next().is_none() {
            table.drop_leaks();
        }
        table.choose_methods(&options);
        table.note_markers();
        Ok(Self {
            options,
            rejected,
            ..table
        })
    }

    fn find_bridges(&mut self) {
        let markers = self.methods.iter().flat_map(|column| &column.markers);
        let bridges = markers.filter(|&(&row, text)| {
            value::marks_bridge(text) && matches!(&*self.residues[row], "CYS" | "")
        });
        self.inert.extend(bridges.map(|(&row, _)| (row, BRIDGED)));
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
                self.note(
                    NoteKind::ColumnLeftOut,
                    "the null model was not added: no site has a residue type that it knows",
                );
            }
            None => self.methods.insert(0, column),
        }
    }

    fn note_markers(&mut self) {
        for column in self.measured.iter().chain(&self.methods) {
            if let Some((&row, text)) = column.markers.first_key_value() {
                self.notes.push(Note::new(
                    NoteKind::Marker,
                    format!(
                        "{}: a bound or marker was left as a gap at {}, such as \"{}\" at {}",
                        column.name,
                        list::count(column.markers.len(), "site"),
                        list::brief(text),
                        list::brief(&self.sites[row]),
                    ),
                ));
            }
        }
    }
}

/// Lists are split at commas, even inside the name of a column.
fn with_commas<'a>(
    options: &TableOptions,
    files: impl Iterator<Item = &'a Parsed>,
) -> TableOptions {
    let headers = files
        .flat_map(Parsed::sheets)
        .flat_map(|sheet| &sheet.header);
    let keys: HashSet<String> = headers
        .filter(|of| of.contains(','))
        .map(|of| name::key(of))
        .collect();
    let rejoined = |option| {
        list::rejoined(option, |item| {
            !keys.is_empty() && keys.contains(&name::key(item))
        })
    };
    TableOptions {
        methods: rejoined(&options.methods),
        features: rejoined(&options.features),
        ..options.clone()
    }
}

/// Sheets that each hold the same methods are one table, cut into pieces. Any others are joined
/// by site, as files are.
fn stack(mut sheets: Vec<FileTable>) -> Vec<FileTable> {
    let shape = |sheet: &FileTable| {
        let report = &sheet.table.files[0];
        let stacks = sheet.is_wide() && !report.methods.is_empty();
        stacks.then(|| (report.columns.clone(), report.methods.clone()))
    };
    let first = shape(&sheets[0]);
    if sheets.len() < 2 || first.is_none() || sheets.iter().any(|sheet| shape(sheet) != first) {
        return sheets;
    }
    if FileTable::clash(&sheets) {
        for sheet in &mut sheets {
            let title = sheet.sheet.clone().unwrap_or_default();
            sheet.ids.clear();
            (sheet.table.sites.iter_mut()).for_each(|site| *site = format!("{title}:{site}"));
        }
        let note = "the sheets give one site different predictions, so each site's name begins with its sheet's title";
        sheets[0].table.note(NoteKind::Sheets, note);
    }
    let mut whole = sheets.remove(0);
    sheets.into_iter().for_each(|sheet| whole.append(sheet));
    vec![whole]
}

/// A plain `pKa` is the measurement only where no file says more.
fn check_measured(files: &[FileTable]) -> Result<()> {
    let Some(doubtful) = files.iter().find(|file| file.doubtful) else {
        return Ok(());
    };
    let is_sure = |file: &&FileTable| {
        let methods: HashSet<&str> = file.long.iter().flatten().map(|of| &**of).collect();
        !file.doubtful && file.table.measured.is_some()
            || methods.iter().any(|method| file.measures(method))
    };
    match files.iter().find(is_sure) {
        Some(sure) => Err(doubt(
            doubtful.name(),
            doubtful.measured_column(),
            &format!("{} has measurements too", sure.name()),
        )),
        None => Ok(()),
    }
}
