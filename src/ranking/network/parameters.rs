//! A network's weights, which files hold as base64 of little-endian half-precision numbers.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use half::f16;
use half::slice::HalfFloatSliceExt;

#[derive(Clone, Debug, serde::Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(try_from = "String")]
#[cfg_attr(feature = "server", schema(value_type = String, as = NetworkWeights))]
pub(crate) struct Parameters(Arc<(Vec<f32>, String)>);

impl Parameters {
    /// Rounds the values as a file would, so that a ranker scores the same once it is stored.
    pub fn new(values: &[f32]) -> Self {
        let bytes: Vec<u8> = values
            .iter()
            .flat_map(|&value| f16::from_f32(value).to_le_bytes())
            .collect();
        Self::try_from(BASE64_STANDARD.encode(bytes)).expect("it was just encoded")
    }

    pub fn values(&self) -> &[f32] {
        &self.0.0
    }
}

impl TryFrom<String> for Parameters {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let bytes = BASE64_STANDARD.decode(&text)?;
        let halves: Vec<f16> = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&pair| f16::from_le_bytes(pair))
            .collect();
        Ok(Self(Arc::new((halves.to_f32_vec(), text))))
    }
}

impl serde::Serialize for Parameters {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.1)
    }
}
