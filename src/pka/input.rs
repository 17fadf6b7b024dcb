//! A file handed to a pKa command.

/// A table or a predictor's output. Its content, not its name, says which.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// The file's name or path, for messages and for the folder that names its structure.
    pub name: &'a str,
    /// The name to give the file's one method, in place of the predictor's own.
    pub method: Option<&'a str>,
    pub bytes: &'a [u8],
}

impl<'a> Input<'a> {
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self {
            name,
            method: None,
            bytes,
        }
    }
}
