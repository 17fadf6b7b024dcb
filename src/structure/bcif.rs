//! The `_atom_site` table of BinaryCIF (Sehnal et al. 2020): MessagePack, with each column
//! under a chain of encodings. Columns are decoded row by row, so none can swell in memory.

use glam::DVec3;
use serde::Deserialize;

use super::atom::{Atom, Record, coordinate, number, occupancy};
use super::error::ReadError;
use super::mmcif::{FIELDS, REQUIRED};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    #[serde(borrow)]
    data_blocks: Vec<Block<'a>>,
}

#[derive(Deserialize)]
struct Block<'a> {
    #[serde(borrow)]
    categories: Vec<Category<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Category<'a> {
    name: &'a str,
    row_count: usize,
    columns: Vec<Column<'a>>,
}

#[derive(Deserialize)]
struct Column<'a> {
    name: &'a str,
    data: Data<'a>,
    mask: Option<Data<'a>>,
}

#[derive(Deserialize)]
struct Data<'a> {
    data: &'a [u8],
    encoding: Vec<Encoding<'a>>,
}

/// The fields of every kind of encoding together.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Encoding<'a> {
    kind: &'a str,
    r#type: Option<u8>,
    factor: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
    num_steps: Option<f64>,
    origin: Option<f64>,
    byte_count: Option<u8>,
    is_unsigned: Option<bool>,
    string_data: Option<&'a str>,
    offsets: Option<&'a [u8]>,
    offset_encoding: Option<Vec<Encoding<'a>>>,
    data_encoding: Option<Vec<Encoding<'a>>>,
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Number(f64),
    Text(&'a str),
    Absent,
}

type Values<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

/// A small map with the key `dataBlocks`, before or after two short strings.
pub(super) fn recognises(bytes: &[u8]) -> bool {
    matches!(bytes, [0x81..=0x8f | 0xde, ..])
        && memchr::memmem::find(&bytes[..bytes.len().min(256)], b"dataBlocks").is_some()
}

fn raw(bytes: &[u8], kind: u8) -> Option<Values<'_, f64>> {
    fn each<const N: usize>(bytes: &[u8], read: fn([u8; N]) -> f64) -> Values<'_, f64> {
        Box::new(bytes.as_chunks().0.iter().copied().map(read))
    }
    Some(match kind {
        1 => each(bytes, |b| i8::from_le_bytes(b).into()),
        2 => each(bytes, |b| i16::from_le_bytes(b).into()),
        3 => each(bytes, |b| i32::from_le_bytes(b).into()),
        4 => each(bytes, |b| u8::from_le_bytes(b).into()),
        5 => each(bytes, |b| u16::from_le_bytes(b).into()),
        6 => each(bytes, |b| u32::from_le_bytes(b).into()),
        32 => each(bytes, |b| f32::from_le_bytes(b).into()),
        33 => each(bytes, f64::from_le_bytes),
        _ => return None,
    })
}

/// No step gives more than `most` numbers.
fn numbers<'a>(bytes: &'a [u8], encodings: &[Encoding], most: usize) -> Option<Values<'a, f64>> {
    let (last, steps) = encodings.split_last().filter(|_| encodings.len() <= 8)?;
    let mut values = raw(bytes, last.r#type?)?;
    for step in steps.iter().rev() {
        let mut from = values.take(most);
        values = match step.kind {
            "FixedPoint" => {
                let factor = step.factor?;
                Box::new(from.map(move |value| value / factor))
            }
            "IntervalQuantization" => {
                let (min, width) = (step.min?, (step.max? - step.min?) / (step.num_steps? - 1.0));
                Box::new(from.map(move |value| min + width * value))
            }
            "Delta" => Box::new(from.scan(step.origin?, |sum, value| {
                *sum += value;
                Some(*sum)
            })),
            "RunLength" => Box::new(
                std::iter::from_fn(move || from.next().zip(from.next()))
                    .flat_map(|(value, count)| std::iter::repeat_n(value, count as usize)),
            ),
            "IntegerPacking" => {
                let bits = 8 * i32::from(step.byte_count?) - i32::from(!step.is_unsigned?);
                let ends = [2_f64.powi(bits) - 1.0, -(2_f64.powi(bits))];
                // A value at the end of the type's range is continued by the next.
                Box::new(std::iter::from_fn(move || {
                    let mut sum = 0.0;
                    from.find(|value| {
                        sum += value;
                        !ends.contains(value)
                    })?;
                    Some(sum)
                }))
            }
            _ => return None,
        };
    }
    Some(Box::new(values.take(most)))
}

