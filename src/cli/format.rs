//! The `--format` flag.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::Format;

pub const OF_RANKINGS: &[Format] = &[
    Format::Table,
    Format::Json,
    Format::Tsv,
    Format::Casp,
    Format::Rosetta,
];
pub const OF_PKA: &[Format] = &[Format::Table, Format::Csv, Format::Json];
pub const OF_REPORTS: &[Format] = &[Format::Table, Format::Json];

/// Reads the name of one of the formats that a command offers.
pub fn one_of(offered: &[Format]) -> impl TypedValueParser<Value = Format> + use<> {
    let values = offered.iter().map(|&format| {
        let value = PossibleValue::new(format.name());
        match format {
            Format::Table => value.help("Aligned columns, for people"),
            Format::Json => value.help("The body that the service returns"),
            Format::Tsv => value.help("A row for each decoy or, with --residues, for each residue"),
            Format::Casp => value.help("CASP's QA format"),
            Format::Rosetta => value.help("A Rosetta-style score file"),
            Format::Cif => value.alias("mmcif"),
            Format::Csv | Format::Pdb => value,
        }
    });
    PossibleValuesParser::new(values).try_map(|name| name.parse())
}
