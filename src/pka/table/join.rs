//! Rows of several files, or of a long table, merged by site.

use std::collections::{HashMap, HashSet};

use super::columns::doubt;
use super::repeats::Measurements;
use super::{Column, Extra, FileTable, Table, ids};
use crate::note::{Note, NoteKind};
use crate::pka::site::SiteId;
use crate::pka::{list, name};
use crate::{Error, Limits, Progress, Result};

/// Which file, and which of its rows.
type Origin = (u32, u32);

pub fn join(
    mut files: Vec<FileTable>,
    structure: Option<&str>,
    limits: &Limits,
    progress: &Progress,
) -> Result<Table> {
    tell_pkai_from_plus(&mut files);
    if files.len() > 1 || files[0].from_predictor {
        ids::settle(&mut files, structure)?;
    }
    let mut table = Table::default();
    let targets: Vec<Vec<usize>> = {
        let (mut rows, cased) = (HashMap::new(), ids::chains_have_case(&files));
        files
            .iter()
            .map(|file| target_rows(file, cased, &mut rows, &mut table))
            .collect()
    };
    check_repeats(&files, &targets, &table)?;
    let mut join = Join {
        files: &files,
        measurements: Measurements::new(table.sites.len()),
        table,
        origins: Vec::new(),
        limits,
    };
    for (at, targets) in targets.iter().enumerate() {
        progress.check()?;
        join.add(at, targets)?;
    }
    let Join {
        mut table,
        measurements,
        ..
    } = join;
    measurements.finish(&mut table);
    table.structures = whole_structures(&files, &targets);
    if files.len() > 1 {
        drop_undescribed(&mut table, &files, &targets);
        note_unmatched(&mut table);
    }
    Ok(table)
}

/// pKAI+ writes what pKAI does, so only the paths tell their files apart.
fn tell_pkai_from_plus(files: &mut [FileTable]) {
    let is_plus = |file: &FileTable| {
        let path = file.name().to_lowercase().replace(['_', '-', ' '], "");
        path.contains("pkai+") || path.contains("pkaiplus")
    };
    let is_pkai = |file: &FileTable| file.from_predictor && file.table.methods[0].name == "pkai";
    if files.iter().any(|file| is_pkai(file) && !is_plus(file)) {
        for file in files
            .iter_mut()
            .filter(|file| is_pkai(file) && is_plus(file))
        {
            file.table.methods[0].name = "pkai_plus".into();
            let report = &mut file.table.files[0];
            (report.columns[0], report.methods[0]) = ("pkai_plus".into(), "pkai_plus".into());
        }
    }
}

/// Values of one site from two files are averaged only if both are surely measurements of it.
fn check_repeats(files: &[FileTable], targets: &[Vec<usize>], table: &Table) -> Result<()> {
    let mut firsts: Vec<Option<(usize, f64)>> = vec![None; table.sites.len()];
    for (at, (file, targets)) in files.iter().zip(targets).enumerate() {
        let values = file.table.measured.iter().flat_map(|column| &column.values);
        for (&target, &value) in targets.iter().zip(values).filter(|of| !of.1.is_nan()) {
            let (first, earlier) = *firsts[target].get_or_insert((at, value));
            let (other, site) = (&files[first], &table.sites[target]);
            if first == at || earlier == value {
                continue;
            }
            if let (Some(a), Some(b)) = (&other.sheet, &file.sheet) {
                return Err(Error::Input(format!(
                    "the sheets {} give the site {} different values; they could be repeats, methods or structures. Choose with `sheet`, or add a column that names the structure.",
                    list::some([a, b]),
                    list::brief(site),
                )));
            }
            if file.doubtful {
                let why = format!(
                    "{} has another value for {}",
                    other.name(),
                    list::brief(site)
                );
                return Err(doubt(file.name(), file.measured_column(), &why));
            }
        }
    }
    Ok(())
}

