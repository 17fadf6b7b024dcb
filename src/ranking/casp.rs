//! CASP's QA format.

use std::fmt::Write;

use super::report::{Decoy, Ranking};
use crate::text::inert;

/// For formats whose fields are parted by spaces.
pub(super) fn one_word(text: &str) -> String {
    inert(&text.replace(|c: char| c.is_whitespace() || c.is_control(), "_")).into_owned()
}

/// A single chain has one score and, in mode 2, an error for each residue. An assembly has the
/// layout of CASP15 and later: scores of the fold and of the interface and, in mode 2, of each
/// residue in the interface.
pub(super) fn write(ranking: &Ranking, target: &str) -> String {
    let (decoys, sequence) = (&ranking.decoys, ranking.sequence.as_deref().unwrap_or(""));
    let is_assembly =
        sequence.contains('/') || decoys.iter().any(|decoy| decoy.interfaces.is_some());
    let is_local = decoys.iter().any(|decoy| decoy.residues.is_some())
        && match is_assembly {
            true => decoys.iter().any(|decoy| decoy.interface_quality.is_some()),
            false => decoys.iter().all(|decoy| decoy.quality.is_some()),
        };
    let mut text = format!(
        "PFRMAT QA\nTARGET {}\nAUTHOR 0000-0000-0000\nMETHOD Marginal, ranker {}\nMODEL 1\nQMODE {}\n",
        one_word(target),
        one_word(&ranking.ranker),
        1 + u8::from(is_local)
    );
    let target_length = sequence.bytes().filter(u8::is_ascii_alphabetic).count();
    for decoy in decoys {
        // CASP wants 0 to 1. A ranker that predicts no quality can only say where a decoy stands.
        let standing = 1.0 - (decoy.rank as f64 - 0.5) / decoys.len() as f64;
        // An assembly's fold is its chains' and their arrangement's.
        let whole = |fold: f64| {
            decoy
                .interface_quality
                .map_or(fold, |dockq| (fold + dockq) / 2.0)
        };
        let score = decoy
            .pool_quality
            .or(decoy.quality.map(whole))
            .unwrap_or(standing);
        let _ = write!(text, "{} {score:.4}", one_word(&decoy.name));
        if is_assembly {
            text += &(decoy.interface_quality).map_or(" X".into(), |dockq| format!(" {dockq:.4}"));
        }
        let (values, in_line) = match (is_local, is_assembly) {
            (false, _) => (Vec::new(), 1),
            (true, false) => (errors(decoy, target_length), 12),
            (true, true) => (interface_residues(decoy), 5),
        };
        for (k, line) in values.chunks(in_line).enumerate() {
            text.push(if k == 0 { ' ' } else { '\n' });
            text += &line.join(" ");
        }
        text.push('\n');
    }
    text + "END\n"
}

/// In ångströms, for each position in the target.
fn errors(decoy: &Decoy, target_length: usize) -> Vec<String> {
    let mut errors = vec![String::from("X"); target_length.max(decoy.length)];
    for residue in decoy.residues.iter().flatten() {
        let error = errors.get_mut(residue.position.wrapping_sub(1));
        if let Some((error, quality)) = error.zip(residue.quality) {
            // The usual rule from lDDT to ångströms (Baek et al. 2021).
            *error = format!("{:.1}", 1.5 * (4.0 * (0.7 - quality)).exp());
        }
    }
    errors
}

/// Such as `A17:0.64`.
fn interface_residues(decoy: &Decoy) -> Vec<String> {
    let scored = decoy.residues.iter().flatten().filter_map(|r| {
        let label = format!(
            "{}{}{}",
            r.chain,
            r.number,
            r.insertion_code.as_deref().unwrap_or("")
        );
        Some(format!("{}:{:.2}", one_word(&label), r.interface_quality?))
    });
    scored.collect()
}
