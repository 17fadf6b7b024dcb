//! Solving a changed part of a solved field again, with the messages from the rest held fixed.
//! The Bethe free energy is stationary in the messages, so the error is of second order in how
//! far those would have moved.

use super::bethe::{Beliefs, Share};
use super::field::{Edge, Node};
use super::potentials::Potentials;
use super::propagate::Messages;

/// A field at its fixed point.
pub struct Solution<'a, const T: usize> {
    pub potentials: Potentials<'a, T>,
    pub messages: Messages,
    pub beliefs: Beliefs<T>,
    pub converged: bool,
}

impl<'a, const T: usize> Solution<'a, T> {
    pub fn new(potentials: Potentials<'a, T>, tolerance: f32) -> Self {
        let mut messages = Messages::default();
        let converged = potentials.sum_product(&mut messages, tolerance);
        Self {
            beliefs: potentials.beliefs(&messages),
            potentials,
            messages,
            converged,
        }
    }

    /// Each of node u's edges, with the node at its other end.
    pub fn edges(&self, u: usize) -> impl Iterator<Item = (u32, &Edge)> {
        let edges = &self.potentials.mrf.edges;
        let incidences = self.potentials.incidences(u).iter();
        incidences.map(|incidence| (incidence.peer, &edges[incidence.edge as usize]))
    }

    /// Node u with the messages from the peers that are `held` made part of it, and the share
    /// that it then has of the solution, without the edges to them.
    pub fn holding(&self, u: usize, held: impl Fn(u32) -> bool) -> (Node, Share<T>) {
        let field = &self.potentials;
        let (mut node, mut share) = (field.mrf.nodes[u].clone(), self.beliefs.shares[u]);
        let inbox = self.messages.blocks[u / field.block][field.inboxes[u]..].chunks(node.stride());
        for (incidence, message) in field.incidences(u).iter().zip(inbox) {
            if held(incidence.peer) {
                node.favour(|state| message[state]);
                share = share.plus(-0.5, &self.beliefs.edges[incidence.edge as usize]);
                let marginal = self.beliefs.marginals[u].iter().zip(message);
                share.entropy += marginal
                    .map(|(belief, message)| belief * message)
                    .sum::<f32>();
            }
        }
        (node, share)
    }
}
