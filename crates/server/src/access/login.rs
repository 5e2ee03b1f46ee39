//! Lets the dashboard trade a read token for a cookie that its scripts cannot see.

use axum::Json;
use axum::extract::{DefaultBodyLimit, FromRequest, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use serde::Deserialize;
use utoipa::ToSchema;

use super::Scope;
use crate::error::ApiError;
use crate::{Shared, body};

const COOKIE: &str = "tokenglass_token";

#[derive(Deserialize, ToSchema)]
pub(crate) struct Login {
    token: String,
}

/// Signs a browser in for 30 days.
#[utoipa::path(post, path = "/api/v1/login", security(()), request_body = Login,
    responses((status = 204), (status = 401, body = ApiError)))]
pub(crate) async fn login(
    State(collector): Shared,
    headers: HeaderMap,
    mut request: Request,
) -> Result<impl IntoResponse, ApiError> {
    DefaultBodyLimit::max(body::SMALL_BYTES).apply(&mut request);
    let arrival = tokio::time::timeout(body::TIMEOUT, Json::from_request(request, &())).await;
    let late = |_| ApiError::new(StatusCode::REQUEST_TIMEOUT, "the body did not arrive whole");
    let Json(Login { token }) = arrival.map_err(late)??;
    if !collector.config.access.grant(token.trim(), Scope::Read) {
        return Err(ApiError::new(StatusCode::UNAUTHORIZED, "that is not a read token"));
    }
    Ok(set_cookie(&headers, token.trim(), Duration::days(30)))
}

/// Signs a browser out.
#[utoipa::path(post, path = "/api/v1/logout", security(()), responses((status = 204)))]
pub(crate) async fn logout(headers: HeaderMap) -> impl IntoResponse {
    set_cookie(&headers, "", Duration::ZERO)
}

fn set_cookie(request: &HeaderMap, token: &str, lifetime: Duration) -> impl IntoResponse + use<> {
    // TLS ends at a proxy, so only the page's own origin says whether it was used.
    let origin = request.get(header::ORIGIN);
    let cookie = Cookie::build((COOKIE, token))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(origin.is_some_and(|origin| origin.as_bytes().starts_with(b"https:")))
        .max_age(lifetime)
        .build();
    (StatusCode::NO_CONTENT, [(header::SET_COOKIE, cookie.encoded().to_string())])
}

pub(super) fn token_in_cookie(headers: &HeaderMap) -> Option<String> {
    (headers.get_all(header::COOKIE).iter())
        .filter_map(|line| str::from_utf8(line.as_bytes()).ok())
        .flat_map(Cookie::split_parse_encoded)
        .flatten()
        .find(|cookie| cookie.name() == COOKIE)
        .map(|cookie| cookie.value().to_owned())
}
