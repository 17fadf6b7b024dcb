//! Choosing the judges' inputs, and their scales.

use crate::network::Input;
use crate::ranking::Features;
use crate::ranking::networks::evidence::{Evidence, MEASURES};

/// Values are held within so many standard deviations of their mean.
const REACH: f32 = 5.0;

/// A group of a judge's inputs, which an experiment can leave out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Group {
    /// The entropy from belief propagation
    Entropy,
    /// Everything from belief propagation, its entropy too
    Field,
    /// How well each amino acid suits its place, by the encoder
    Identity,
    /// The encoder's own lDDT and register
    Threading,
    /// The pair potential
    Pairs,
}

impl Group {
    pub(super) fn has(self, input: &str) -> bool {
        input.starts_with(match self {
            Self::Entropy => "field.entropy",
            Self::Field => "field.",
            Self::Identity => "identity.",
            Self::Threading => "threading.",
            Self::Pairs => "pairs.",
        })
    }

    /// Takes the group out of a residue's features, too.
    pub(super) fn remove(self, features: Features) -> Features {
        let Features {
            quality,
            identity,
            pair,
            ..
        } = features;
        match self {
            Self::Entropy => Features {
                entropy: 0.0,
                free_energy: features.free_energy + features.entropy,
                ..features
            },
            Self::Field => Features {
                quality,
                identity,
                pair,
                ..Features::default()
            },
            Self::Identity => Features {
                identity: 0.0,
                ..features
            },
            Self::Threading => features,
            Self::Pairs => Features {
                pair: 0.0,
                ..features
            },
        }
    }
}

/// Every measure but those of `without`, with mean 0 and variance 1 over `models`.
pub(super) fn standardised<'a>(
    models: impl Iterator<Item = &'a Evidence> + Clone,
    without: Option<Group>,
) -> Vec<Input> {
    let wanted = MEASURES
        .iter()
        .filter(|(name, _)| !without.is_some_and(|group| group.has(name)));
    let input = |name: &str, width: usize| match width {
        1 => scale(
            name,
            models.clone().flat_map(|model| model.measure(name).values),
        ),
        _ => Input::plain(name, width),
    };
    wanted
        .map(|(name, measure)| input(name, measure.width()))
        .collect()
}

fn scale(name: &str, values: impl Iterator<Item = f32>) -> Input {
    let [count, sum, squares] = values
        .map(f64::from)
        .fold([0.0; 3], |[n, s, q], x| [n + 1.0, s + x, q + x * x]);
    let mean = sum / count;
    let (mean, deviation) = (
        mean as f32,
        (squares / count - mean * mean).max(1e-6).sqrt() as f32,
    );
    Input {
        scale: deviation.recip(),
        offset: -mean / deviation,
        range: Some([mean - REACH * deviation, mean + REACH * deviation]),
        ..Input::plain(name, 1)
    }
}