/// The row of `table` for each row of `file`. One place can hold two residue types, as a
/// mutant and its parent do; a file that gives no type matches the first.
fn target_rows(
    file: &FileTable,
    cased: bool,
    rows: &mut HashMap<String, Vec<usize>>,
    table: &mut Table,
) -> Vec<usize> {
    let earlier = table.sites.len();
    let target = |(row, site): (usize, &String)| {
        let name = if cased {
            site.clone()
        } else {
            site.to_uppercase()
        };
        let mut key = match file.ids.get(row).filter(|id| id.is_known()) {
            Some(id) if cased => format!("{}\n{}", id.label().to_uppercase(), id.chain),
            Some(id) => id.label().to_uppercase(),
            None => name.clone(),
        };
        // Files that spell a site alike mean one site, whatever more either says of its place.
        if !rows.contains_key(&key) && rows.get(&name).is_some_and(|found| found[0] < earlier) {
            key.clone_from(&name);
        }
        let found = rows.entry(key).or_default();
        let residue = &file.table.residues[row];
        let same = |other: &usize| {
            residue.is_empty()
                || table.residues[*other].is_empty()
                || table.residues[*other] == *residue
        };
        // No place has more types than there are amino acids; more are a table of something else.
        let target = found
            .iter()
            .rev()
            .take(20)
            .copied()
            .rfind(same)
            .unwrap_or_else(|| {
                found.push(table.sites.len());
                table.sites.push(site.clone());
                table.residues.push(residue.clone());
                table.sites.len() - 1
            });
        if table.residues[target].is_empty() {
            table.residues[target] = residue.clone();
        }
        rows.entry(name).or_insert_with(|| vec![target]);
        target
    };
    file.table.sites.iter().enumerate().map(target).collect()
}

struct Join<'a> {
    files: &'a [FileTable],
    table: Table,
    measurements: Measurements,
    /// Where each value of each method came from.
    origins: Vec<Vec<Option<Origin>>>,
    limits: &'a Limits,
}

impl Join<'_> {
    fn add(&mut self, at: usize, targets: &[usize]) -> Result<()> {
        let file = &self.files[at];
        let mut reports = file.table.files.clone();
        let report = &mut reports[0];
        if let Some(column) = &file.table.measured {
            targets
                .iter()
                .enumerate()
                .for_each(|(row, &target)| self.measurements.add(target, column, row));
        }
        for column in &file.table.methods {
            // A method's index in the table, or none for a way of measuring.
            let mut known: HashMap<&str, Option<usize>> = HashMap::new();
            for (row, &target) in targets.iter().enumerate() {
                let method = file
                    .long
                    .as_ref()
                    .map_or(column.name.as_str(), |methods| &methods[row]);
                if !known.contains_key(method) {
                    let index = self.index_of(file, method, row)?;
                    report.methods.extend(
                        index
                            .filter(|_| file.long.is_some())
                            .map(|_| method.to_owned()),
                    );
                    known.insert(method, index);
                }
                match known[method] {
                    Some(method) => self.set(method, target, column, (at as u32, row as u32))?,
                    None => self.measurements.add(target, column, row),
                }
            }
        }
        let (table, own) = (&mut self.table, &file.table);
        table.inert.extend(
            own.inert
                .iter()
                .map(|(&row, &reason)| (targets[row], reason)),
        );
        table
            .modelled
            .extend(own.modelled.iter().map(|(&row, &of)| (targets[row], of)));
        for extra in &file.table.extras {
            self.add_extra(extra, targets);
        }
        let prefix = if self.files.len() > 1 {
            format!("{}: ", file.name())
        } else {
            String::new()
        };
        self.table.notes.extend(
            file.table
                .notes
                .iter()
                .map(|note| Note::new(note.kind, format!("{prefix}{note}"))),
        );
        self.table.files.append(&mut reports);
        Ok(())
    }

    fn index_of(&mut self, file: &FileTable, method: &str, row: usize) -> Result<Option<usize>> {
        if method.is_empty() {
            return Err(Error::Input(format!(
                "{}, row {}: the method has no name",
                file.name(),
                file.lines[row]
            )));
        }
        if file.measures(method) {
            return Ok(None);
        }
        let key = name::key(method);
        let methods = &mut self.table.methods;
        if let Some(index) = methods
            .iter()
            .position(|column| name::key(&column.name) == key)
        {
            return Ok(Some(index));
        }
        let (rows, count) = (self.table.sites.len(), methods.len() as u64 + 1);
        self.limits.check_methods(count, "the number of methods")?;
        // Sparse files can join into a table far larger than they are.
        self.limits
            .check_file_bytes(count * rows as u64 * 8, "the size of the joined table")?;
        methods.push(Column {
            name: method.to_owned(),
            values: vec![f64::NAN; rows],
            ..Column::default()
        });
        self.origins.push(vec![None; rows]);
        Ok(Some(methods.len() - 1))
    }

    fn set(&mut self, method: usize, target: usize, from: &Column, origin: Origin) -> Result<()> {
        let (value, marker) = (
            from.values[origin.1 as usize],
            from.markers.get(&(origin.1 as usize)),
        );
        if value.is_nan() && marker.is_none() {
            return Ok(());
        }
        let column = &mut self.table.methods[method];
        if let Some(earlier) = self.origins[method][target] {
            let [first, second] =
                [earlier, origin].map(|(file, row)| (&self.files[file as usize], row as usize));
            let repeated = column.values[target].total_cmp(&value).is_eq()
                && column.markers.get(&target) == marker;
            if repeated && !second.0.from_predictor {
                return Ok(());
            }
            let [first, second] = [first, second]
                .map(|(file, row)| format!("{}, line {}", file.name(), file.lines[row]));
            let hint = if earlier.0 == origin.0 {
                ""
            } else {
                ". If they are different methods, give them as NAME=FILE; if different structures, put them in a folder each"
            };
            return Err(Error::Input(format!(
                "two values of {} for site {}: in {first} and in {second}{hint}",
                list::brief(&column.name),
                list::brief(&self.table.sites[target]),
            )));
        }
        self.origins[method][target] = Some(origin);
        column.values[target] = value;
        column
            .markers
            .extend(marker.map(|text| (target, text.clone())));
        Ok(())
    }

    /// The first file to describe a site decides.
    fn add_extra(&mut self, extra: &Extra, targets: &[usize]) {
        let extras = &mut self.table.extras;
        let index = extras
            .iter()
            .position(|other| name::key(&other.name) == name::key(&extra.name))
            .unwrap_or_else(|| {
                extras.push(Extra {
                    name: extra.name.clone(),
                    cells: vec![String::new(); self.table.sites.len()],
                });
                extras.len() - 1
            });
        for (cell, &target) in extra.cells.iter().zip(targets) {
            if extras[index].cells[target].is_empty() {
                extras[index].cells[target].clone_from(cell);
            }
        }
    }
}

