//! Which weights a ranker wants, and how to know them.

use std::io::{Read, Write};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Error, Progress, Result};

pub(super) const FILE: &str = "model.safetensors";

/// One size of ESM-2 on Hugging Face, pinned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct LanguageModel {
    /// Its repository, after `facebook/`.
    pub name: String,
    /// The SHA-256 of its `model.safetensors`.
    pub sha256: String,
}

/// From its size, such as `650M`.
impl std::str::FromStr for LanguageModel {
    type Err = &'static str;

    fn from_str(size: &str) -> Result<Self, Self::Err> {
        let mut rows = crate::text::parameter_rows(include_str!("../../data/esm2.tsv"));
        let row = rows
            .find(|row| row[0].eq_ignore_ascii_case(size))
            .ok_or("expected 8M, 35M, 150M or 650M")?;
        Ok(Self {
            name: row[1].into(),
            sha256: row[2].into(),
        })
    }
}

impl LanguageModel {
    /// Both fields become parts of a path and of a URL.
    pub fn is_sound(&self) -> bool {
        self.name.starts_with("esm2_")
            && self
                .name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && self.sha256.len() == 64
            && self.sha256.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    pub(super) fn url(&self) -> String {
        let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
        format!(
            "{}/facebook/{}/resolve/main/{FILE}",
            hub.trim_end_matches('/'),
            self.name
        )
    }

    /// What to tell a user who has no weights.
    pub(crate) fn lacking(&self, cause: impl std::fmt::Display) -> Error {
        Error::Input(format!(
            "the weights of ESM-2 are not at hand: {cause}. Save {} in a folder, and name that folder with --esm or MARGINAL_ESM; or use the ranker `default`, which needs none",
            self.url()
        ))
    }

    /// Copies `from`, which has about `size` bytes, and fails unless they are this model's.
    pub(super) fn copy_checked(
        &self,
        mut from: impl Read,
        mut to: impl Write,
        (stage, size): (&'static str, u64),
        progress: &Progress,
    ) -> Result<()> {
        const MEGABYTE: u64 = 1 << 20;
        progress.start(stage, size.div_ceil(MEGABYTE) as usize);
        let (mut digest, mut block) = (Sha256::new(), Vec::new());
        while (&mut from)
            .take(MEGABYTE)
            .read_to_end(&mut block)
            .map_err(|error| self.lacking(error))?
            > 0
        {
            digest.update(&block);
            to.write_all(&block).map_err(Error::io(FILE))?;
            block.clear();
            progress.step()?;
        }
        match hex::encode(digest.finalize()) {
            found if found.eq_ignore_ascii_case(&self.sha256) => Ok(()),
            found => Err(self.lacking(format_args!(
                "{FILE} has the SHA-256 {found}, and {} has {}",
                self.name, self.sha256
            ))),
        }
    }
}
