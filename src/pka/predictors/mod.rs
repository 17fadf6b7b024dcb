//! The files that predictors write, recognised by their content.

mod layouts;
mod line;
mod propka;

use line::SiteLine;

use crate::pka::list::brief;
use crate::pka::site::{self, SiteId};
use crate::pka::value::{PREDICTED, Value};
use crate::{Error, Limits, Result};

pub struct Estimate {
    pub line: usize,
    pub id: SiteId,
    pub residue: String,
    pub value: Value,
    /// The value as the file has it.
    pub text: String,
}

pub struct Output {
    pub program: &'static str,
    pub estimates: Vec<Estimate>,
}

/// Nothing if no known predictor wrote `text`.
pub fn read(name: &str, text: &str, limits: &Limits) -> Result<Option<Output>> {
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    // One line more than the limit is enough to refuse the file.
    let most = usize::try_from(limits.rows)
        .unwrap_or(usize::MAX)
        .saturating_add(layouts::PREAMBLE + 1);
    let lines = || text.split_terminator(ending).zip(1..).take(most);
    let (program, sites) = if let Some(sites) = propka::read(name, lines())? {
        ("propka", sites)
    } else if let Some(found) = layouts::read(name, lines())? {
        found
    } else {
        return Ok(None);
    };
    limits.check_rows(
        lines().count().saturating_sub(layouts::PREAMBLE) as u64,
        format_args!("the number of lines in {name}"),
    )?;
    let estimate = |(line, site): (usize, SiteLine)| {
        let value = Value::parse(&site.pka).ok_or_else(|| {
            Error::Input(format!(
                "{name}, line {line}: the pKa is \"{}\"; expected a number",
                brief(&site.pka)
            ))
        })?;
        // A program that fails to converge prints any number, and its user cannot mend that.
        let value = match value {
            Value::Number(pka) if !PREDICTED.contains(&pka) => Value::Marker,
            value => value,
        };
        let residue = site::residue(site.residue);
        // A structure without chain names has a blank or `_` in their place.
        let id = SiteId::new("", site.chain.trim_matches('_'), &site.number, &residue);
        Ok(Estimate {
            line,
            id,
            residue,
            value,
            text: site.pka,
        })
    };
    Ok(Some(Output {
        program,
        estimates: sites.into_iter().map(estimate).collect::<Result<_>>()?,
    }))
}
