//! Posts to one service, and reads its answer within limits of time and size.

use std::fmt::Display;
use std::time::Duration;

use axum::http::{Request, StatusCode, header};
use bytes::Bytes;
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use tokenglass_client::{Client, ResponseBody, full};
use tokio::time::timeout;

use crate::Service;
use crate::switches::{DELAYS_HEADER, Delays};

pub(super) const JSON: &str = "application/json";
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
const LONGEST_ANSWER: usize = 16 << 20;

/// It never quotes an answer's body, which may repeat a prompt or a key.
#[derive(Debug, thiserror::Error)]
#[error("{service} failed: {cause}")]
pub(crate) struct ServiceError {
    service: &'static str,
    cause: String,
    pub status: Option<StatusCode>,
}

pub(crate) struct Caller {
    name: &'static str,
    client: Client,
    pub(super) service: Service,
}

pub(super) struct Answer<'a> {
    caller: &'a Caller,
    pub content_type: String,
    body: ResponseBody,
    size: usize,
}

impl Caller {
    pub(super) fn new(name: &'static str, service: &Service) -> Self {
        Self { name, client: Client::new(service.endpoint.clone()), service: service.clone() }
    }

    pub(super) fn error(&self, cause: impl Display) -> ServiceError {
        ServiceError { service: self.name, cause: cause.to_string(), status: None }
    }

    pub(super) async fn post(
        &self,
        path: &str,
        content_type: &str,
        body: impl Into<Bytes>,
        delays: Option<Delays>,
    ) -> Result<Answer<'_>, ServiceError> {
        let endpoint = &self.service.endpoint;
        let mut request = Request::post(format!("{}{path}", endpoint.base_path()))
            .header(header::CONTENT_TYPE, content_type);
        if let Some(authorization) = &self.service.authorization {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        if let Some(delays) = delays {
            request = request.header(DELAYS_HEADER, delays.header());
        }
        let request = request.body(full(body)).map_err(|error| self.error(error))?;
        let exchange = self.in_time(self.client.send(request)).await?;
        let (head, body) = exchange.map_err(|error| self.error(error))?.response.into_parts();
        if !head.status.is_success() {
            let error = self.error(format!("{endpoint}{path} answered {}", head.status));
            return Err(ServiceError { status: Some(head.status), ..error });
        }
        let content_type =
            head.headers.get(header::CONTENT_TYPE).and_then(|name| name.to_str().ok());
        let content_type = content_type.unwrap_or("").to_ascii_lowercase();
        Ok(Answer { caller: self, content_type, body, size: 0 })
    }

    async fn in_time<T>(&self, step: impl Future<Output = T>) -> Result<T, ServiceError> {
        timeout(LONGEST_SILENCE, step).await.map_err(|_| self.error("it was silent for 60 s"))
    }
}

impl Answer<'_> {
    /// The next bytes, never empty.
    pub async fn read(&mut self) -> Result<Option<Bytes>, ServiceError> {
        while let Some(frame) = self.caller.in_time(self.body.frame()).await? {
            let frame = frame.map_err(|_| self.caller.error("its answer broke off"))?;
            let bytes = frame.into_data().unwrap_or_default();
            self.size += bytes.len();
            if self.size > LONGEST_ANSWER {
                return Err(self.caller.error("its answer is longer than 16 MiB"));
            } else if !bytes.is_empty() {
                return Ok(Some(bytes));
            }
        }
        Ok(None)
    }

    pub async fn json<T: DeserializeOwned>(mut self) -> Result<T, ServiceError> {
        let mut whole = Vec::new();
        while let Some(bytes) = self.read().await? {
            whole.extend_from_slice(&bytes);
        }
        serde_json::from_slice(&whole)
            .map_err(|_| self.caller.error("its answer is not JSON in OpenAI's format"))
    }
}
