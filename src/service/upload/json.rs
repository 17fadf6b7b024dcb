//! Structures sent as JSON, turned into the parts that a multipart body would have had, one file
//! at a time.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use super::spool::Spool;
use super::{Upload, WHOLE_BODY};
use crate::Error;
use crate::service::plan::Context;
use crate::service::problem::{Problem, Result};

/// None unless the whole body is JSON, as no structure file or archive is.
pub fn unpack_json(context: &Context, fields: &[&str]) -> Result<Option<Upload>> {
    let mut body = match context.upload.parts.as_slice() {
        [part] if part.field == WHOLE_BODY => context.upload.reader(part)?,
        _ => return Ok(None),
    };
    if body.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
        body.consume(3);
    }
    if !matches!(body.fill_buf()?.trim_ascii_start(), [b'{' | b'[', ..]) {
        return Ok(None);
    }
    let unspooled = Cell::new(0);
    let mut unpacking = Unpacking {
        context,
        fields,
        spool: Spool::new(context.app.store.uploads()),
        unspooled: &unspooled,
        failure: None,
    };
    let counted = Counted {
        body,
        unspooled: &unspooled,
        most: context.limits().file_bytes,
    };
    let mut json =
        serde_json::Deserializer::from_reader(BufReader::with_capacity(1 << 16, counted));
    let outcome = json
        .deserialize_map(Body(&mut unpacking))
        .and_then(|()| json.end());
    context
        .limits()
        .check_file_bytes(unspooled.get(), "a file's size in bytes")?;
    match (unpacking.failure, outcome) {
        (Some(problem), _) => Err(problem),
        (_, Err(error)) if error.is_io() => Err(error.into()),
        (_, Err(error)) if error.is_data() => {
            Err(Error::Input(format!("the JSON body: {error}")).into())
        }
        (_, Err(error)) => Err(Problem::bad_request(format_args!("the JSON body: {error}"))),
        (_, Ok(())) => Ok(Some(unpacking.spool.finish()?)),
    }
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
    context: &'a Context<'a>,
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
            self.context.progress.check()?;
            self.spool.begin(field, name, self.context.limits())?;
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
            self.0.fields[0]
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
            })?;
        }
        Ok(())
    }
}

/// A field's value: a file's text, a named file, a list of these, or null.
struct Files<'u, 'a> {
    unpacking: &'u mut Unpacking<'a>,
    field: &'a str,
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
        write!(
            to,
            r#"text or {{"name": ..., "content": ...}} in `{}`"#,
            self.field
        )
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E: de::Error>(self, content: &str) -> Result<(), E> {
        self.unpacking.add(self.field, None, content)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        let file: TextFile =
            de::Deserialize::deserialize(de::value::MapAccessDeserializer::new(map))?;
        self.unpacking
            .add(self.field, file.name.as_deref(), &file.content)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list
            .next_element_seed(Files {
                unpacking: self.unpacking,
                field: self.field,
            })?
            .is_some()
        {}
        Ok(())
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
