//! What each column of a sheet is for, from the options, its name and what it holds.

use super::content::{Content, SAMPLED};
use super::{Ignored, TableOptions};
use crate::pka::name::{self, Role};
use crate::pka::sheet::Sheet;
use crate::pka::value;
use crate::pka::{list, site};
use crate::{Error, Limits, Result};

#[derive(Default)]
pub struct Columns {
    pub site: Option<usize>,
    pub structure: Option<usize>,
    pub chain: Option<usize>,
    pub number: Option<usize>,
    pub insertion: Option<usize>,
    pub residue: Option<usize>,
    pub measured: Option<usize>,
    /// Whether the name of `measured`, such as a plain `pKa`, could head predictions as well.
    pub doubtful: bool,
    /// In a long table, the column that names each row's method. `methods` is then its values.
    pub long: Option<usize>,
    pub methods: Vec<usize>,
    pub extras: Vec<usize>,
    pub ignored: Vec<Ignored>,
}

/// The columns that have no use yet.
struct Free<'a> {
    sheet: &'a Sheet,
    contents: Vec<Content>,
    columns: Vec<usize>,
}

impl Free<'_> {
    fn take(&mut self, column: usize) -> usize {
        self.columns.retain(|&other| other != column);
        column
    }

    fn named(&self, wanted: &str) -> Vec<usize> {
        let key = name::key(wanted);
        self.columns
            .iter()
            .copied()
            .filter(|&column| name::key(&self.sheet.header[column]) == key)
            .collect()
    }

    /// The columns that could have `role` and hold what `suits` it, surest first.
    fn ranked(&self, role: Role, suits: impl Fn(Content, usize) -> bool) -> Vec<(usize, usize)> {
        let ranks = self
            .columns
            .iter()
            .filter_map(|&column| Some((name::rank(&self.sheet.header[column], role)?, column)));
        let mut ranks: Vec<_> = ranks
            .filter(|&(rank, column)| suits(self.contents[column], rank))
            .collect();
        ranks.sort_unstable();
        ranks
    }

    fn key(&mut self, role: Role) -> Option<usize> {
        let (_, column) = *self
            .ranked(role, |content, _| content != Content::Empty)
            .first()?;
        Some(self.take(column))
    }

    fn holds_numbers_of_residues(&self, column: usize) -> bool {
        self.sheet
            .column(column)
            .take(SAMPLED)
            .all(|cell| cell.is_empty() || site::is_number(cell.trim_end_matches(".0")))
    }
}

impl Columns {
    pub fn of(
        sheet: &Sheet,
        method: Option<&str>,
        options: &TableOptions,
        extras: &[&str],
        limits: &Limits,
    ) -> Result<Self> {
        let width = sheet.header.len();
        let wanted: Vec<&str> = list::items(&options.methods).collect();
        // Before any work that grows with the width; tables may carry remarks beside methods.
        if wanted.is_empty() {
            limits.check_methods(
                width as u64 / 8,
                format_args!("the number of methods in {}", sheet.name),
            )?;
        }
        let mut free = Free {
            sheet,
            contents: Content::of_each(sheet),
            columns: (0..width).collect(),
        };
        let mut columns = Self {
            extras: extras
                .iter()
                .filter_map(|name| free.named(name).first().copied())
                .collect(),
            ..Self::default()
        };
        columns.measured = options
            .measured
            .as_deref()
            .and_then(|name| free.named(name).first().copied())
            .map(|column| free.take(column));
        for name in &wanted {
            columns
                .methods
                .extend(free.named(name).into_iter().map(|column| free.take(column)));
        }
        columns.find_keys(&mut free);
        free.columns
            .retain(|column| !columns.extras.contains(column));
        if columns.methods.is_empty() {
            columns.find_long(&mut free);
        }
        let declared = method.is_some_and(name::says_measured);
        if columns.measured.is_none() && (options.measured.is_none() || declared) {
            columns.find_measured(&mut free, method.is_none() || declared)?;
        }
        if wanted.is_empty() || method.is_some() && columns.methods.is_empty() {
            columns.find_methods(&free);
        }
        match method {
            Some(_) if declared => columns.declare_measured(sheet)?,
            Some(method) => columns.keep_one_method(sheet, method)?,
            None => columns.check_for_predictor(sheet)?,
        }
        if columns.site.is_none() && columns.number.is_none() {
            columns.site = free
                .columns
                .iter()
                .copied()
                .find(|&column| free.contents[column] == Content::Text && column < 2);
            columns.ignored.retain(|ignored| {
                columns
                    .site
                    .is_none_or(|site| ignored.column != sheet.header[site])
            });
        }
        limits.check_methods(
            columns.methods.len() as u64,
            format_args!("the number of methods in {}", sheet.name),
        )?;
        let mut keys = std::collections::HashSet::new();
        match columns
            .methods
            .iter()
            .find(|&&column| !keys.insert(name::key(&sheet.header[column])))
        {
            Some(&column) => Err(Error::Input(format!(
                "{} has two columns named {}; rename or remove one",
                sheet.name,
                list::brief(&sheet.header[column])
            ))),
            None => Ok(columns),
        }
    }

