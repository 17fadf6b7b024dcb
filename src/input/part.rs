//! One part of the files in some sources, for jobs that share the sources between machines.

use sha2::{Digest, Sha256};

use super::file_name::is_structure;

/// Part `index` of `count`, from 0. A file's path alone decides its part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    index: u64,
    count: u64,
}

impl Part {
    /// Whether the file need not even be opened. Any other might be an archive.
    pub(crate) fn rules_out(self, path: &str) -> bool {
        is_structure(path) && !self.holds(path)
    }

    pub(crate) fn holds(self, path: &str) -> bool {
        // Whatever lies inside something named like a structure goes with it, so that
        // `rules_out` need not look inside.
        let mut heads = path.match_indices('/').map(|(end, _)| &path[..end]);
        let digest = Sha256::digest(heads.find(|head| is_structure(head)).unwrap_or(path));
        digest[..8]
            .iter()
            .fold(0, |number, &byte| number << 8 | u64::from(byte))
            % self.count
            == self.index
    }
}

/// From `K/N`, where K counts from 1.
impl std::str::FromStr for Part {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text
            .split_once('/')
            .map(|(k, n)| (k.parse::<u64>(), n.parse()))
        {
            Some((Ok(k), Ok(count))) if (1..=count).contains(&k) => Ok(Self {
                index: k - 1,
                count,
            }),
            _ => Err("expected K/N with K from 1 to N, such as 3/10"),
        }
    }
}
