//! Structures sent as JSON, turned into the parts that a multipart body would have had, one file
//! at a time.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use super::Upload;
use super::spool::Spool;
use crate::service::problem::{Problem, Result};
use crate::{Error, Limits};

/// The other fields hold one file each.
const LISTS: [&str; 2] = ["decoys", "targets"];
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// No structure file or archive begins so.
pub fn looks_like_json(start: &[u8]) -> bool {
    let start = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start);
    matches!(start.trim_ascii_start(), [b'{' | b'[', ..])
}

fn text(body: &Upload) -> io::Result<impl BufRead> {
    let mut text = body.reader(&body.files[0])?;
    if text.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
        text.consume(BYTE_ORDER_MARK.len());
    }
    Ok(text)
}

fn refusal(error: serde_json::Error) -> Problem {
    match error {
        _ if error.is_io() => error.into(),
        _ if error.is_data() => Error::Input(format!("the JSON body: {error}")).into(),
        _ => Problem::bad_request(format_args!("the JSON body: {error}")),
    }
}

/// That the body is objects or arrays, as the rows of a table are.
pub fn check_syntax(body: &Upload) -> Result<()> {
    let mut text = text(body)?;
    if !looks_like_json(text.fill_buf()?) {
        return Err(Problem::bad_request(
            "the JSON body: expected an array of rows, or an object",
        ));
    }
    let mut values =
        serde_json::Deserializer::from_reader(BufReader::new(text)).into_iter::<de::IgnoredAny>();
    values
        .try_for_each(|value| value.map(drop))
        .map_err(refusal)
}

pub fn unpack(body: &Upload, fields: &[&str], folder: &Path, limits: &Limits) -> Result<Upload> {
    let unspooled = Cell::new(0);
    let mut unpacking = Unpacking {
        limits,
        fields,
        spool: Spool::new(folder),
        unspooled: &unspooled,
        failure: None,
    };
    let counted = Counted {
        body: text(body)?,
        unspooled: &unspooled,
        most: limits.file_bytes,
    };
    let mut json =
        serde_json::Deserializer::from_reader(BufReader::with_capacity(1 << 16, counted));
    let outcome = json
        .deserialize_map(Body(&mut unpacking))
        .and_then(|()| json.end());
    limits.check_file_bytes(unspooled.get(), "a file's size in bytes")?;
    unpacking.failure.map_or(outcome.map_err(refusal), Err)?;
    Ok(unpacking.spool.finish()?)
}

/// Ends early once a single value is longer than any file may be, since serde_json holds it whole.
struct Counted<'a, R> {
    body: R,
    unspooled: &'a Cell<u64>,
    most: u64,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = self
            .most
            .saturating_add(1)
            .saturating_sub(self.unspooled.get());
        let read = (&mut self.body).take(room).read(buffer)?;
        self.unspooled.set(self.unspooled.get() + read as u64);
        Ok(read)
    }
}

struct Unpacking<'a> {
    limits: &'a Limits,
    fields: &'a [&'a str],
    spool: Spool,
    unspooled: &'a Cell<u64>,
    /// Serde's errors have no room for a status.
    failure: Option<Problem>,
}

impl Unpacking<'_> {
    fn add<E: de::Error>(
        &mut self,
        field: &str,
        name: Option<&str>,
        content: &str,
    ) -> Result<(), E> {
        self.unspooled.set(0);
        let mut add = || {
            self.spool.begin(field, name, self.limits)?;
            for piece in content.as_bytes().chunks(1 << 20) {
                if self.spool.push(piece) {
                    self.spool.spill()?;
                }
            }
            Ok(())
        };
        add().map_err(|problem: Problem| E::custom(self.failure.insert(problem)))
    }
}

struct Body<'u, 'a>(&'u mut Unpacking<'a>);

impl<'de> Visitor<'de> for Body<'_, '_> {
    type Value = ();

    fn expecting(&self, to: &mut fmt::Formatter) -> fmt::Result {
        write!(
            to,
            r#"{{"{}": [{{"name": ..., "content": ...}}]}}"#,
            self.0
                .fields
                .iter()
                .find(|field| LISTS.contains(field))
                .unwrap_or(&LISTS[0])
        )
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            let Some(field) = self.0.fields.iter().find(|field| **field == key) else {
                return Err(de::Error::custom(format_args!(
                    "there is no field `{key:.60}`; expected one of: {}",
                    self.0.fields.join(", ")
                )));
            };
            map.next_value_seed(Files {
                unpacking: self.0,
                field,
                shape: if LISTS.contains(field) {
                    Shape::List
                } else {
                    Shape::One
                },
            })?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    List,
    /// In a list: a [`TextFile`].
    Item,
    /// A [`TextFile`], its text alone, or null.
    One,
}

struct Files<'u, 'a> {
    unpacking: &'u mut Unpacking<'a>,
    field: &'a str,
    shape: Shape,
}

impl<'de> de::DeserializeSeed<'de> for Files<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Files<'_, '_> {
    type Value = ();

    fn expecting(&self, to: &mut fmt::Formatter) -> fmt::Result {
        let lead = ["a list of ", "", "text or "][self.shape as usize];
        write!(
            to,
            r#"{lead}{{"name": ..., "content": ...}} in `{}`"#,
            self.field
        )
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.require(self.shape == Shape::One, "null")
    }

    fn visit_str<E: de::Error>(self, content: &str) -> Result<(), E> {
        self.require(self.shape == Shape::One, "text")?;
        self.unpacking.add(self.field, None, content)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        self.require(self.shape != Shape::List, "an object")?;
        let file: TextFile =
            de::Deserialize::deserialize(de::value::MapAccessDeserializer::new(map))?;
        self.unpacking
            .add(self.field, file.name.as_deref(), &file.content)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        self.require(self.shape == Shape::List, "a list")?;
        while list
            .next_element_seed(Files {
                unpacking: self.unpacking,
                field: self.field,
                shape: Shape::Item,
            })?
            .is_some()
        {}
        Ok(())
    }
}

impl Files<'_, '_> {
    /// The error does not quote what was found, which may be a whole file.
    fn require<E: de::Error>(&self, fits: bool, found: &str) -> Result<(), E> {
        fits.then_some(())
            .ok_or_else(|| E::invalid_type(de::Unexpected::Other(found), self))
    }
}

/// A structure file inside JSON.
#[derive(serde::Deserialize, utoipa::ToSchema)]
pub struct TextFile {
    /// It may hold folders, as in `T1024/native.pdb`.
    name: Option<String>,
    /// The file's text.
    content: String,
}
