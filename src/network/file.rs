//! A network as files hold it: its layers, and a named tensor for each weight and bias.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use half::f16;
use half::slice::HalfFloatSliceExt;
use half::vec::HalfFloatVecExt;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::layer::{Layer, Network};

/// Larger weights could overflow.
const LARGEST_WEIGHT: f32 = 100.0;

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "server", schema(as = Network))]
pub struct NetworkFile {
    layers: Vec<Layer>,
    /// `LAYER.weight`, of shape [inputs, outputs], and `LAYER.bias`.
    tensors: BTreeMap<String, Tensor>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
struct Tensor {
    shape: Vec<usize>,
    /// Base64 of little-endian half-precision numbers, row by row.
    data: String,
}

pub fn encode_halves(values: &[f32]) -> String {
    let halves = Vec::<f16>::from_f32_slice(values);
    BASE64_STANDARD.encode(
        halves
            .iter()
            .map(|half| half.to_le_bytes())
            .collect::<Vec<_>>()
            .as_flattened(),
    )
}

/// Fills `values`; `None` unless `text` holds just so many, all of a sound size.
pub fn decode_halves(text: &str, values: &mut [f32]) -> Option<()> {
    let bytes = BASE64_STANDARD
        .decode(text)
        .ok()
        .filter(|bytes| bytes.len() == 2 * values.len())?;
    let pairs = bytes.as_chunks().0.iter();
    let halves: Vec<f16> = pairs.map(|&pair| f16::from_le_bytes(pair)).collect();
    halves.convert_to_f32_slice(values);
    let is_sound = |sound, value: &f32| sound & (value.abs() <= LARGEST_WEIGHT);
    values.iter().fold(true, is_sound).then_some(())
}

impl Network {
    /// Each tensor's name, shape and place among the parameters.
    fn tensors(&self) -> Vec<(String, Vec<usize>, std::ops::Range<usize>)> {
        let mut tensors = Vec::new();
        for (Layer { name, .. }, step) in self.layers.iter().zip(&self.steps) {
            let (all, width) = (&step.parameters, step.width);
            if !all.is_empty() {
                let bias = all.end - width;
                let shape = vec![all.len() / width - 1, width];
                tensors.push((format!("{name}.weight"), shape, all.start..bias));
                tensors.push((format!("{name}.bias"), vec![width], bias..all.end));
            }
        }
        tensors
    }

    fn from_file(
        NetworkFile {
            layers,
            mut tensors,
        }: NetworkFile,
    ) -> Result<Self, String> {
        let width = |name: &str| {
            tensors
                .get(&format!("{name}.weight"))?
                .shape
                .last()
                .copied()
        };
        let mut network = Self::new(layers, width)?;
        for (name, shape, place) in network.tensors() {
            let tensor = tensors.remove(&name).filter(|tensor| tensor.shape == shape);
            tensor
                .and_then(|tensor| decode_halves(&tensor.data, &mut network.parameters[place]))
                .ok_or_else(|| format!("its layers do not fit together: expected a tensor `{name}` of shape {shape:?}, with no value beyond ±{LARGEST_WEIGHT}"))?;
        }
        match tensors.keys().next() {
            Some(name) => Err(format!("no layer uses the tensor `{name}`")),
            None => Ok(network),
        }
    }
}

impl Serialize for Network {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let tensors = self.tensors().into_iter().map(|(name, shape, place)| {
            let data = encode_halves(&self.parameters[place]);
            (name, Tensor { shape, data })
        });
        NetworkFile {
            layers: self.layers.clone(),
            tensors: tensors.collect(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Network {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_file(NetworkFile::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
