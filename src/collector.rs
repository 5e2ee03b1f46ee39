//! How a command talks to a running collector.

use std::sync::OnceLock;

use anyhow::{Context, Error, Result, anyhow};
use axum::body::Bytes;
use axum::http::{Method, Request, Response, StatusCode, header};
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokenglass_client::{Client, Endpoint, ResponseBody, full};

use crate::token::bearer;

type Answer = Response<ResponseBody>;

#[derive(clap::Args)]
pub struct Collector {
    /// The running collector
    #[arg(long = "collector", value_name = "URL", default_value = "http://127.0.0.1:4318")]
    endpoint: Endpoint,

    /// A token, where the collector has them: a read token, or an admin's to export or change data
    #[arg(long, env = "TOKENGLASS_TOKEN", hide_env_values = true)]
    token: Option<String>,

    #[arg(skip)]
    client: OnceLock<Client>,
}

impl Collector {
    pub async fn ask<T: DeserializeOwned>(&self, method: Method, route: &str) -> Result<T> {
        self.read(self.send(method, route, Bytes::new()).await?).await
    }

    /// `route` follows `/api/v1/`.
    pub async fn send(&self, method: Method, route: &str, json: Bytes) -> Result<Answer> {
        let Self { endpoint, token, client } = self;
        let path = format!("{}/api/v1/{route}", endpoint.base_path());
        let mut request = Request::builder().method(method).uri(path);
        if let Some(token) = token {
            request = request.header(header::AUTHORIZATION, bearer(token)?);
        }
        let request = request.header(header::CONTENT_TYPE, "application/json").body(full(json))?;
        let exchange = client.get_or_init(|| Client::new(endpoint.clone())).send(request).await;
        let advice = "no collector answered; start `tokenglass serve`, or set --collector";
        Ok(exchange.context(advice)?.response)
    }

    pub async fn read<T: DeserializeOwned>(&self, answer: Answer) -> Result<T> {
        let status = answer.status();
        if !status.is_success() {
            return Err(self.refusal(answer).await);
        }
        serde_json::from_value(json_of(answer).await?).map_err(|_| self.stranger(status))
    }

    /// What an answer other than the expected one says.
    pub async fn refusal(&self, answer: Answer) -> Error {
        let status = answer.status();
        match json_of(answer).await.unwrap_or_default()["error"].as_str() {
            Some(error) => anyhow!("{} answered {status}: {error}", self.endpoint),
            None => self.stranger(status),
        }
    }

    fn stranger(&self, status: StatusCode) -> Error {
        anyhow!("{} answered {status}, and is not a Tokenglass collector", self.endpoint)
    }

    /// The address of one of its pages.
    pub fn page(&self, path: &str) -> String {
        format!("{}/{path}", self.endpoint.to_string().trim_end_matches('/'))
    }
}

/// Null unless it is JSON.
async fn json_of(answer: Answer) -> Result<Value> {
    let body = answer.into_body().collect().await?.to_bytes();
    Ok(serde_json::from_slice(&body).unwrap_or_default())
}
