//! One file for each resource. A handler's doc comment is its text in the specification.

mod access;
mod bodies;
mod evaluate;
mod health;
mod jobs;
mod pka;
mod pka_models;
mod rank;
mod rankers;
mod shelf;
mod structures;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::app::Shared;

/// The routes that need no token.
pub fn open() -> OpenApiRouter<Shared> {
    OpenApiRouter::default().routes(routes!(health::health))
}

pub fn guarded() -> OpenApiRouter<Shared> {
    OpenApiRouter::default()
        .routes(routes!(rank::rank))
        .routes(routes!(structures::pack))
        .routes(routes!(structures::annotate))
        .routes(routes!(evaluate::evaluate))
        .routes(routes!(rankers::list_rankers, rankers::train))
        .routes(routes!(
            rankers::get_ranker,
            rankers::put_ranker,
            rankers::delete_ranker
        ))
        .routes(routes!(pka::pka_predict_built_in))
        .routes(routes!(pka::pka_protonate))
        .routes(routes!(pka::pka_table))
        .routes(routes!(pka::pka_evaluate))
        .routes(routes!(pka_models::list_pka_models, pka_models::pka_fit))
        .routes(routes!(
            pka_models::get_pka_model,
            pka_models::put_pka_model,
            pka_models::delete_pka_model
        ))
        .routes(routes!(pka_models::pka_predict))
        .routes(routes!(jobs::list_jobs))
        .routes(routes!(jobs::get_job, jobs::delete_job))
        .routes(routes!(jobs::cancel_job))
        .routes(routes!(jobs::get_job_result))
        .routes(routes!(jobs::get_job_model))
        .routes(routes!(access::get_access))
        .routes(routes!(health::metrics))
}
