//! What a network is: a list of named layers, each an operation on earlier ones, and their weights.

use std::ops::Range;

use half::f16;
use serde::{Deserialize, Serialize};

use super::input::Input;
use super::matrix::Matrix;
use super::region::MEAN_BLOCK;

/// These bound the time and memory that an uploaded network can ask for.
const MOST_LAYERS: usize = 256;
const MOST_COLUMNS: usize = 16_384;
/// A layer with a row for each link counts for so many with a row for each node.
const LINK_COST: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "server", schema(as = LayerOperation))]
pub enum Operation {
    /// Its `inputs` side by side, a row for each node.
    Nodes,
    /// The same, with a row for each link.
    Links,
    /// A layer times `weight`, plus `bias`.
    Linear,
    /// The same, rectified.
    Relu,
    Concatenate,
    Add,
    /// A layer's weighted mean `over` a region around each node.
    Mean,
    /// Of links, receivers and senders: an eighth of the weighted sum `over` each node's links of
    /// relu(link × `weight` + `bias` + receiver + sender).
    Messages,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "server", schema(as = NetworkLayer))]
pub struct Layer {
    pub name: String,
    pub operation: Operation,
    /// The earlier layers that it reads.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub of: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub over: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
}

/// A layer with its names looked up.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    pub sources: Vec<usize>,
    pub width: usize,
    pub per_link: bool,
    /// Its weight matrix and, as a last row, its bias; empty if it has none.
    pub parameters: Range<usize>,
}

/// Layers that are known to fit together, and their weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub(super) layers: Vec<Layer>,
    pub(super) steps: Vec<Step>,
    pub(super) parameters: Vec<f32>,
}

impl Network {
    /// With every weight 0. `width` gives that of each layer that has weights, by its name.
    pub(super) fn new(
        layers: Vec<Layer>,
        width: impl Fn(&str) -> Option<usize>,
    ) -> Result<Self, String> {
        let (mut steps, mut columns) = (Vec::new(), 0);
        for (k, layer) in layers.iter().enumerate() {
            let step = step(layer, &layers[..k], &steps, width(&layer.name))
                .ok_or_else(|| format!("its layers do not fit together at `{}`", layer.name))?;
            columns += step.width * if step.per_link { LINK_COST } else { 1 };
            if k == MOST_LAYERS || columns > MOST_COLUMNS {
                return Err(format!(
                    "a network has more than {MOST_LAYERS} layers or {MOST_COLUMNS} values for each residue"
                ));
            }
            steps.push(step);
        }
        let count = steps.last().map_or(0, |last| last.parameters.end);
        Ok(Self {
            layers,
            steps,
            parameters: vec![0.0; count],
        })
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// Every weight and bias, in the order of the layers.
    pub fn parameters(&self) -> &[f32] {
        &self.parameters
    }

    pub fn parameters_mut(&mut self) -> &mut [f32] {
        &mut self.parameters
    }

    /// Each weighted layer's place among the parameters, and its width.
    pub fn weighted(&self) -> impl Iterator<Item = (Range<usize>, usize)> {
        let steps = self.steps.iter().filter(|step| !step.parameters.is_empty());
        steps.map(|step| (step.parameters.clone(), step.width))
    }

    /// Rounds the weights as a file would, so that it gives the same once it is stored.
    pub fn round(&mut self) {
        for value in &mut self.parameters {
            *value = f16::from_f32(*value).to_f32();
        }
    }

    pub(super) fn index(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| layer.name == name)
    }

    /// Whether it has a layer of this name, with a row for each node and at least `width` columns.
    pub fn gives(&self, name: &str, width: usize) -> bool {
        self.index(name)
            .is_some_and(|k| !self.steps[k].per_link && self.steps[k].width >= width)
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.layers.iter().flat_map(|layer| &layer.inputs)
    }

    /// What [`run`](Self::run) takes: a matrix for each input layer.
    pub fn gather(&self, mut measure: impl FnMut(&str) -> Matrix) -> Vec<Matrix> {
        let layers = self.layers.iter().filter(|layer| !layer.inputs.is_empty());
        layers
            .map(|layer| Input::gather(&layer.inputs, &mut measure))
            .collect()
    }
}

fn step(layer: &Layer, earlier: &[Layer], steps: &[Step], width: Option<usize>) -> Option<Step> {
    use Operation::*;
    let find = |name: &String| earlier.iter().position(|layer| layer.name == *name);
    let sources: Vec<usize> = layer.of.iter().map(find).collect::<Option<_>>()?;
    let of: Vec<(usize, bool)> = sources
        .iter()
        .map(|&k| (steps[k].width, steps[k].per_link))
        .collect();
    let fits = |width: &usize| (1..=MOST_COLUMNS).contains(width);
    // Products are made of whole vectors.
    let width = width.filter(|width| fits(width) && width % 16 == 0);
    let (width, per_link, depth) = match (layer.operation, &of[..]) {
        (Nodes | Links, [])
            if layer
                .inputs
                .iter()
                .all(|input| fits(&input.width) && input.is_sound()) =>
        {
            let width = layer.inputs.iter().map(|input| input.width).sum();
            (width, layer.operation == Links, None)
        }
        (Linear | Relu, &[(depth, per_link)]) => (width?, per_link, Some(depth)),
        (Concatenate, &[(_, per_link), ..]) if of.iter().all(|part| part.1 == per_link) => {
            (of.iter().map(|part| part.0).sum(), per_link, None)
        }
        (Add, &[a, b]) if a == b => (a.0, a.1, None),
        (Mean, &[(width, false)]) if width % MEAN_BLOCK == 0 => (width, false, None),
        (Messages, &[(depth, true), receivers, senders])
            if receivers == senders && senders == (width?, false) =>
        {
            (width?, false, Some(depth))
        }
        _ => return None,
    };
    let start = steps.last().map_or(0, |last| last.parameters.end);
    let is_sound = fits(&width)
        && find(&layer.name).is_none()
        && layer.inputs.is_empty() != of.is_empty()
        && layer.over.is_some() == matches!(layer.operation, Mean | Messages);
    is_sound.then(|| Step {
        sources,
        width,
        per_link,
        parameters: start..start + depth.map_or(0, |depth| (depth + 1) * width),
    })
}
