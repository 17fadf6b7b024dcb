//! JSON rows: an array of objects or of arrays, such an array inside an object (as `pka table`
//! writes), one object a line, or an object of columns. Rows are taken one at a time, so that
//! no tree of the whole file is built.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::de::{DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::{Grid, header};
use crate::{Error, Limits, Result};

/// The keys under which an object may hold its rows.
const HOLDERS: &[&str] = &[
    "sites", "rows", "data", "records", "items", "results", "table",
];

/// The JSON in `text`, if that is what follows any comments. A title in brackets is not JSON.
pub fn find(text: &str) -> Option<&str> {
    let before = text
        .split_inclusive('\n')
        .take_while(|line| line.trim().is_empty() || header::is_comment(line));
    let json = text[before.map(str::len).sum()..]
        .trim_end()
        .trim_end_matches('`');
    let mut marks = json.chars().filter(|c| !c.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('['), None | Some('{' | '[' | ']')) | (Some('{'), _)
    )
    .then_some(json)
}

/// Python writes a gap as a bare `NaN`, which JSON does not have.
fn with_nulls(json: &str) -> Cow<'_, str> {
    if !json.contains("NaN") {
        return json.into();
    }
    let mut quoted = false;
    let pieces = json.split_inclusive('"').map(|piece| {
        let text = if quoted {
            Cow::from(piece)
        } else {
            piece.replace("NaN", "null").into()
        };
        let escapes = piece
            .bytes()
            .rev()
            .skip(1)
            .take_while(|&b| b == b'\\')
            .count();
        quoted ^= !quoted || escapes % 2 == 0;
        text
    });
    pieces.collect::<String>().into()
}

pub fn read(name: &str, text: &str, limits: &Limits) -> Result<Grid> {
    let mut rows = Rows {
        names: Vec::new(),
        indices: HashMap::new(),
        body: Grid::default(),
        limits,
        refusal: None,
        begun: false,
    };
    let text = with_nulls(text);
    let mut parser = serde_json::Deserializer::from_str(&text);
    // Asking the parser whether more follows would count the lines so far, for every row.
    let error = loop {
        rows.begun = false;
        if let Err(error) = (&mut rows).deserialize(&mut parser) {
            break error;
        }
    };
    if rows.begun || !error.is_eof() {
        return Err(rows
            .refusal
            .unwrap_or_else(|| Error::Input(format!("{name} is not JSON rows: {error}"))));
    }
    // Only now is the header complete.
    let mut grid = Grid::default();
    grid.push(0, rows.names.iter().map(String::as_str), limits)?;
    for row in 0..rows.body.rows.len() {
        grid.push(rows.body.rows[row].1, rows.body.cells(row), limits)?;
    }
    Ok(grid)
}

struct Rows<'a> {
    names: Vec<String>,
    indices: HashMap<String, usize>,
    body: Grid,
    limits: &'a Limits,
    /// A limit that was passed, which serde's error cannot carry.
    refusal: Option<Error>,
    /// Whether an array or an object is open, so that the end of the text would cut it short.
    begun: bool,
}

impl Rows<'_> {
    fn add(&mut self, row: Value) -> Result<(), &'static str> {
        let mut cells = Vec::new();
        match row {
            Value::Object(fields) => self.spread(fields, &mut cells),
            Value::Array(values) => cells.extend(values.into_iter().map(text)),
            _ => return Err("a row must be an object or an array"),
        }
        let pushed = self.body.push(
            self.body.rows.len() + 1,
            cells.iter().map(String::as_str),
            self.limits,
        );
        self.refusal = pushed.err();
        self.refusal
            .as_ref()
            .map_or(Ok(()), |_| Err("past a limit"))
    }

    /// An inner object, such as `predictions`, gives columns of its own. `markers` come last,
    /// and so take the place of their gaps.
    fn spread(&mut self, fields: Map<String, Value>, cells: &mut Vec<String>) {
        for (name, value) in fields {
            match value {
                Value::Object(inner) => self.spread(inner, cells),
                value => {
                    let index = *self.indices.entry(name).or_insert_with_key(|name| {
                        self.names.push(name.clone());
                        self.names.len() - 1
                    });
                    cells.resize(cells.len().max(index + 1), String::new());
                    cells[index] = text(value);
                }
            }
        }
    }

    /// An object that held no rows is itself one, or else holds columns.
    fn add_object(&mut self, fields: Map<String, Value>) -> Result<(), &'static str> {
        let column = |value: &Value| match value {
            Value::Array(values) => Some(values.clone()),
            // As pandas writes them, keyed by the row's number.
            Value::Object(values) => Some(values.values().cloned().collect()),
            _ => None,
        };
        if let Some(rows) = fields
            .values()
            .filter_map(Value::as_array)
            .find(|rows| rows.first().is_some_and(Value::is_object))
        {
            return rows.iter().try_for_each(|row| self.add(row.clone()));
        }
        let Some(columns) = fields
            .values()
            .map(column)
            .collect::<Option<Vec<Vec<Value>>>>()
        else {
            return self.add(Value::Object(fields));
        };
        if columns
            .iter()
            .any(|column| column.len() != columns[0].len())
        {
            return Err("the columns differ in length");
        }
        (0..columns.first().map_or(0, Vec::len)).try_for_each(|row| {
            self.add(Value::Object(
                fields
                    .keys()
                    .cloned()
                    .zip(columns.iter().map(|column| column[row].clone()))
                    .collect(),
            ))
        })
    }
}

fn text(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    }
}

impl<'de> DeserializeSeed<'de> for &mut Rows<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Rows<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an array of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<(), A::Error> {
        self.begun = true;
        while let Some(row) = rows.next_element()? {
            self.add(row).map_err(A::Error::custom)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.begun = true;
        let (mut fields, mut held) = (Map::new(), false);
        while let Some(name) = entries.next_key::<String>()? {
            if HOLDERS.contains(&name.as_str()) {
                entries.next_value_seed(&mut *self)?;
                held = true;
            } else {
                fields.insert(name, entries.next_value()?);
            }
        }
        if !held {
            return self.add_object(fields).map_err(A::Error::custom);
        }
        // Rows that are arrays have their header beside them.
        if let (true, Some(Value::Array(names))) = (self.names.is_empty(), fields.remove("columns"))
        {
            self.names.extend(names.into_iter().map(text));
        }
        Ok(())
    }
}