fn values<'a>(column: &Column<'a>, most: usize) -> Option<Values<'a, Value<'a>>> {
    let Data { data, encoding } = &column.data;
    let plain: Values<Value> = match encoding.first()? {
        strings if strings.kind == "StringArray" => {
            let text = strings.string_data?;
            let ends = numbers(strings.offsets?, strings.offset_encoding.as_ref()?, most)?;
            let ends: Vec<u32> = ends.take(text.len() + 3).map(|end| end as u32).collect();
            let word = move |index: f64| {
                let bounds = ends
                    .get(usize::try_from(index as i64).ok()?..)?
                    .first_chunk()?;
                let [start, end] = bounds.map(|at| at as usize);
                text.get(start..end)
                    .filter(|word| !matches!(*word, "" | "." | "?"))
            };
            let indices = numbers(data, strings.data_encoding.as_ref()?, most)?;
            Box::new(indices.map(move |index| word(index).map_or(Value::Absent, Value::Text)))
        }
        _ => Box::new(numbers(data, encoding, most)?.map(Value::Number)),
    };
    let Some(mask) = &column.mask else {
        return Some(plain);
    };
    let masked = plain.zip(numbers(mask.data, &mask.encoding, most)?);
    Some(Box::new(masked.map(|(value, mask)| match mask {
        0.0 => value,
        _ => Value::Absent,
    })))
}

impl<'a> Value<'a> {
    fn text(self) -> std::borrow::Cow<'a, str> {
        match self {
            Self::Text(text) => text.into(),
            // Writers store a column of chains named 1 and 2 as numbers.
            Self::Number(value) => value.to_string().into(),
            Self::Absent => "".into(),
        }
    }

    fn number(self) -> Option<f64> {
        match self {
            Self::Text(text) => fast_float2::parse(text).ok(),
            Self::Number(value) => Some(value),
            Self::Absent => None,
        }
    }
}

/// A row stands for a line in messages.
fn atom(row: usize, fields: [Value; FIELDS.len()]) -> Result<Atom, ReadError> {
    let [
        ..,
        name,
        residue,
        sequence,
        chain,
        insertion,
        location,
        share,
        b_factor,
        element,
        group,
        _,
    ] = fields;
    let axis = |k: usize| coordinate(row, k, fields[k].number(), || fields[k].text().into());
    let code = |value: Value| value.text().bytes().next().unwrap_or(0);
    let small = |value: Value| match value {
        Value::Text(text) => number(text),
        _ => Some(value.number()? as f32).filter(|value| value.is_finite()),
    };
    let names = [name, residue, chain, element].map(Value::text);
    Ok(Atom {
        position: DVec3::new(axis(0)?, axis(1)?, axis(2)?),
        occupancy: occupancy(small(share)),
        b_factor: small(b_factor).unwrap_or(0.0),
        number: sequence.number().unwrap_or(0.0) as i32,
        insertion: code(insertion),
        location: code(location),
        hetero: group.text().eq_ignore_ascii_case("HETATM"),
        ..Atom::named(row, names.each_ref().map(|name| &**name))?
    })
}

pub(super) fn read(
    bytes: &[u8],
    mut emit: impl FnMut(Record) -> crate::Result<()>,
) -> crate::Result<()> {
    let unsound = |cause: String| Record::Atom(Err(ReadError::BinaryCif(cause)));
    let mut decoder = rmp_serde::Deserializer::from_read_ref(bytes);
    decoder.set_max_depth(32);
    let file = match File::deserialize(&mut decoder) {
        Ok(file) => file,
        Err(error) => return emit(unsound(error.to_string().chars().take(200).collect())),
    };
    let tables = file.data_blocks.iter().flat_map(|block| &block.categories);
    // Real coordinates take several bytes a row, however they are encoded.
    let mut rows_left = bytes.len();
    for table in tables.filter(|table| table.name.trim_start_matches('_') == "atom_site") {
        let Some(left) = rows_left.checked_sub(table.row_count) else {
            return emit(unsound("it has more rows than bytes".into()));
        };
        rows_left = left;
        let mut columns = Vec::new();
        for (field, names) in FIELDS.iter().enumerate() {
            let named = |name: &&str| {
                let mut all = table.columns.iter();
                all.find(|column| column.name.eq_ignore_ascii_case(name))
            };
            let found = names.iter().filter_map(named);
            match (found.map(|column| values(column, 16 * table.row_count + 16)))
                .collect::<Option<Vec<_>>>()
            {
                Some(found) if found.is_empty() && field < REQUIRED => {
                    return emit(unsound(format!("it has no _atom_site.{}", names[0])));
                }
                Some(found) => columns.push(found),
                None => return emit(unsound(format!("{} has an unknown encoding", names[0]))),
            }
        }
        let mut model = None;
        for row in 1..=table.row_count {
            let mut fields = [Value::Absent; FIELDS.len()];
            for (field, choices) in fields.iter_mut().zip(&mut columns) {
                for column in choices {
                    match (column.next(), *field) {
                        (None, _) => return emit(unsound(format!("a column ends at row {row}"))),
                        (Some(value), Value::Absent) => *field = value,
                        _ => {}
                    }
                }
            }
            let [.., number] = fields;
            if std::mem::replace(&mut model, number.number()) != number.number() {
                emit(Record::EndOfModel)?;
            }
            emit(Record::Atom(atom(row, fields)))?;
        }
        emit(Record::EndOfModel)?;
    }
    Ok(())
}
