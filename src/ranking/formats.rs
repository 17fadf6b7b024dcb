//! A ranking in the forms that other programs read.

use std::fmt::Write;

use super::{Decoy, Ranking};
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

/// A decoy's numbers, under their names in JSON.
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

/// For formats whose fields are parted by spaces.
fn one_word(text: &str) -> String {
    inert(&text.replace(|c: char| c.is_whitespace() || c.is_control(), "_")).into_owned()
}

/// Without quoting, so that `cut` and `awk` read it too.
fn cell(text: &str) -> String {
    inert(&text.replace(char::is_control, " ").replace('"', "'")).into_owned()
}

impl Ranking {
    /// `target` names the target in CASP's header.
    pub fn render(&self, format: Format, target: Option<&str>) -> Vec<u8> {
        let has_residues = self.decoys.iter().any(|decoy| decoy.residues.is_some());
        let text = match format {
            Format::Json => {
                serde_json::to_string(self).expect("a ranking has only string keys") + "\n"
            }
            Format::Tsv if has_residues => self.residue_tsv(),
            Format::Tsv => self.tsv(),
            Format::Casp => self.casp(target.unwrap_or("T0000"), has_residues),
            Format::Rosetta => self.rosetta(),
        };
        text.into_bytes()
    }

    /// The names of the columns that some decoy fills, and each decoy's values in them.
    pub fn numbers(&self) -> (Vec<&'static str>, Vec<Vec<Option<f64>>>) {
        let all: Vec<Vec<Column>> = self.decoys.iter().map(columns).collect();
        let used: Vec<usize> = (0..all.first().map_or(0, Vec::len))
            .filter(|&k| all.iter().any(|row| row[k].1.is_some()))
            .collect();
        let rows = all
            .iter()
            .map(|row| used.iter().map(|&k| row[k].1).collect());
        (used.iter().map(|&k| all[0][k].0).collect(), rows.collect())
    }

    /// A line for each note of each decoy, and for each model that was rejected: for the formats
    /// that have no column for them.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let noted = self.decoys.iter().flat_map(|decoy| {
            (decoy.notes.iter()).map(move |note| format!("{}: {note}", decoy.name))
        });
        let rejected = (self.rejected.iter()).map(|r| format!("rejected {}: {}", r.name, r.reason));
        rejected
            .chain(noted)
            .map(|line| line.replace(char::is_control, " "))
    }

    fn tsv(&self) -> String {
        let (names, rows) = self.numbers();
        let mut text = format!("rank\tname\t{}\tconverged\tnotes\n", names.join("\t"));
        for (decoy, row) in self.decoys.iter().zip(rows) {
            let show = |value: f64| {
                if value != 0.0 && value.abs() < 1e-4 {
                    format!("{value:e}")
                } else {
                    value.to_string()
                }
            };
            let values: Vec<String> = row
                .iter()
                .map(|value| value.map_or(String::new(), show))
                .collect();
            let _ = writeln!(
                text,
                "{}\t{}\t{}\t{}\t{}",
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
        let mut text = String::from(
            "rank\tname\tchain\tnumber\tresidue\tfree_energy\tentropy\tquality\tlddt\tplddt\n",
        );
        let show = |value: Option<f32>| value.map_or(String::new(), |value| value.to_string());
        for decoy in &self.decoys {
            let name = cell(&decoy.name);
            for r in decoy.residues.iter().flatten() {
                let code = r
                    .insertion_code
                    .as_deref()
                    .filter(|code| code.chars().all(char::is_alphabetic))
                    .unwrap_or("");
                let _ = writeln!(
                    text,
                    "{}\t{name}\t{}\t{}{code}\t{}\t{}\t{}\t{}\t{}\t{}",
                    decoy.rank,
                    cell(&r.chain),
                    r.number,
                    r.name,
                    r.free_energy,
                    r.entropy,
                    show(r.quality),
                    show(r.lddt),
                    show(r.plddt)
                );
            }
        }
        text
    }

    fn rosetta(&self) -> String {
        let (mut names, rows) = self.numbers();
        names[0] = "total_score";
        let header: String = names.iter().map(|name| format!(" {name:>14}")).collect();
        let mut text = format!(
            "SEQUENCE: {}\nSCORE:{header} description\n",
            self.sequence.as_deref().unwrap_or("")
        );
        for (decoy, row) in self.decoys.iter().zip(rows) {
            let values: String = row
                .iter()
                .map(|value| format!(" {:14.4}", value.unwrap_or(f64::NAN)))
                .collect();
            let _ = writeln!(text, "SCORE:{values} {}", one_word(&decoy.name));
        }
        text
    }

    fn casp(&self, target: &str, has_residues: bool) -> String {
        let local = has_residues && self.decoys.iter().all(|decoy| decoy.quality.is_some());
        let mut text = format!(
            "PFRMAT QA\nTARGET {}\nAUTHOR 0000-0000-0000\nMETHOD Marginal, ranker {}\nMODEL 1\nQMODE {}\n",
            one_word(target),
            one_word(&self.ranker),
            1 + u8::from(local)
        );
        let target_length = self
            .sequence
            .iter()
            .flat_map(|sequence| sequence.bytes())
            .filter(u8::is_ascii_alphabetic)
            .count();
        for decoy in &self.decoys {
            // CASP wants 0 to 1. A ranker that predicts no quality can only say where a decoy stands.
            let standing = 1.0 - (decoy.rank as f64 - 0.5) / self.decoys.len() as f64;
            let _ = write!(
                text,
                "{} {:.4}",
                one_word(&decoy.name),
                decoy.pool_quality.or(decoy.quality).unwrap_or(standing)
            );
            if local {
                let mut errors = vec![String::from("X"); target_length.max(decoy.length)];
                for residue in decoy.residues.iter().flatten() {
                    if let Some((error, quality)) = errors
                        .get_mut(residue.position.wrapping_sub(1))
                        .zip(residue.quality)
                    {
                        // The usual rule from lDDT to ångströms (Baek et al. 2021).
                        *error = format!("{:.1}", 1.5 * (4.0 * (0.7 - quality)).exp());
                    }
                }
                let lines: Vec<String> = errors.chunks(12).map(|line| line.join(" ")).collect();
                let _ = write!(text, " {}", lines.join("\n"));
            }
            text.push('\n');
        }
        text + "END\n"
    }
}
