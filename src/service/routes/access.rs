//! `/v1/access`

use axum::Json;
use axum::extract::Request;

use crate::service::access::Role;

#[derive(serde::Serialize, utoipa::ToSchema)]
pub struct Access {
    /// False for a read-only token, which cannot store, delete or make jobs.
    may_write: bool,
}

/// Learn what the caller's token allows
#[utoipa::path(get, path = "/v1/access", tag = "operations", responses((status = 200, description = "What it allows", body = Access)))]
pub async fn get_access(request: Request) -> Json<Access> {
    Json(Access {
        may_write: Role::of(&request) == Role::Full,
    })
}
