//! Named bytes from files, folders and archives.

pub(crate) mod file_name;
mod part;
mod source;
pub(crate) mod walk;

pub use part::Part;
pub use source::Source;
