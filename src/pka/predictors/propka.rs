//! PROPKA's `.pka` file, or its log: the rows of the summary.

use super::line::{SiteLine, not_a_site};
use crate::{Error, Result};

type Sites<'a> = Vec<(usize, SiteLine<'a>)>;

pub fn read<'a>(
    name: &str,
    lines: impl Iterator<Item = (&'a str, usize)> + Clone,
) -> Result<Option<Sites<'a>>> {
    let begins = |line: &str, with: &str| {
        line.trim_start()
            .get(..with.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(with))
    };
    let mut summary = lines
        .clone()
        .skip_while(|(line, _)| !begins(line, "SUMMARY OF THIS PREDICTION"));
    if summary.next().is_none() {
        return match lines
            .take(20)
            .any(|(line, _)| line.contains("PROPKA: A PROTEIN PKA PREDICTOR"))
        {
            true => Err(Error::Input(format!(
                "{name} is from PROPKA but has no summary; is the file cut short?"
            ))),
            false => Ok(None),
        };
    }
    let rows = summary
        .take_while(|(line, _)| !begins(line, "---"))
        .filter(|(line, _)| {
            !(line.trim().is_empty()
                || ["Group", "RESIDUE", "#"]
                    .iter()
                    .any(|word| begins(line, word)))
        });
    let sites = rows.map(|(line, number)| {
        Ok((
            number,
            site(line).ok_or_else(|| not_a_site(name, "PROPKA", number, line))?,
        ))
    });
    sites.collect::<Result<_>>().map(Some)
}

/// `ASP  18 A  3.53  3.80`. Four digits touch the name (`ASP1006`), a ligand has an atom's
/// name for a number, and the chain may be blank.
fn site(line: &str) -> Option<SiteLine<'_>> {
    let line = line.trim_start();
    let (residue, rest) = line.split_at_checked(line.find(char::is_whitespace)?.min(3))?;
    let words: Vec<&str> = rest.split_whitespace().collect();
    let (number, chain, pka) = match words[..] {
        [number, pka, _, ..] if pka.contains('.') => (number, "", pka),
        [number, chain, pka, _, ..] => (number, chain, pka),
        _ => return None,
    };
    // A star marks a site that is coupled to another.
    Some(SiteLine {
        chain,
        number: number.to_owned(),
        residue,
        pka: pka.trim_end_matches('*').to_owned(),
    })
}
