//! The dashboard: the bundle that `web/` builds, and the examples that it offers. They hold no
//! data of the server's, so they need no token.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use axum::Router;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use sha2::{Digest, Sha256};

use super::app::Shared;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Each file's path below the folder, and its text.
macro_rules! embed {
    ($folder:literal: $($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../../", $folder, "/", $path)))),*]
    };
}

const BUNDLE: &[(&str, &str)] = embed!("web/dist":
    "index.html",
    "assets/app.css",
    "assets/app.js",
    "assets/icon.svg",
    "assets/libraries.js",
    "assets/licences.txt",
    "assets/rolldown-runtime.js",
    "assets/scene.js",
    "assets/viewer.js",
);

const EXAMPLES: &[(&str, &str)] = embed!("examples":
    "pka/4lzt.pdb",
    "pka/table.csv",
    "complex/protease/models/model_1.pdb",
    "complex/protease/models/model_2.pdb",
    "complex/protease/models/model_3.pdb",
    "complex/protease/models/model_4.pdb",
    "complex/protease/models/model_5.pdb",
    "complex/protease/native.pdb",
    "ranking/crambin/native.pdb",
    "ranking/crambin/models/model_1.pdb",
    "ranking/crambin/models/model_2.pdb",
    "ranking/crambin/models/model_3.pdb",
    "ranking/crambin/models/model_4.pdb",
    "ranking/crambin/models/model_5.pdb",
    "ranking/ubiquitin/native.pdb",
    "ranking/ubiquitin/models/model_1.pdb",
    "ranking/ubiquitin/models/model_2.pdb",
    "ranking/ubiquitin/models/model_3.pdb",
    "ranking/ubiquitin/models/model_4.pdb",
    "ranking/ubiquitin/models/model_5.pdb",
);

/// Each file's entity tag: weak, as the bytes that are sent may be compressed.
static TAGS: LazyLock<BTreeMap<&str, String>> = LazyLock::new(|| {
    let tag = |text| format!("W/\"{}\"", hex::encode(&Sha256::digest(text)[..12]));
    BUNDLE
        .iter()
        .map(|&(path, text)| (path, tag(text)))
        .collect()
});

pub fn routes() -> Router<Shared> {
    let examples = async || {
        let texts = EXAMPLES.iter().copied();
        axum::Json(texts.collect::<BTreeMap<_, _>>())
    };
    let router = Router::new().route("/examples.json", get(examples));
    BUNDLE.iter().fold(router, |router, &(path, text)| {
        let route = format!("/{}", path.trim_end_matches("index.html"));
        router.route(&route, get(async move |headers| file(path, text, &headers)))
    })
}

/// The names stay the same from one version to the next, so a browser must ask before it reuses one.
fn file(path: &str, text: &'static str, request: &HeaderMap) -> Response {
    let tag = TAGS[path].as_str();
    let is_held = |held: &HeaderValue| held.to_str().is_ok_and(|tags| tags.contains(tag));
    let caching = [(header::ETAG, tag), (header::CACHE_CONTROL, "no-cache")];
    if request.get(header::IF_NONE_MATCH).is_some_and(is_held) {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
    ];
    (caching, headers, text).into_response()
}
