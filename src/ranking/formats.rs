//! A ranking in the forms that other programs read.

use std::fmt::Write;

use super::casp::{self, one_word};
use super::report::{Decoy, Ranking, ResidueScore};
use crate::energy::Terms;
use crate::text::inert;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "server", schema(as = RankingFormat))]
pub enum Format {
    #[default]
    Json,
    /// A row for each decoy or, with `residues`, for each residue
    Tsv,
    /// CASP's QA format: mode 1 or, with `residues`, mode 2
    Casp,
    /// A Rosetta-style score file
    Rosetta,
}

type Column = (&'static str, Option<f64>);

type ResidueColumn = (&'static str, fn(&ResidueScore) -> Option<f32>);

const RESIDUE_COLUMNS: &[ResidueColumn] = &[
    ("free_energy", |r| Some(r.free_energy)),
    ("entropy", |r| Some(r.entropy)),
    ("quality", |r| r.quality),
    ("lddt", |r| r.lddt),
    ("plddt", |r| r.plddt),
    ("binding", |r| r.binding),
    ("interface_quality", |r| r.interface_quality),
];

/// The free energy of binding between the partners, or summed over all interfaces.
fn binding(decoy: &Decoy) -> Option<f64> {
    let all = || {
        Some(
            decoy
                .interfaces
                .as_ref()?
                .iter()
                .fold(0.0, |sum, pair| sum + pair.free_energy),
        )
    };
    decoy
        .partners
        .as_ref()
        .map(|found| found.free_energy)
        .or_else(all)
}

/// A decoy's numbers, under their names in JSON. New ones go last, to move no older column.
fn columns(decoy: &Decoy) -> Vec<Column> {
    let mut columns = vec![
        ("score", Some(decoy.score)),
        ("probability", Some(decoy.probability)),
        ("quality", decoy.quality),
        ("pool_quality", decoy.pool_quality),
        ("free_energy", Some(decoy.free_energy)),
        ("point_estimate", Some(decoy.point_estimate)),
        ("entropy", Some(decoy.entropy)),
    ];
    let is_used = |name: &str| name != "electrostatics" || decoy.terms.electrostatics.is_some();
    columns.extend(
        Terms::NAMES
            .into_iter()
            .zip(decoy.terms.to_array())
            .map(|(name, value)| (name, is_used(name).then_some(value))),
    );
    columns.extend([
        ("length", Some(decoy.length as f64)),
        ("chains", Some(decoy.chains as f64)),
        ("coverage", Some(decoy.coverage)),
    ]);
    columns.extend([
        ("rmsd", decoy.rmsd),
        ("gdt_ts", decoy.gdt_ts),
        ("tm_score", decoy.tm_score),
        ("lddt", decoy.lddt),
        ("dockq", decoy.dockq),
        ("fnat", decoy.fnat),
        ("irmsd", decoy.irmsd),
        ("lrmsd", decoy.lrmsd),
    ]);
    columns.extend([
        ("interface_quality", decoy.interface_quality),
        ("binding", binding(decoy)),
    ]);
    let own = decoy.confidence.as_ref();
    columns.extend([
        ("plddt", own.and_then(|own| own.plddt)),
        ("ptm", own.and_then(|own| own.ptm)),
        ("iptm", own.and_then(|own| own.iptm)),
        ("ipsae", own.and_then(|own| own.ipsae)),
        ("ranking_score", own.and_then(|own| own.ranking_score)),
    ]);
    columns
}

/// Without quoting, so that `cut` and `awk` read it too.
fn cell(text: &str) -> String {
    inert(&text.replace(char::is_control, " ").replace('"', "'")).into_owned()
}

/// Decoys to be listed together, each with its target's name if they are of several.
pub struct Rows<'a>(pub Vec<(Option<&'a str>, &'a Decoy)>);

impl Ranking {
    /// `target` names the target in CASP's header.
    pub fn render(&self, format: Format, target: Option<&str>) -> Vec<u8> {
        let text = match format {
            Format::Json => json(self),
            Format::Tsv => self.rows().tsv(),
            Format::Casp => casp::write(self, target.unwrap_or("T0000")),
            Format::Rosetta => self.rows().rosetta(self.sequence.as_deref().unwrap_or("")),
        };
        text.into_bytes()
    }

    pub fn rows(&self) -> Rows<'_> {
        Rows(self.decoys.iter().map(|decoy| (None, decoy)).collect())
    }
}

pub(super) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("a ranking has only string keys") + "\n"
}

/// A decoy's name, under its target's.
fn whole_name(target: Option<&str>, decoy: &Decoy) -> String {
    target.map_or(decoy.name.clone(), |target| {
        format!("{target}/{}", decoy.name)
    })
}

