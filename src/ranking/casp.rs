//! CASP's QA format.

use std::fmt::Write;

use super::report::Ranking;
use crate::text::inert;

/// For formats whose fields are parted by spaces.
pub(super) fn one_word(text: &str) -> String {
    inert(&text.replace(|c: char| c.is_whitespace() || c.is_control(), "_")).into_owned()
}

pub(super) fn write(ranking: &Ranking, target: &str) -> String {
    let has_residues = ranking.decoys.iter().any(|decoy| decoy.residues.is_some());
    let local = has_residues && ranking.decoys.iter().all(|decoy| decoy.quality.is_some());
    let mut text = format!(
        "PFRMAT QA\nTARGET {}\nAUTHOR 0000-0000-0000\nMETHOD Marginal, ranker {}\nMODEL 1\nQMODE {}\n",
        one_word(target),
        one_word(&ranking.ranker),
        1 + u8::from(local)
    );
    let target_length = ranking
        .sequence
        .iter()
        .flat_map(|sequence| sequence.bytes())
        .filter(u8::is_ascii_alphabetic)
        .count();
    for decoy in &ranking.decoys {
        // CASP wants 0 to 1. A ranker that predicts no quality can only say where a decoy stands.
        let standing = 1.0 - (decoy.rank as f64 - 0.5) / ranking.decoys.len() as f64;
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
