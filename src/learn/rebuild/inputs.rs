//! Choosing the judges' inputs, and their scales.

use crate::network::{Input, Matrix};
use crate::ranking::Features;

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
    /// The free energy of binding and its terms, in the judges of interfaces
    Binding,
}

impl Group {
    fn has(self, input: &str) -> bool {
        input.starts_with(match self {
            Self::Entropy => "field.entropy",
            Self::Field => "field.",
            Self::Identity => "identity.",
            Self::Threading => "threading.",
            Self::Pairs => "pairs.",
            Self::Binding => "binding.",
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
            Self::Threading | Self::Binding => features,
            Self::Pairs => Features {
                pair: 0.0,
                ..features
            },
        }
    }
}

/// The inputs of these names and widths, each with mean 0 and variance 1 over its `values`. One that
/// never varies is left out, as nothing could be learned of it. Those of several columns are left as they are.
pub(super) fn standardised<'a, I: Iterator<Item = f32>>(
    names: impl Iterator<Item = (&'a str, usize)>,
    without: Option<Group>,
    values: impl Fn(&'a str) -> I,
) -> Vec<Input> {
    let input = |(name, width)| {
        if width > 1 {
            return Some(Input::plain(name, width));
        }
        let [count, sum, squares] = values(name)
            .map(f64::from)
            .fold([0.0; 3], |[n, s, q], x| [n + 1.0, s + x, q + x * x]);
        let mean = sum / count;
        let (mean, deviation) = (mean as f32, (squares / count - mean * mean).sqrt() as f32);
        (deviation > 1e-4).then(|| Input {
            scale: deviation.recip(),
            offset: -mean / deviation,
            range: Some([mean - REACH * deviation, mean + REACH * deviation]),
            ..Input::plain(name, 1)
        })
    };
    names
        .filter(|own| !without.is_some_and(|group| group.has(own.0)))
        .filter_map(input)
        .collect()
}

/// `measure`, but if `is_hidden`, as it would be for a model that came with no confidence.
pub(super) fn without_confidence(
    is_hidden: bool,
    measure: impl Fn(&str) -> Matrix + Sync,
) -> impl Fn(&str) -> Matrix + Sync {
    move |name| {
        let mut values = measure(name);
        if is_hidden && name.starts_with("confidence.") {
            values.values.fill(0.0);
        }
        values
    }
}
