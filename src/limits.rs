//! The sizes past which input is refused. The command line and the service share them.

use crate::{Error, Result};

/// Declares each limit once: its field, its flag, its variable, its default and its check.
macro_rules! limits {
    ($(#[doc = $doc:literal] $field:ident, $check:ident, $flag:literal, $variable:literal = $default:expr;)*) => {
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "cli", derive(clap::Args))]
        #[cfg_attr(feature = "cli", command(next_help_heading = "Limits", about = None, long_about = None))]
        pub struct Limits {
            $(
                #[doc = $doc]
                #[cfg_attr(feature = "cli", arg(id = $flag, long = $flag, env = $variable, default_value_t = $default, value_name = "N", global = true, hide_short_help = true))]
                pub $field: u64,
            )*
        }

        impl Default for Limits {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl Limits {
            $(
                /// Refuses an `amount` past the limit; `what` names it in the message.
                pub fn $check(&self, amount: u64, what: impl std::fmt::Display) -> Result<()> {
                    if amount <= self.$field {
                        return Ok(());
                    }
                    Err(Error::Limit { what: what.to_string(), limit: self.$field, flag: $flag })
                }
            )*
        }
    };
}

limits! {
    /// Bytes in all files of one job, once unpacked
    unpacked_bytes, check_unpacked_bytes, "max-unpacked-bytes", "MARGINAL_MAX_UNPACKED_BYTES" = 16 << 30;
    /// Bytes in one structure file or table, once unpacked
    file_bytes, check_file_bytes, "max-file-bytes", "MARGINAL_MAX_FILE_BYTES" = 256 << 20;
    /// Times that archives may swell when unpacked, beyond --max-file-bytes
    expansion, check_expansion, "max-expansion", "MARGINAL_MAX_EXPANSION" = 100;
    /// Files in one job, archive entries included
    entries, check_entries, "max-entries", "MARGINAL_MAX_ENTRIES" = 200_000;
    /// Archives and compression inside one another
    nesting, check_nesting, "max-nesting", "MARGINAL_MAX_NESTING" = 5;
    /// Bytes in one line of text
    line_bytes, check_line_bytes, "max-line-bytes", "MARGINAL_MAX_LINE_BYTES" = 1 << 20;
    /// Models in one job
    decoys, check_decoys, "max-decoys", "MARGINAL_MAX_DECOYS" = 100_000;
    /// Residues in one model
    residues, check_residues, "max-residues", "MARGINAL_MAX_RESIDUES" = 30_000;
    /// Bytes of energy tables that training keeps; the rest are built again at each step
    table_bytes, check_table_bytes, "max-table-bytes", "MARGINAL_MAX_TABLE_BYTES" = 2 << 30;
    /// Rows in one table
    rows, check_rows, "max-rows", "MARGINAL_MAX_ROWS" = 2_000_000;
    /// Methods in one table
    methods, check_methods, "max-methods", "MARGINAL_MAX_METHODS" = 200;
    /// Random splits in one evaluation
    splits, check_splits, "max-splits", "MARGINAL_MAX_SPLITS" = 10_000;
}