    fn find_keys(&mut self, free: &mut Free) {
        self.structure = free.key(Role::Structure);
        self.chain = free.key(Role::Chain);
        self.insertion = free.key(Role::Insertion);
        self.number = free.key(Role::Number);
        self.residue = free.key(Role::Residue);
        self.site = free.key(Role::Site);
        // `Residue` and `Site` head a column of numbers as often as one of names.
        if let Some(column) = self
            .residue
            .take_if(|&mut column| free.holds_numbers_of_residues(column))
        {
            self.number = self.number.or(Some(column));
            self.residue = free.key(Role::Residue);
        }
        let placed = self.chain.or(self.structure).is_some();
        if placed && self.number.is_none() {
            let is_site =
                |column: usize| name::rank(&free.sheet.header[column], Role::Site) == Some(0);
            self.number = self
                .site
                .take_if(|&mut column| is_site(column) && free.holds_numbers_of_residues(column));
        }
        // A bare `name` or `id` says less than a chain and a number do.
        if placed && self.number.is_some() {
            let vague = self
                .site
                .take_if(|&mut column| !name::key(&free.sheet.header[column]).starts_with("site"));
            self.residue = self
                .residue
                .or(vague.filter(|&column| site::residue_in(free.sheet.cell(0, column)).is_some()));
        }
    }

    fn find_long(&mut self, free: &mut Free) {
        let methods = free.ranked(Role::Method, |content, _| content == Content::Text);
        let values = free.ranked(Role::Value, |content, _| content != Content::Empty);
        let (Some(&(_, method)), Some(&(_, value))) = (methods.first(), values.first()) else {
            return;
        };
        // Beside measurements, or columns of predictions, the method is NMR or the like.
        let measures = free
            .sheet
            .column(method)
            .all(|cell| value::is_gap(cell) || name::is_measurement(cell));
        let wide = free
            .columns
            .iter()
            .any(|&column| name::is_known_method(&free.sheet.header[column]));
        if !measures && !wide {
            self.long = Some(free.take(method));
            self.methods = vec![free.take(value)];
        }
    }

    /// A file that is named for a method holds that method's `pKa`, so `plain` is then false.
    fn find_measured(&mut self, free: &mut Free, plain: bool) -> Result<()> {
        let sheet = free.sheet;
        let candidates = free.ranked(Role::Measured, |content, rank| match rank {
            0 => true,
            1 => content != Content::Text,
            name::PLAIN => plain,
            _ => content == Content::Pka,
        });
        match candidates[..] {
            [(first, a), (second, b), ..] if first == second => Err(Error::Input(format!(
                "{} has two columns that could be the measured pKa: {}. Name one with `measured`.",
                sheet.name,
                list::some([&free.sheet.header[a], &free.sheet.header[b]]),
            ))),
            _ => {
                self.measured = candidates.first().map(|found| free.take(found.1));
                self.doubtful = candidates.first().is_some_and(|found| found.0 > name::SURE);
                Ok(())
            }
        }
    }

