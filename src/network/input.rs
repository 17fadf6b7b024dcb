//! A network's named inputs, and the scales that bring them to about unit size.

use serde::{Deserialize, Serialize};

use super::matrix::Matrix;

/// The network reads `scale × value + offset`, with the value first held within `range`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "server", schema(as = NetworkInput))]
pub struct Input {
    pub name: String,
    /// How many columns it fills.
    pub width: usize,
    pub scale: f32,
    pub offset: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f32; 2]>,
}

impl Input {
    /// One that is read as it is.
    pub fn plain(name: &str, width: usize) -> Self {
        Self {
            name: name.to_owned(),
            width,
            scale: 1.0,
            offset: 0.0,
            range: None,
        }
    }

    pub(super) fn is_sound(&self) -> bool {
        self.scale.abs() <= 1e6
            && self.offset.abs() <= 1e6
            && self.range.is_none_or(|[lower, upper]| lower <= upper)
    }

    pub fn scaled(&self, value: f32) -> f32 {
        let [lower, upper] = self.range.unwrap_or([f32::MIN, f32::MAX]);
        self.scale * value.max(lower).min(upper) + self.offset
    }

    /// The inputs side by side and scaled, from `measure`, which gives each one's raw columns.
    pub fn gather(inputs: &[Self], mut measure: impl FnMut(&str) -> Matrix) -> Matrix {
        if let [only] = inputs
            && *only == Self::plain(&only.name, only.width)
        {
            return measure(&only.name);
        }
        let width = inputs.iter().map(|input| input.width).sum();
        let (mut all, mut start) = (Matrix::zeros(0, width), 0);
        for input in inputs {
            let raw = measure(&input.name);
            all.values.resize(raw.height() * width, 0.0);
            let rows = all.values.chunks_exact_mut(width);
            for (row, raw) in rows.zip(raw.values.chunks_exact(raw.width)) {
                for (slot, &value) in row[start..].iter_mut().zip(raw) {
                    *slot = input.scaled(value);
                }
            }
            start += input.width;
        }
        all
    }
}
