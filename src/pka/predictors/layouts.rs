//! The predictors that write one line for each site and little else.

use super::line::{SiteLine, not_a_site};
use crate::Result;
use crate::pka::name;
use crate::pka::site::is_number;
use crate::pka::value::Value;

type Layout = for<'a> fn(&[&'a str]) -> Option<SiteLine<'a>>;
type Sites<'a> = Vec<(usize, SiteLine<'a>)>;

/// Each program, the words that open its header if it needs one, and its line.
const LAYOUTS: &[(&str, &[&str], Layout)] = &[
    ("pypka", &["chain", "site", "name", "pk"], chain_first),
    ("hpp", &["residue", "pkint", "pk_(1/2)"], hpp),
    ("pka_ani", &["residue", "chain", "pka"], pka_ani),
    ("mcce", &[], mcce),
    ("delphipka", &["resname", "pka"], delphipka),
    ("karlsberg3", &[], karlsberg),
    ("pypka", &[], chain_last),
    ("pkai", &[], chain_first),
];
/// How many lines of a log may come before the first site.
pub const PREAMBLE: usize = 200;

pub fn read<'a>(
    file: &str,
    lines: impl Iterator<Item = (&'a str, usize)> + Clone,
) -> Result<Option<(&'static str, Sites<'a>)>> {
    let words = |line: &'a str| line.split_whitespace().take(8).collect::<Vec<_>>();
    let top: Vec<Vec<&str>> = lines
        .clone()
        .take(PREAMBLE)
        .map(|(line, _)| words(line))
        .collect();
    let opens = |line: &[&str], header: &[&str]| {
        line.len() >= header.len()
            && header
                .iter()
                .zip(line)
                .all(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    for &(program, header, layout) in LAYOUTS {
        // Anyone's table may have pKa-ANI's three columns; only its log is known to be its own.
        if program == "pka_ani" && crate::input::extension(file).as_deref() != Some("log") {
            continue;
        }
        let is_site =
            |line: &Vec<&str>| layout(line).is_some_and(|site| Value::parse(&site.pka).is_some());
        let Some(first) = top.iter().position(is_site) else {
            continue;
        };
        let expected = match header {
            // The same columns under a header of the user's own are a table.
            [] => !top[..first].iter().any(|line| is_table_header(line)),
            _ => top[..first].iter().any(|line| opens(line, header)),
        };
        if !expected {
            continue;
        }
        let mut sites = Vec::new();
        for (line, number) in lines.skip(first) {
            let words = words(line);
            match layout(&words) {
                Some(site) => sites.push((number, site)),
                // Remarks and status lines pass, but not what began as a site.
                None if is_broken_site(&words, top[first].len()) => {
                    return Err(not_a_site(file, program, number, line));
                }
                None => {}
            }
        }
        return Ok(Some((program, sites)));
    }
    Ok(None)
}

fn is_table_header(words: &[&str]) -> bool {
    let names = words.iter().flat_map(|word| word.split([',', ';', '|']));
    !words.first().is_some_and(|first| first.starts_with('#'))
        && names.filter(|word| name::has_role(word)).count() >= 3
}

fn is_broken_site(words: &[&str], usual: usize) -> bool {
    let has_digit = |word: &&str| word.bytes().any(|b| b.is_ascii_digit());
    words.len() < usual
        && words.iter().take(2).any(has_digit)
        && !words[0].starts_with('#')
        && words
            .iter()
            .any(|word| word.get(..3).is_some_and(is_residue))
}

fn is_residue(word: &str) -> bool {
    crate::pka::site::residue_in(word).is_some()
}

/// A number, or a marker of several words. Further columns make the line a table's.
fn last_field(words: &[&str]) -> Option<String> {
    let field = words.join(" ");
    (words.len() == 1
        || Value::parse(&field) == Some(Value::Marker) && words[0].starts_with(char::is_alphabetic))
    .then_some(field)
}

/// pKAI, and PypKa on screen: `A  18 ASP  3.53`.
fn chain_first<'a>(words: &[&'a str]) -> Option<SiteLine<'a>> {
    let (chain, number, residue, pka) = match words {
        [number, residue, pka] if is_residue(residue) => {
            ("", number, residue, std::slice::from_ref(pka))
        }
        [chain, number, residue, pka @ ..] if chain.len() <= 4 && !pka.is_empty() => {
            (*chain, number, residue, pka)
        }
        _ => return None,
    };
    let named = residue.len() == 3 && residue.starts_with(char::is_alphabetic);
    (is_number(number) && named).then_some(SiteLine {
        chain,
        number: number.to_string(),
        residue,
        pka: last_field(pka)?,
    })
}

