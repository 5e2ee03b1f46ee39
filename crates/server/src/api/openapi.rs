//! `GET /api/v1/openapi.json`

use axum::Json;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};

#[derive(OpenApi)]
#[openapi(
    info(title = "Tokenglass", description = "How long people wait for a streaming AI reply."),
    security(("token" = [])),
    paths(
        crate::beacons::receive,
        crate::traces::http::receive,
        super::summary::summary,
        super::series::series,
        super::histogram::histogram,
        super::phases::phases,
        super::turns::turns,
        super::turns::turn,
        super::diagnosis::diagnosis,
        super::diagnosis::felt_slow,
        super::budgets::budgets,
        super::budgets::waits,
        crate::alerts::routes::alerts,
        crate::alerts::routes::mute,
        crate::alerts::routes::test,
        super::compare::compare,
        super::releases::releases,
        super::catalogue::catalogue,
        super::status::status,
        openapi,
        crate::access::login::login,
        crate::access::login::logout,
        crate::operations::rebuild,
        crate::operations::forget,
        super::export::export,
        crate::import::import,
        crate::operations::health,
        crate::operations::metrics,
    )
)]
struct Description;

/// This description.
#[utoipa::path(get, path = "/api/v1/openapi.json", responses((status = 200, body = Object)))]
pub(crate) async fn openapi() -> Json<utoipa::openapi::OpenApi> {
    let mut description = Description::openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", bearer);
    Json(description)
}