/// The cell that starts a row of a batch, or nothing.
fn leading(target: Option<&str>) -> String {
    target.map_or(String::new(), |target| cell(target) + "\t")
}

impl Rows<'_> {
    /// The names of the columns that some decoy fills, and each decoy's values in them.
    pub fn numbers(&self) -> (Vec<&'static str>, Vec<Vec<Option<f64>>>) {
        let all: Vec<Vec<Column>> = self.0.iter().map(|row| columns(row.1)).collect();
        let used: Vec<usize> = (0..all.first().map_or(0, Vec::len))
            .filter(|&k| all.iter().any(|row| row[k].1.is_some()))
            .collect();
        let rows = all
            .iter()
            .map(|row| used.iter().map(|&k| row[k].1).collect());
        (used.iter().map(|&k| all[0][k].0).collect(), rows.collect())
    }

    pub fn has_residues(&self) -> bool {
        self.0.iter().any(|row| row.1.residues.is_some())
    }

    /// `target`, if there is such a column.
    pub fn target_column(&self) -> Option<&'static str> {
        self.0.first()?.0.map(|_| "target")
    }

    /// A line for each note of each decoy, for the formats that have no column for them.
    pub fn notes(&self) -> Vec<String> {
        let each = |&(target, decoy): &(Option<&str>, &Decoy)| -> Vec<String> {
            let name = whole_name(target, decoy);
            decoy
                .notes
                .iter()
                .map(|note| format!("{name}: {note}"))
                .collect()
        };
        self.0.iter().flat_map(each).collect()
    }

    pub(super) fn tsv(&self) -> String {
        if self.has_residues() {
            return self.residue_tsv();
        }
        let (names, rows) = self.numbers();
        let mut text = leading(self.target_column());
        let _ = writeln!(text, "rank\tname\t{}\tconverged\tnotes", names.join("\t"));
        let show = |value: f64| match value != 0.0 && value.abs() < 1e-4 {
            true => format!("{value:e}"),
            false => value.to_string(),
        };
        for (&(target, decoy), row) in self.0.iter().zip(rows) {
            let values: Vec<String> = row
                .iter()
                .map(|value| value.map_or(String::new(), show))
                .collect();
            let _ = writeln!(
                text,
                "{}{}\t{}\t{}\t{}\t{}",
                leading(target),
                decoy.rank,
                cell(&decoy.name),
                values.join("\t"),
                decoy.converged,
                cell(&decoy.notes.join("; "))
            );
        }
        text
    }

    fn residue_tsv(&self) -> String {
        let residues = || {
            self.0
                .iter()
                .flat_map(|row| row.1.residues.iter().flatten())
        };
        // The first four are there even if they are empty.
        let columns: Vec<_> = (RESIDUE_COLUMNS.iter().enumerate())
            .filter(|(k, column)| *k < 4 || residues().any(|r| column.1(r).is_some()))
            .map(|found| found.1)
            .collect();
        let mut text = leading(self.target_column()) + "rank\tname\tchain\tnumber\tresidue";
        text.extend(columns.iter().map(|column| format!("\t{}", column.0)));
        for &(target, decoy) in &self.0 {
            let start = format!("{}{}\t{}", leading(target), decoy.rank, cell(&decoy.name));
            for r in decoy.residues.iter().flatten() {
                let code = r.insertion_code.as_deref();
                let code = code.filter(|code| code.chars().all(char::is_alphabetic));
                let (chain, code) = (cell(&r.chain), code.unwrap_or(""));
                let _ = write!(text, "\n{start}\t{chain}\t{}{code}\t{}", r.number, r.name);
                for column in &columns {
                    text.push('\t');
                    text.extend(column.1(r).map(|value| value.to_string()));
                }
            }
        }
        text + "\n"
    }

    pub(super) fn rosetta(&self, sequence: &str) -> String {
        let (names, rows) = self.numbers();
        let names = names
            .iter()
            .map(|&name| if name == "score" { "total_score" } else { name });
        let header: String = names.map(|name| format!(" {name:>14}")).collect();
        let mut text = format!("SEQUENCE: {sequence}\nSCORE:{header} description\n");
        for (&(target, decoy), row) in self.0.iter().zip(rows) {
            let values: String = row
                .iter()
                .map(|value| format!(" {:14.4}", value.unwrap_or(f64::NAN)))
                .collect();
            let _ = writeln!(
                text,
                "SCORE:{values} {}",
                one_word(&whole_name(target, decoy))
            );
        }
        text
    }
}
