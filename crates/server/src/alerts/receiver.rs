//! A place that takes alerts. Its URL is a secret, so nothing that leaves this file holds any part
//! of it, nor any free text of an answer, which may repeat it.

use std::fmt;
use std::time::Duration;

use axum::http::uri::PathAndQuery;
use axum::http::{Request, StatusCode, header};
use http_body_util::{BodyExt, Limited};
use serde::{Deserialize, Serialize};
use tokenglass_client::{Client, ClientError, Endpoint, full};
use tokenglass_model::Timestamp;
use toml::Spanned;
use url::{Position, Url};
use utoipa::ToSchema;

use super::formats;
use super::notice::Notice;
use crate::config::{Environment, Mistake};

const TIMEOUT: Duration = Duration::from_secs(10);
const MOST_ANSWER_BYTES: usize = 16 * 1024;
const LONGEST_NAME: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ReceiverKind)]
pub(crate) enum Kind {
    Webhook,
    Slack,
    #[serde(alias = "lark")]
    Feishu,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReceiverEntry {
    kind: Kind,
    url: Option<Spanned<String>>,
    url_env: Option<Spanned<String>>,
    secret: Option<Spanned<String>>,
    secret_env: Option<Spanned<String>>,
}

pub(crate) struct Receiver {
    pub kind: Kind,
    origin: Endpoint,
    target: PathAndQuery,
    secret: Option<String>,
}

pub(super) struct Refusal {
    pub cause: String,
    /// From `Retry-After`, else 0.
    pub pause_ms: i64,
}

impl From<String> for Refusal {
    fn from(cause: String) -> Self {
        Self { cause, pause_ms: 0 }
    }
}

impl ReceiverEntry {
    pub fn resolve(
        self,
        name: &Spanned<String>,
        environment: Environment,
    ) -> Result<Receiver, Mistake> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        if !(1..=LONGEST_NAME).contains(&name.get_ref().len())
            || !name.get_ref().bytes().all(is_plain)
        {
            let cause =
                format!("a receiver's name has up to {LONGEST_NAME} of a-z, A-Z, 0-9, _ and -");
            return Err(Mistake::at(name, cause));
        }
        let url = (either(self.url, self.url_env, environment)?)
            .ok_or_else(|| Mistake::at(name, "a receiver needs url or url_env"))?;
        let (origin, target) = split(url.get_ref()).ok_or_else(|| {
            Mistake::at(&url, "expected an http or https URL without a user or a password")
        })?;
        let secret = match either(self.secret, self.secret_env, environment)? {
            Some(secret) if self.kind == Kind::Slack => {
                return Err(Mistake::at(&secret, "Slack takes no secret beside its URL"));
            }
            Some(secret) if !is_token(secret.get_ref()) => {
                return Err(Mistake::at(&secret, "a secret is ASCII without spaces"));
            }
            secret => secret.map(Spanned::into_inner),
        };
        Ok(Receiver { kind: self.kind, origin, target, secret })
    }
}

fn is_token(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// A value that is written out, or named by its environment variable.
fn either(
    value: Option<Spanned<String>>,
    variable: Option<Spanned<String>>,
    environment: Environment,
) -> Result<Option<Spanned<String>>, Mistake> {
    let Some(variable) = variable else { return Ok(value) };
    if value.is_some() {
        return Err(Mistake::at(&variable, "give the value or its variable, not both"));
    }
    match environment(variable.get_ref()).filter(|value| !value.trim().is_empty()) {
        Some(value) => Ok(Some(Spanned::new(variable.span(), value.trim().to_owned()))),
        None => Err(Mistake::at(&variable, "this environment variable is not set")),
    }
}

fn split(url: &str) -> Option<(Endpoint, PathAndQuery)> {
    let url = Url::parse(url).ok()?;
    let target = url[Position::BeforePath..Position::AfterQuery].parse().ok()?;
    Some((url[..Position::BeforePath].parse().ok()?, target))
}

impl fmt::Debug for Receiver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receiver").field("kind", &self.kind).finish_non_exhaustive()
    }
}

impl Receiver {
    /// Makes one attempt.
    pub(super) async fn send(&self, notice: &Notice<'_>, now: Timestamp) -> Result<(), Refusal> {
        let attempt = tokio::time::timeout(TIMEOUT, self.exchange(notice, now)).await;
        attempt.map_err(|_| format!("no answer within {} s", TIMEOUT.as_secs()))?
    }

    async fn exchange(&self, notice: &Notice<'_>, now: Timestamp) -> Result<(), Refusal> {
        let mut request = Request::post(self.target.clone())
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::USER_AGENT, concat!("tokenglass/", env!("CARGO_PKG_VERSION")))
            .header("idempotency-key", &notice.id);
        let body = match self.kind {
            Kind::Webhook => formats::webhook(notice),
            Kind::Slack => formats::slack(notice),
            Kind::Feishu => formats::feishu(notice, self.secret.as_deref(), now),
        };
        if let (Kind::Webhook, Some(secret)) = (self.kind, &self.secret) {
            request = request.header(header::AUTHORIZATION, format!("Bearer {secret}"));
        }
        let request = request.body(full(body.to_string())).map_err(|error| error.to_string())?;
        let exchange =
            Client::new(self.origin.clone()).send(request).await.map_err(without_host)?;

        let (head, body) = exchange.response.into_parts();
        let body = Limited::new(body, MOST_ANSWER_BYTES).collect().await.unwrap_or_default();
        let Some(cause) = self.objection(head.status, &body.to_bytes()) else { return Ok(()) };
        let pause = head.headers.get(header::RETRY_AFTER);
        let seconds = pause.and_then(|value| value.to_str().ok()?.parse::<u32>().ok());
        Err(Refusal { cause, pause_ms: i64::from(seconds.unwrap_or(0)) * 1000 })
    }

    fn objection(&self, status: StatusCode, body: &[u8]) -> Option<String> {
        let detail = match self.kind {
            Kind::Webhook => None,
            Kind::Slack => formats::slack_error(body),
            Kind::Feishu => formats::feishu_error(body),
        };
        match detail {
            Some(detail) => Some(format!("it answered {status}: {detail}")),
            None => (!status.is_success()).then(|| format!("it answered {status}")),
        }
    }
}

fn without_host(error: ClientError) -> String {
    match error {
        ClientError::Url(_) | ClientError::Dns { .. } => "its host name was not found".into(),
        ClientError::Tcp { cause, .. } => format!("cannot connect: {}", cause.kind()),
        ClientError::Tls { .. } => "TLS failed; check its certificate".into(),
        ClientError::Http { .. } => "the exchange broke off".into(),
    }
}
