//! Sites with their measurements and predictions, gathered from any number of files.

mod columns;
mod content;
mod file;
mod ids;
mod join;
mod joined;
mod keys;
mod leaks;
mod modelled;
mod options;
mod parsed;
mod read;
mod repeats;
mod report;
mod sites;
mod structures;

use file::FileTable;
pub use joined::{Joined, JoinedSite, table};
pub use options::TableOptions;
pub use report::{FileReport, Ignored};
pub use sites::{Column, Extra, Modelled, Table};
