//! Decides who may use a route.

mod local;
pub(crate) mod login;
mod tokens;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};

use crate::Collector;
use crate::error::ApiError;

pub(crate) use local::{is_direct_loopback, is_loopback_origin, peer_address};
pub(crate) use tokens::{Token, Tokens};

/// What a route asks of its caller. Without any token configured, every scope asks for a direct
/// loopback client instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// The dashboard's files and its login, which hold no data and so need no token.
    Page,
    Read,
    Ingest,
    Admin,
}

/// Puts every route of `routes` behind `scope`.
pub(crate) fn guarded<S: Clone + Send + Sync + 'static>(
    routes: Router<S>,
    collector: &Arc<Collector>,
    scope: Scope,
) -> Router<S> {
    routes.layer(from_fn_with_state((collector.clone(), scope), guard))
}

/// Opens `routes` to those who may read the collector's data, and to nobody else.
pub fn only_for_readers(routes: Router, collector: &Arc<Collector>) -> Router {
    guarded(routes, collector, Scope::Read)
}

/// For routes that are served without a collector, and so without its tokens.
pub fn only_for_this_machine(routes: Router) -> Router {
    routes.layer(from_fn(async |request: Request, next: Next| match local::why_foreign(&request) {
        None => next.run(request).await,
        Some(cause) => ApiError::forbidden(cause).into_response(),
    }))
}

async fn guard(
    State((collector, scope)): State<(Arc<Collector>, Scope)>,
    request: Request,
    next: Next,
) -> Response {
    match admit(&collector.config.access, scope, &request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    }
}

pub(crate) fn admit(tokens: &Tokens, scope: Scope, request: &Request) -> Result<(), ApiError> {
    if !tokens.are_configured() {
        return local::admit(request);
    }
    let bearer = tokens::bearer(request.headers());
    // A browser attaches the cookie by itself, so it is never good for more than reading.
    let cookie = login::token_in_cookie(request.headers()).filter(|_| scope == Scope::Read);
    // Langfuse's exporter can only send Basic credentials.
    let password = tokens::basic_password(request.headers()).filter(|_| scope == Scope::Ingest);
    let presented = bearer.or(cookie.as_deref()).or(password.as_deref());
    if scope == Scope::Page || presented.is_some_and(|token| tokens.grant(token, scope)) {
        return Ok(());
    }

    let needed = match scope {
        Scope::Page | Scope::Read => "a read token",
        Scope::Ingest => "an ingest token",
        Scope::Admin => "an admin token",
    };
    Err(if presented.is_some_and(|token| tokens.include(token)) {
        ApiError::forbidden(format!("this token is of another kind; this route needs {needed}"))
    } else {
        let message = format!("this route needs {needed}, sent as \"Authorization: Bearer TOKEN\"");
        ApiError::new(StatusCode::UNAUTHORIZED, message)
    })
}