/// A structure's file lists all its sites, and so does PROPKA's.
fn whole_structures(
    files: &[FileTable],
    targets: &[Vec<usize>],
) -> Vec<(Option<String>, Vec<usize>)> {
    let (mut seen, mut structures) = (HashSet::new(), Vec::new());
    for format in ["structure", "propka"] {
        for (report, rows) in files.iter().map(|file| &file.table.files[0]).zip(targets) {
            if report.format == format
                && seen.insert(report.structure.as_deref().map(str::to_uppercase))
            {
                structures.push((report.structure.clone(), rows.clone()));
            }
        }
    }
    structures
}

/// Many of these mean that the files number or name their sites differently.
fn note_unmatched(table: &mut Table) {
    let Some(measured) = table
        .measured
        .as_ref()
        .filter(|_| !table.methods.is_empty())
    else {
        return;
    };
    let unmatched = (0..table.sites.len())
        .filter(|&row| measured.get(row).is_some() && !table.is_predicted(row));
    let unmatched = list::some(unmatched.map(|row| &table.sites[row]));
    if !unmatched.is_empty() {
        table.note(
            NoteKind::Unpredicted,
            format!("measured, but predicted in no file: {unmatched}"),
        );
    }
}

/// A database of measurements covers many structures that no predictor was run on.
fn drop_undescribed(table: &mut Table, files: &[FileTable], targets: &[Vec<usize>]) {
    let rows = || {
        files
            .iter()
            .zip(targets)
            .flat_map(|(file, targets)| file.ids.iter().zip(targets.iter().copied()))
    };
    let structure = |id: &SiteId| id.structure.to_uppercase();
    let described: HashSet<String> = rows()
        .filter(|&(_, row)| table.is_predicted(row))
        .map(|(id, _)| structure(id))
        .collect();
    let mut keep = vec![described.is_empty(); table.sites.len()];
    for (file, targets) in files.iter().zip(targets) {
        for (id, &row) in file.ids.iter().zip(targets) {
            keep[row] |= !file.table.methods.is_empty() || described.contains(&structure(id));
        }
    }
    let dropped = keep.iter().filter(|&&kept| !kept).count();
    if dropped > 0 {
        table.retain(&keep);
        table.note(
            NoteKind::RowsLeftOut,
            format!(
                "left out {} of structures that no prediction describes",
                list::count(dropped, "site")
            ),
        );
    }
}