/// PypKa's `pKas.out`: `18 ASP 3.53 A`.
fn chain_last<'a>(words: &[&'a str]) -> Option<SiteLine<'a>> {
    let [number, residue, pka @ .., chain] = words else {
        return None;
    };
    (is_number(number) && is_residue(residue) && !pka.is_empty() && chain.len() <= 2).then_some(
        SiteLine {
            chain,
            number: number.to_string(),
            residue,
            pka: last_field(pka)?,
        },
    )
}

/// MCCE's `pK.out`: `ASP-A0018_  3.53 ...`, with the charge's sign and an insertion code.
fn mcce<'a>(words: &[&'a str]) -> Option<SiteLine<'a>> {
    let [key, pka, ..] = words else { return None };
    if key.len() != 10
        || !key.is_ascii()
        || !matches!(&key[3..4], "+" | "-")
        || key[5..9].parse::<i32>().is_err()
    {
        return None;
    }
    // `titration curve too sharp`, and `pKa or Em out of range` in early versions.
    let pka = match pka.starts_with(char::is_alphabetic) {
        true => words[1..]
            .iter()
            .copied()
            .take_while(|word| word.starts_with(char::is_alphabetic))
            .collect::<Vec<_>>()
            .join(" "),
        false => pka.to_string(),
    };
    Some(SiteLine {
        chain: &key[4..5],
        number: key[5..].trim_end_matches('_').to_owned(),
        residue: &key[..3],
        pka,
    })
}

/// DelPhiPKa's `pKa.csv`, which has no commas: `ASP0018A  3.53 ...`.
fn delphipka<'a>(words: &[&'a str]) -> Option<SiteLine<'a>> {
    let [key, pka, ..] = words else { return None };
    let (residue, rest) = key.split_at_checked(3)?;
    let (number, chain) = rest.split_at_checked(4)?;
    (is_number(number) && chain.len() <= 1).then(|| SiteLine {
        chain,
        number: number.to_owned(),
        residue,
        pka: pka.to_string(),
    })
}

/// Karlsberg: `ASP-18_A: 3.53`.
fn karlsberg<'a>(words: &[&'a str]) -> Option<SiteLine<'a>> {
    let [key, pka @ ..] = words else { return None };
    let (residue, rest) = key.strip_suffix(':')?.split_once('-')?;
    let (number, chain) = rest.split_once('_')?;
    (is_number(number) && !pka.is_empty()).then(|| SiteLine {
        chain,
        number: number.to_owned(),
        residue,
        pka: pka.join(" "),
    })
}

/// H++'s `.pkout`: `ASP-21  3.900  2.950`, with the intrinsic pKa first. A terminus is
/// `NTMET-1`, and a bound may have spaces after its sign.
fn hpp<'a>(words: &[&'a str]) -> Option<SiteLine<'a>> {
    let [key, _, pka @ ..] = words else {
        return None;
    };
    let (residue, number) = key.split_once('-')?;
    let residue = residue
        .get(..2)
        .filter(|_| residue.len() == 5)
        .unwrap_or(residue);
    (is_number(number) && !pka.is_empty()).then(|| SiteLine {
        chain: "",
        number: number.to_owned(),
        residue,
        pka: pka.concat(),
    })
}

/// pKa-ANI's log: `ASP-21  A  4.30`.
fn pka_ani<'a>(words: &[&'a str]) -> Option<SiteLine<'a>> {
    let [key, chain @ .., pka] = words else {
        return None;
    };
    let (residue, number) = key.split_once('-')?;
    (is_number(number) && chain.len() <= 1).then(|| SiteLine {
        chain: chain.first().unwrap_or(&""),
        number: number.to_owned(),
        residue,
        pka: pka.to_string(),
    })
}
