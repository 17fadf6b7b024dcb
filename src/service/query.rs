//! Query strings and path segments. Several option structs share one query, and a parameter that
//! none of them knows is an error, as a misspelt flag is.

use std::cmp::Ordering::{Equal, Greater, Less};

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;
use utoipa::openapi::path::Parameter;

use super::problem::{Problem, Result};
use crate::Format;

const LISTS: [&str; 4] = ["methods", "features", "class", "cost"];

/// The specification lists the formats of each route, from the media types that it answers with.
#[derive(serde::Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FormatParameter {
    /// By default JSON, or for a structure file the format of the input
    format: Option<String>,
}

pub struct Query {
    left: Vec<(String, String)>,
    known: Vec<String>,
}

impl Query {
    pub fn new(text: &str) -> Result<Self> {
        let left = serde_urlencoded::from_str(text).map_err(Problem::bad_request)?;
        Ok(Self {
            left,
            known: Vec::new(),
        })
    }

    /// Removes the parameters that `T` declares, and reads them.
    pub fn take<T: IntoParams + DeserializeOwned>(&mut self) -> Result<T> {
        let mut pairs = Vec::new();
        for parameter in T::into_params(|| None) {
            let given = self
                .left
                .extract_if(.., |pair| pair.0.replace('_', "-") == parameter.name);
            let values: Vec<String> = given.map(|pair| pair.1).collect();
            if !values.is_empty() {
                pairs.push((parameter.name.clone(), one_value(&parameter, values)?));
            }
            self.known.push(parameter.name);
        }
        let text = serde_urlencoded::to_string(pairs).map_err(Problem::internal)?;
        let uri = format!("/?{text}").parse().map_err(Problem::bad_request)?;
        let read = axum::extract::Query::try_from_uri(&uri).map_err(|rejection| {
            let cause = std::error::Error::source(&rejection).map(ToString::to_string);
            Problem::bad_request(format_args!("the query: {}", cause.unwrap_or_default()))
        });
        Ok(read?.0)
    }

    pub fn take_format(&mut self, offered: &[Format]) -> Result<Option<Format>> {
        let given = self.take::<FormatParameter>()?.format;
        Ok(given
            .map(|name| Format::among(&name, offered))
            .transpose()?)
    }

    pub fn finish(self) -> Result<()> {
        match self.left.first() {
            None => Ok(()),
            Some((name, _)) => Err(Problem::bad_request(format_args!(
                "there is no option {name:?}; expected one of: {}",
                self.known.join(", ")
            ))),
        }
    }
}

/// A switch may be bare or a digit, and a list may be repeated as its flag can.
fn one_value(parameter: &Parameter, mut values: Vec<String>) -> Result<String> {
    if LISTS.contains(&parameter.name.as_str()) {
        return Ok(values.join(","));
    }
    let schema = serde_json::to_value(&parameter.schema)?;
    let is_switch = schema["type"] == "boolean";
    if values.len() > 1 {
        return Err(Problem::bad_request(format_args!(
            "the option `{}` is given more than once",
            parameter.name
        )));
    }
    let value = values.remove(0);
    if let Ok(number) = value.parse() {
        check_range(&parameter.name, number, &schema)?;
    }
    Ok(match value.as_str() {
        "" | "1" if is_switch => "true".into(),
        "0" if is_switch => "false".into(),
        // Python writes `True`.
        _ if is_switch => value.to_ascii_lowercase(),
        _ => value,
    })
}

/// So that a number out of range is refused before the upload, and is never made a job.
fn check_range(name: &str, number: f64, schema: &serde_json::Value) -> Result<()> {
    for (key, words, allowed) in [
        ("minimum", "at least", &[Greater, Equal][..]),
        ("maximum", "at most", &[Less, Equal]),
        ("exclusiveMinimum", "more than", &[Greater]),
        ("exclusiveMaximum", "less than", &[Less]),
    ] {
        if let Some(bound) = schema[key].as_f64()
            && !number
                .partial_cmp(&bound)
                .is_some_and(|order| allowed.contains(&order))
        {
            return Err(Problem::bad_request(format_args!(
                "`{name}` is {number}; expected {words} {bound}"
            )));
        }
    }
    Ok(())
}

/// A whole query that is one struct.
pub struct Options<T>(pub T);

impl<T: IntoParams + DeserializeOwned, S: Sync> FromRequestParts<S> for Options<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let mut query = Query::new(parts.uri.query().unwrap_or_default())?;
        let options = query.take()?;
        query.finish().map(|()| Self(options))
    }
}

/// The one variable segment of a path: a name or an id.
pub struct Segment(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Segment {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(Problem::bad_request)
    }
}
