//! Contacts from a sequence alone, by the protein language model ESM-2 (Lin et al., Science
//! 379:1123, 2023), on the CPU.

mod attention;
mod contacts;
#[cfg(feature = "download")]
mod download;
mod model;
mod panel;
mod store;
mod transformer;
mod weights;

pub use contacts::{Contact, ContactPredictor};
pub use model::LanguageModel;
pub use store::Store;
