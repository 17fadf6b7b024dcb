//! The OpenAPI specification and its manual. What every route shares is added here, once.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::body::Bytes;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use serde_json::{Value, json};
use utoipa::{IntoParams, OpenApi};
use utoipa_swagger_ui::SwaggerFile;

use super::app::Shared;
use super::problem::{MEDIA_TYPE, Problem, Result};
use super::query::Segment;
use super::shelf::NAME_PATTERN;
use super::submit::KEY_BYTES;
use super::tasks::{LabelParameter, media_type, respond};
use crate::Format;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Marginal",
        license(name = "MIT OR Apache-2.0", identifier = "MIT OR Apache-2.0")
    ),
    components(schemas(Problem))
)]
struct Root;

/// Status, description, and the methods that can answer so.
const PROBLEMS: [(u16, &str, &str); 12] = [
    (400, "A bad option, name or body", "get post put delete"),
    (401, "The server needs a token", "get post put delete"),
    (
        403,
        "The token, Host or Origin is not allowed",
        "get post put delete",
    ),
    (404, "No such ranker, model or job", "get post delete put"),
    (408, "The body came too slowly", "post put"),
    (
        409,
        "The name is taken or built in, or the job has no result",
        "get post put delete",
    ),
    (410, "The job's input is gone", "get post"),
    (413, "Past a limit, which `limit` names", "get post put"),
    (422, "The data cannot be used", "get post put"),
    (500, "The server failed", "get post put delete"),
    (
        503,
        "The server is full; see Retry-After",
        "get post put delete",
    ),
    (507, "The server's disk is full", "get post put delete"),
];

pub fn routes(paths: utoipa::openapi::OpenApi) -> Router<Shared> {
    let text = Arc::new(LazyLock::new(move || {
        Bytes::from(format!("{:#}\n", specification(paths)))
    }));
    Router::new()
        .route(
            "/openapi.json",
            get(async move || respond(Format::Json, Bytes::clone(&text))),
        )
        .route("/docs", get(page))
        .route("/docs/", get(page))
        .route("/docs/{file}", get(asset))
}

async fn page() -> Result<Html<String>> {
    let page = manual_file("index.html")?;
    Ok(Html(String::from_utf8_lossy(&page.bytes).replacen(
        "<head>",
        "<head><base href=\"/docs/\">",
        1,
    )))
}

async fn asset(Segment(name): Segment) -> Result<impl IntoResponse> {
    manual_file(&name).map(|file| ([("content-type", file.content_type)], file.bytes))
}

fn manual_file(name: &str) -> Result<SwaggerFile<'static>> {
    // Swagger UI would otherwise send the specification's address to a validator on the internet.
    let settings = utoipa_swagger_ui::Config::new(["/openapi.json"])
        .validator_url("none")
        .use_base_layout();
    let found = utoipa_swagger_ui::serve(name, Arc::new(settings)).map_err(Problem::internal)?;
    found.ok_or_else(|| Problem::not_found("the manual has no such file"))
}

fn specification(paths: utoipa::openapi::OpenApi) -> Value {
    let mut root = json!(Root::openapi().merge_from(paths));
    root["components"]["securitySchemes"] = json!({"token": {"type": "http", "scheme": "bearer"}});
    // An array or an object. Said this way round, since client generators trip over the union.
    root["components"]["schemas"]["Rows"]["not"] =
        json!({"type": ["string", "number", "boolean", "null"]});
    root["components"]["schemas"]["Rows"]
        .as_object_mut()
        .map(|rows| rows.shift_remove("type"));
    for (status, description, _) in PROBLEMS {
        let content = json!({MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}});
        root["components"]["responses"][format!("Problem{status}")] =
            json!({"description": description, "content": content});
    }
    for (path, item) in root["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            complete(path, method, operation);
        }
    }
    root
}

fn complete(path: &str, method: &str, operation: &mut Value) {
    // A GET meets the problems of a POST only as those of a job.
    let is_plain_get = method == "get" && !path.starts_with("/v1/jobs/{id}/");
    for (status, _, methods) in PROBLEMS {
        if methods.contains(method)
            && !(is_plain_get && [409, 410, 413, 422, 507].contains(&status))
        {
            operation["responses"][status.to_string()] =
                json!({"$ref": format!("#/components/responses/Problem{status}")});
        }
    }
    let mut parameters = operation["parameters"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    for parameter in &mut parameters {
        if parameter["name"] == "name" {
            parameter["schema"]["pattern"] = NAME_PATTERN.into();
        } else if parameter["name"] == "format" {
            parameter["schema"] = json!({"type": "string", "enum": formats(operation)});
        } else if parameter["schema"]["type"] == "boolean" {
            parameter["allowEmptyValue"] = true.into();
        }
    }
    if method == "post" && operation.get("requestBody").is_some() {
        parameters.extend(
            LabelParameter::into_params(|| None)
                .iter()
                .map(|label| json!(label)),
        );
        parameters.extend([
            json!({"name": "Prefer", "in": "header", "description": "`respond-async` makes a job of the request.", "schema": {"type": "string"}, "example": "respond-async"}),
            json!({
                "name": "Idempotency-Key", "in": "header",
                "description": "A request that is sent again under the same key is done once, and gets the first answer.",
                "schema": {"type": "string", "minLength": 1, "maxLength": KEY_BYTES},
            }),
        ]);
        operation["responses"]["202"] = json!({
            "description": "With `Prefer: respond-async`: the job, which is on disk",
            "headers": {"Location": {"description": "The job's path", "schema": {"type": "string"}}},
            "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Job"}}},
        });
    }
    operation["parameters"] = parameters.into();
}

/// The names of the formats whose media types the operation answers with.
fn formats(operation: &Value) -> Vec<&'static str> {
    let is_answered = |format: &&Format| {
        let media_type = media_type(**format).split(';').next().unwrap_or_default();
        ["200", "201"]
            .iter()
            .any(|status| operation["responses"][status]["content"][media_type].is_object())
    };
    let served = Format::ALL
        .iter()
        .filter(|&&format| format != Format::Table);
    served
        .filter(is_answered)
        .map(|format| format.name())
        .collect()
}
