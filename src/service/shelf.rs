//! The names that rankers and pKa models are stored under.

use super::problem::{Problem, Result};
use crate::ranking::RESERVED;

/// The rule of [`StoredName::new`], for the specification.
pub const NAME_PATTERN: &str = "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$";

#[derive(Clone, Copy, PartialEq, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
pub enum Shelf {
    Rankers,
    PkaModels,
}

#[derive(Clone)]
pub struct StoredName {
    pub shelf: Shelf,
    pub name: String,
}

impl StoredName {
    /// A name that may be stored under. It is safe in a URL, a header and a file name.
    pub fn new(shelf: Shelf, name: String) -> Result<Self> {
        let is_plain = name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
        if !is_plain
            || name.len() > 64
            || !name.starts_with(|first: char| first.is_ascii_alphanumeric())
        {
            return Err(Problem::bad_request(format_args!(
                "the name is {name:?}; expected up to 64 letters, digits, dots, hyphens or underscores, beginning with a letter or digit"
            )));
        }
        match (Self { shelf, name }) {
            stored if stored.is_built_in() => Err(Problem::conflict(format_args!(
                "`{}` is built in, and cannot be replaced or deleted",
                stored.name
            ))),
            stored => Ok(stored),
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.shelf == Shelf::Rankers && RESERVED.contains(&self.name.as_str())
    }

    fn collection(&self) -> &'static str {
        match self.shelf {
            Shelf::Rankers => "/v1/rankers",
            Shelf::PkaModels => "/v1/pka/models",
        }
    }

    pub fn location(&self) -> String {
        format!("{}/{}", self.collection(), self.name)
    }

    pub fn missing(&self) -> Problem {
        Problem::not_found(format_args!(
            "nothing is stored as {:?}; GET {} lists the names",
            self.name,
            self.collection()
        ))
    }

    pub fn taken(&self) -> Problem {
        Problem::conflict(format_args!(
            "{} exists; choose another name, delete it, or replace it with PUT",
            self.location()
        ))
    }
}