    /// For `measured=FILE`.
    fn declare_measured(&mut self, sheet: &Sheet) -> Result<()> {
        self.doubtful = false;
        if self.measured.is_none() && self.methods.len() == 1 && self.long.is_none() {
            self.measured = self.methods.pop();
        }
        self.measured.map(drop).ok_or_else(|| {
            Error::Input(format!(
                "{} is given as measurements, so it must hold one column of them, or one that `measured` names",
                sheet.name
            ))
        })
    }

    /// For `NAME=FILE`. A predictor's table may have other numbers beside its `pKa`.
    fn keep_one_method(&mut self, sheet: &Sheet, method: &str) -> Result<()> {
        let is_value = |column: &usize| name::rank(&sheet.header[*column], Role::Value).is_some();
        if self.methods.len() > 1 {
            self.methods.retain(is_value);
        }
        match (self.methods.len(), self.long) {
            (1, None) => Ok(()),
            _ => Err(Error::Input(format!(
                "{} is named as the method {}, so it must hold one column of predictions",
                sheet.name,
                list::brief(method)
            ))),
        }
    }

    /// A plain `pKa` is not taken for measurements where something points to a program.
    fn check_for_predictor(&self, sheet: &Sheet) -> Result<()> {
        let Some(column) = self.measured.filter(|_| self.doubtful) else {
            return Ok(());
        };
        let words = sheet
            .name
            .rsplit('/')
            .take(2)
            .flat_map(|of| of.split(|c: char| !c.is_alphanumeric()));
        let program = words
            .filter(|word| name::is_program(word))
            .last()
            .filter(|_| self.methods.is_empty());
        let sign = match (
            sheet.header.iter().find(|of| name::is_intermediate(of)),
            program,
        ) {
            (Some(other), _) => format!("it stands beside {}", list::brief(other)),
            (None, Some(program)) => format!("its path names {program}"),
            (None, None) => return Ok(()),
        };
        Err(doubt(&sheet.name, &sheet.header[column], &sign))
    }

    fn find_methods(&mut self, free: &Free) {
        for &column in &free.columns {
            let (name, content) = (&free.sheet.header[column], free.contents[column]);
            let is_key = [
                Role::Site,
                Role::Structure,
                Role::Chain,
                Role::Number,
                Role::Insertion,
                Role::Residue,
            ]
            .iter()
            .any(|&role| name::rank(name, role).is_some());
            let reason = match content {
                _ if self.long.is_some() => "a long table has one column of predictions",
                _ if name::is_known_method(name) => "",
                Content::Text => "it holds text",
                Content::Quantities => "its numbers have words after them",
                Content::Serial => "it holds whole numbers only",
                Content::Other => "its numbers are not in the range of pKa values",
                _ if is_key || name::is_remark(name) => "its name is not that of a method",
                _ if name::rank(name, Role::Measured).is_some_and(|rank| rank < name::PLAIN) => {
                    "it holds other measurements"
                }
                Content::Empty | Content::Pka => "",
            };
            if reason.is_empty() {
                self.methods.push(column);
            } else if content != Content::Empty {
                self.ignored.push(Ignored {
                    column: name.clone(),
                    reason,
                    numeric: content != Content::Text,
                });
            }
        }
    }
}

/// The question for a column that could hold measurements or predictions.
pub fn doubt(file: &str, column: &str, why: &str) -> Error {
    Error::Input(format!(
        "the column {} of {file} could hold measurements or predictions: {why}. Give the file as measured=FILE if it is measured, or as NAME=FILE if it is a method's.",
        list::brief(column)
    ))
}
