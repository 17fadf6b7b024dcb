//! ESM-2's tensors, read from their safetensors file as they are needed: a layer of the largest
//! model is 80 MB, and all of it 2.6 GB.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use safetensors::tensor::{Dtype, Metadata};

use crate::{Error, Result};

const LONGEST_HEADER: u64 = 1 << 20;

#[derive(Debug)]
pub(super) struct Weights {
    path: PathBuf,
    tensors: Metadata,
    /// Where the tensors' bytes begin.
    start: u64,
}

/// A `weight` and its `bias`. The buffers are reused from layer to layer.
#[derive(Default)]
pub(super) struct Affine {
    pub weight: Vec<f32>,
    pub bias: Vec<f32>,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let read = || -> std::io::Result<_> {
            let (mut file, mut length) = (File::open(path)?, [0; 8]);
            file.read_exact(&mut length)?;
            let (length, mut header) = (u64::from_le_bytes(length), Vec::new());
            file.take(length.min(LONGEST_HEADER))
                .read_to_end(&mut header)?;
            Ok((serde_json::from_slice(&header)?, 8 + length))
        };
        let (tensors, start) = read().map_err(Error::io(path.display()))?;
        Ok(Self {
            path: path.to_owned(),
            tensors,
            start,
        })
    }

    pub fn layers(&self) -> usize {
        let has = |layer: &usize| {
            self.tensors
                .info(&format!("esm.encoder.layer.{layer}.output.dense.bias"))
                .is_some()
        };
        (0..).take_while(has).count()
    }

    pub fn read(&self, name: &str, values: &mut Vec<f32>) -> Result<()> {
        let info = self
            .tensors
            .info(&format!("esm.{name}"))
            .filter(|info| info.dtype == Dtype::F32);
        let missing = || {
            Error::Input(format!(
                "{} is not ESM-2: it has no tensor {name} of 32-bit numbers",
                self.path.display()
            ))
        };
        let (from, to) = info.ok_or_else(missing)?.data_offsets;
        values.resize((to - from) / 4, 0.0);
        let mut read = || {
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(self.start + from as u64))?;
            file.read_exact(bytemuck::cast_slice_mut(values))
        };
        read().map_err(Error::io(self.path.display()))
    }

    pub fn read_affine(&self, name: &str, affine: &mut Affine) -> Result<()> {
        self.read(&format!("{name}.weight"), &mut affine.weight)?;
        self.read(&format!("{name}.bias"), &mut affine.bias)
    }
}
