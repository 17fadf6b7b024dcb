//! Why one model cannot be used. The other models of the job are not affected.

use crate::error::{Rejected, RejectedKind};
use crate::input::Unreadable;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("line {line}: the {field} is {value:?}; expected {expected}")]
    Field {
        line: usize,
        field: &'static str,
        value: String,
        expected: &'static str,
    },
    #[error("line {line}: the record is cut short; the file may be truncated")]
    Truncated { line: usize },
    #[error("line {line}: the atom table has no _atom_site.{column} column")]
    MissingColumn { line: usize, column: &'static str },
    #[error("not sound BinaryCIF: {0}")]
    BinaryCif(String),
    #[error("no atoms found; expected a PDB, mmCIF, BinaryCIF, PQR or CASP TS file")]
    NoAtoms,
    #[error("a Rosetta silent file; write its models out with Rosetta's extract_pdbs")]
    SilentFile,
    #[error("no protein found: no amino acid has its N, CA and C atoms")]
    NoProtein,
    #[error(
        "a CA-only (Cα-only) model: scoring needs each residue's N, CA and C; rebuild the backbone first"
    )]
    AlphaCarbonsOnly,
    #[error(transparent)]
    File(#[from] Unreadable),
}

impl ReadError {
    pub(super) fn field(
        line: usize,
        field: &'static str,
        value: &str,
        expected: &'static str,
    ) -> Self {
        let value = value.chars().take(40).collect();
        Self::Field {
            line,
            field,
            value,
            expected,
        }
    }

    pub fn rejects(&self, name: String) -> Rejected {
        let kind = match self {
            Self::Field { .. } | Self::MissingColumn { .. } | Self::BinaryCif(_) => {
                RejectedKind::Malformed
            }
            Self::Truncated { .. } => RejectedKind::Truncated,
            Self::NoAtoms | Self::SilentFile => RejectedKind::NoAtoms,
            Self::NoProtein => RejectedKind::NoProtein,
            Self::AlphaCarbonsOnly => RejectedKind::AlphaCarbonsOnly,
            Self::File(Unreadable::Damaged(_)) => RejectedKind::Unreadable,
            Self::File(_) => RejectedKind::Limit,
        };
        Rejected::new(name, self).of_kind(kind)
    }
}
