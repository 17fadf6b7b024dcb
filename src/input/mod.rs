//! Named bytes from files, folders, archives and standard input, unpacked within the limits.
//! Both halves read through it, and it knows nothing of what the bytes mean.

mod archive;
mod budget;
mod compression;
mod files;
mod name;
mod part;
mod source;
mod unpack;
mod walk;
mod watched;
mod zip_index;

pub use budget::Unreadable;
pub use files::{NamedBytes, read_files};
pub use name::{extension, file_name, folder, is_archive, without_compression};
pub use part::Part;
pub use source::Source;
pub use walk::{File, Want, walk};
