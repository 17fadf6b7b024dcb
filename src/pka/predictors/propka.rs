//! PROPKA's `.pka` file, or a log of its own or of PDB2PQR: the rows of the summary.

use super::line::{SiteLine, not_a_site};
use crate::{Error, Result};

type Sites<'a> = Vec<(usize, SiteLine<'a>)>;

const SUMMARY: &str = "SUMMARY OF THIS PREDICTION";

fn begins(line: &str, with: &str) -> bool {
    let start = line.trim_start().get(..with.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(with))
}

/// `INFO:...`, or a time stamp.
fn is_logged(line: &str) -> bool {
    let dated = matches!(line.as_bytes(), [b'1' | b'2', _, _, _, b'-', ..]);
    dated
        || ["INFO", "WARNING", "DEBUG"]
            .iter()
            .any(|level| line.starts_with(level))
}

pub fn read<'a>(
    name: &str,
    lines: impl Iterator<Item = (&'a str, usize)> + Clone,
) -> Result<Option<Sites<'a>>> {
    let opens = |line: &str| begins(line, SUMMARY) || is_logged(line) && line.contains(SUMMARY);
    let mut rest = lines.clone();
    let mut found: Option<Sites> = None;
    while let Some((_, start)) = rest.find(|(line, _)| opens(line)) {
        let rows = (rest.clone())
            .take_while(|(line, _)| !begins(line, "---") && !is_logged(line) && !opens(line))
            .filter(|(line, _)| {
                let heads = ["Group", "RESIDUE", "#"]
                    .iter()
                    .any(|word| begins(line, word));
                !heads && !line.trim().is_empty()
            });
        let sites = rows.map(|(line, number)| match site(line) {
            Some(site) => Ok((number, site)),
            None => Err(not_a_site(name, "PROPKA", number, line)),
        });
        let sites: Sites = sites.collect::<Result<_>>()?;
        // A log may print one summary twice.
        let first = found.get_or_insert_with(|| sites.clone());
        if !first
            .iter()
            .map(|of| &of.1)
            .eq(sites.iter().map(|of| &of.1))
        {
            return Err(Error::Input(format!(
                "{name}, line {start}: a second run of PROPKA begins; give each run as a file of its own"
            )));
        }
    }
    let is_propka =
        || (lines.take(20)).any(|(line, _)| line.contains("PROPKA: A PROTEIN PKA PREDICTOR"));
    match found.is_none() && is_propka() {
        true => Err(Error::Input(format!(
            "{name} is from PROPKA but has no summary; is the file cut short?"
        ))),
        false => Ok(found),
    }
}

/// `ASP  18 A  3.53  3.80`. Four digits touch the name (`ASP1006`), and a long chain name the
/// number (`18AA`). A ligand has an atom's name for a number, the chain may be blank, and newer
/// versions put an insertion code after it (`H:B`).
fn site(line: &str) -> Option<SiteLine<'_>> {
    let line = line.trim_start();
    let (residue, rest) = line.split_at_checked(line.find(char::is_whitespace)?.min(3))?;
    let words: Vec<&str> = rest.split_whitespace().collect();
    let (number, chain, pka) = match words[..] {
        [label, pka, _, ..] if pka.contains('.') => {
            let chain = label.trim_start_matches(|c: char| c == '-' || c.is_ascii_digit());
            match label.len() - chain.len() {
                0 => (label, "", pka),
                digits => (&label[..digits], chain, pka),
            }
        }
        [number, chain, pka, _, ..] => (number, chain, pka),
        _ => return None,
    };
    let (chain, insertion) = chain.split_once(':').unwrap_or((chain, ""));
    Some(SiteLine {
        chain,
        number: format!("{number}{insertion}"),
        residue,
        // A star marks a site that is coupled to another.
        pka: pka.trim_end_matches('*').to_owned(),
    })
}
