//! Serves the SDK's scripts and the dashboard's files.

use axum::extract::State;
use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use crate::Shared;
use crate::error::ApiError;

/// Finds a built file by its path, such as `dashboard/index.html`.
pub type Assets = fn(&str) -> Option<&'static [u8]>;

const PAGE_POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";

/// Serves the built file of the SDK that the route is named after.
pub(crate) async fn script(State(collector): Shared, uri: Uri) -> Result<Response, ApiError> {
    let script = (collector.assets)(&format!("sdk{}", uri.path())).ok_or_else(not_found)?;
    let headers = [
        (header::CONTENT_TYPE, "text/javascript; charset=utf-8"),
        (header::CACHE_CONTROL, "public, max-age=3600"),
        // For pages that load it with an integrity hash, or that are cross-origin isolated.
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (header::HeaderName::from_static("cross-origin-resource-policy"), "cross-origin"),
    ];
    Ok((headers, script).into_response())
}

pub(crate) async fn dashboard(State(collector): Shared, method: Method, uri: Uri) -> Response {
    let path = uri.path().trim_start_matches('/');
    let is_for_programs = path.starts_with("api/") || path.starts_with("v1/");
    if is_for_programs || !matches!(method, Method::GET | Method::HEAD) {
        return not_found().into_response();
    }
    page_or_file(collector.assets, "dashboard", path)
}

/// Serves a file of a single-page app. A path without an extension is one of the app's own pages.
pub fn page_or_file(assets: Assets, app: &str, path: &str) -> Response {
    let file = if path.contains('.') { path } else { "index.html" };
    let Some(bytes) = assets(&format!("{app}/{file}")) else {
        return not_found().into_response();
    };
    // The bundler puts a hash of the content into each name under assets/.
    let caching =
        if file.starts_with("assets/") { "max-age=31536000, immutable" } else { "no-cache" };
    let headers = [
        (header::CONTENT_TYPE, mime_guess::from_path(file).first_raw().unwrap_or("text/plain")),
        (header::CACHE_CONTROL, caching),
        (header::CONTENT_SECURITY_POLICY, PAGE_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, bytes).into_response()
}

fn not_found() -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, "no such route; /api/v1/openapi.json lists them")
}
