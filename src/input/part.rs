//! One part of the files in some sources, for jobs that share the sources between machines.

use sha2::{Digest, Sha256};

/// Part `index` of `count`, from 0. A file's path alone decides its part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    index: u64,
    count: u64,
}

impl Part {
    pub fn holds(self, path: &str) -> bool {
        Sha256::digest(path)[..8]
            .iter()
            .fold(0, |number, &byte| number << 8 | u64::from(byte))
            % self.count
            == self.index
    }

    /// K and N of `K/N`.
    pub fn numbers(self) -> [u64; 2] {
        [self.index + 1, self.count]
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
