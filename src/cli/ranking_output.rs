//! How `rank` and `merge` print a ranking.

use std::path::PathBuf;

use super::{format, output};
use crate::error::Rejected;
use crate::ranking::{Ranking, Rankings, Rows};
use crate::{Format, Result};

/// The numbers that people look at, with their decimals.
const SHOWN: &[(&str, usize)] = &[
    ("score", 2),
    ("probability", 3),
    ("quality", 3),
    ("interface_quality", 3),
    ("pool_quality", 3),
    ("plddt", 3),
    ("iptm", 3),
    ("ipsae", 3),
    ("free_energy", 1),
    ("binding", 1),
    ("entropy", 1),
    ("length", 0),
    ("coverage", 2),
    ("rmsd", 2),
    ("gdt_ts", 3),
    ("tm_score", 3),
    ("lddt", 3),
    ("dockq", 3),
];

#[derive(clap::Args)]
pub struct RankingOutput {
    #[arg(long, value_parser = format::one_of(format::OF_RANKINGS), default_value = "table")]
    format: Format,
    /// The target's name, for CASP's header
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Write to this file instead of standard output; its ending sets the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl RankingOutput {
    pub fn write(&self, ranking: &Ranking) -> Result<()> {
        let rendered =
            (self.format.of_ranking()).map(|form| ranking.render(form, self.target.as_deref()));
        self.deliver(rendered, &ranking.rows(), &ranking.rejected)
    }

    /// The table has only each target's best model.
    pub fn write_each(&self, rankings: &Rankings) -> Result<()> {
        let rendered = self.format.of_ranking().map(|form| rankings.render(form));
        let rows = rankings.rows(if rendered.is_some() { usize::MAX } else { 1 });
        self.deliver(rendered, &rows, &rankings.all_rejected())
    }

    /// What a format has no place for goes to standard error.
    fn deliver(&self, rendered: Option<Vec<u8>>, rows: &Rows, rejected: &[Rejected]) -> Result<()> {
        if !matches!(self.format, Format::Table | Format::Json) {
            output::tell(left_out("rejected", rejected));
            if self.format != Format::Tsv || rows.has_residues() {
                output::tell_notes(&rows.notes());
            }
        }
        let bytes = rendered.unwrap_or_else(|| table(rows, rejected).into_bytes());
        output::write(self.output.as_deref(), &bytes)
    }
}

pub fn left_out(verb: &str, rejected: &[Rejected]) -> String {
    rejected
        .iter()
        .map(|reject| {
            output::printable(&format!("{verb} {}: {}", reject.name, reject.reason)) + "\n"
        })
        .collect()
}

fn table(decoys: &Rows, rejected: &[Rejected]) -> String {
    let (names, values) = decoys.numbers();
    let shown: Vec<(usize, usize)> = SHOWN
        .iter()
        .filter_map(|&(name, decimals)| {
            Some((names.iter().position(|&found| found == name)?, decimals))
        })
        .collect();
    let header: Vec<&str> = [decoys.target_column().unwrap_or("rank"), "name"]
        .into_iter()
        .chain(shown.iter().map(|&(k, _)| names[k]))
        .chain(["notes"])
        .collect();
    let mut rows = Vec::new();
    let mut residues = Vec::new();
    let number = |value: Option<f64>, decimals: usize| {
        value.map_or(String::new(), |value| format!("{value:.decimals$}"))
    };
    for ((target, decoy), values) in decoys.0.iter().zip(values) {
        let numbers = shown
            .iter()
            .map(|&(k, decimals)| number(values[k], decimals));
        rows.push(
            [
                target.map_or(decoy.rank.to_string(), str::to_owned),
                decoy.name.clone(),
            ]
            .into_iter()
            .chain(numbers)
            .chain([decoy.notes.join("; ")])
            .collect(),
        );
        for r in decoy.residues.iter().flatten() {
            let labels = [
                decoy.name.clone(),
                r.chain.clone(),
                format!("{}{}", r.number, r.insertion_code.as_deref().unwrap_or("")),
                r.name.clone(),
            ];
            let numbers = [Some(r.free_energy), Some(r.entropy), r.quality, r.lddt]
                .map(|value| number(value.map(f64::from), 2));
            residues.push([labels, numbers].concat());
        }
    }
    let mut text = output::table(&header, &rows) + &left_out("rejected", rejected);
    if !residues.is_empty() {
        text = text
            + "\n"
            + &output::table(
                &[
                    "name",
                    "chain",
                    "number",
                    "residue",
                    "free_energy",
                    "entropy",
                    "quality",
                    "lddt",
                ],
                &residues,
            );
    }
    text
}
