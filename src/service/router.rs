//! The routes, and the layers that every request passes through.

use axum::Router;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{from_fn, from_fn_with_state};
use axum::response::IntoResponse;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::predicate::{DefaultPredicate, Predicate, SizeAbove};
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::cors::CorsLayer;
use tower_http::set_header::SetResponseHeaderLayer;

use super::app::Shared;
use super::problem::Problem;
use super::tasks::REMARK_HEADERS;
use super::{access, body, dashboard, observe, routes, specification, submit, workers};

pub fn router(app: &Shared) -> Router {
    let guarded =
        routes::guarded().route_layer(from_fn_with_state(app.access.clone(), access::check_token));
    let (api, paths) = routes::open().merge(guarded).split_for_parts();
    let compression = CompressionLayer::new()
        .quality(CompressionLevel::Fastest)
        .compress_when(DefaultPredicate::new().and(SizeAbove::new(1024)));
    let mut router = api
        .merge(specification::routes(paths))
        .merge(dashboard::routes())
        .fallback(async |uri: Uri| {
            Problem::not_found(format_args!(
                "there is nothing at {}; /docs lists the routes",
                uri.path()
            ))
        })
        .method_not_allowed_fallback(async |method: Method| {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                format_args!("this path does not take {method}"),
            )
        })
        .layer(CatchPanicLayer::custom(|panic| {
            workers::panicked(panic).into_response()
        }))
        .layer(compression);
    if !app.access.origins.is_empty() {
        router = router.layer(cors(app.access.origins.clone()));
    }
    // The last layer is the first that a request meets.
    router
        .layer(from_fn_with_state(app.access.clone(), access::check_site))
        .layer(SetResponseHeaderLayer::overriding(
            header::X_CONTENT_TYPE_OPTIONS,
            HeaderValue::from_static("nosniff"),
        ))
        .layer(from_fn(body::close_if_unread))
        .layer(from_fn_with_state(app.clone(), observe::observe))
        .with_state(app.clone())
}

fn cors(origins: Vec<HeaderValue>) -> CorsLayer {
    let exposed = [
        header::LOCATION,
        header::RETRY_AFTER,
        HeaderName::from_static("preference-applied"),
        observe::REQUEST_ID,
    ];
    CorsLayer::new()
        .allow_origin(origins)
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::DELETE])
        .allow_headers([
            header::AUTHORIZATION,
            header::CONTENT_TYPE,
            submit::PREFER,
            submit::IDEMPOTENCY_KEY,
            observe::REQUEST_ID,
        ])
        .expose_headers([&exposed[..], &REMARK_HEADERS].concat())
        .max_age(std::time::Duration::from_secs(600))
}
