//! Writing down a network, layer by layer.

use std::collections::HashMap;

use super::input::Input;
use super::layer::{Layer, Network, Operation};

/// Each method adds a layer and returns its name.
#[derive(Default)]
pub struct Blueprint {
    layers: Vec<Layer>,
    widths: HashMap<String, usize>,
}

impl Blueprint {
    fn push(
        &mut self,
        name: &str,
        operation: Operation,
        of: &[&str],
        over: Option<&str>,
        width: Option<usize>,
    ) -> String {
        self.widths
            .extend(width.map(|width| (name.to_owned(), width)));
        self.layers.push(Layer {
            name: name.to_owned(),
            operation,
            of: of.iter().map(|&name| name.to_owned()).collect(),
            over: over.map(str::to_owned),
            inputs: Vec::new(),
        });
        name.to_owned()
    }

    /// `operation` is [`Operation::Nodes`] or [`Operation::Links`].
    pub fn input(&mut self, name: &str, operation: Operation, inputs: Vec<Input>) -> String {
        let name = self.push(name, operation, &[], None, None);
        self.layers.last_mut().expect("just pushed").inputs = inputs;
        name
    }

    pub fn linear(&mut self, name: &str, of: &str, width: usize) -> String {
        self.push(name, Operation::Linear, &[of], None, Some(width))
    }

    pub fn relu(&mut self, name: &str, of: &str, width: usize) -> String {
        self.push(name, Operation::Relu, &[of], None, Some(width))
    }

    pub fn concatenate(&mut self, name: &str, of: &[&str]) -> String {
        self.push(name, Operation::Concatenate, of, None, None)
    }

    pub fn add(&mut self, name: &str, of: [&str; 2]) -> String {
        self.push(name, Operation::Add, &of, None, None)
    }

    pub fn mean(&mut self, name: &str, of: &str, over: &str) -> String {
        self.push(name, Operation::Mean, &[of], Some(over), None)
    }

    /// `of` are the links, the receivers and the senders.
    pub fn messages(&mut self, name: &str, of: [&str; 3], over: &str, width: usize) -> String {
        self.push(name, Operation::Messages, &of, Some(over), Some(width))
    }

    /// The network, with every weight 0.
    pub fn finish(self) -> Network {
        Network::new(self.layers, |name| self.widths.get(name).copied()).expect("a sound blueprint")
    }
}
