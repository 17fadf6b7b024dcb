//! A predictor's line for one site.

use crate::Error;
use crate::pka::list::brief;

/// One site's line, taken apart.
#[derive(Clone, PartialEq)]
pub struct SiteLine<'a> {
    pub chain: &'a str,
    pub number: String,
    pub residue: &'a str,
    pub pka: String,
}

pub fn not_a_site(name: &str, program: &str, number: usize, line: &str) -> Error {
    Error::Input(format!(
        "{name}, line {number}: \"{}\" is not a site as {program} writes one; is the file cut short?",
        brief(line.trim())
    ))
}
