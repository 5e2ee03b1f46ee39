//! How a command talks to a running collector.

use anyhow::{Context, Result, bail};
use axum::http::{Method, Request, header};
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokenglass_client::{Client, Endpoint, full};

use crate::token::bearer;

#[derive(clap::Args)]
pub struct Collector {
    /// The running collector
    #[arg(long = "collector", value_name = "URL", default_value = "http://127.0.0.1:4318")]
    endpoint: Endpoint,

    /// A token, where the collector has them: a read token, or an admin's to change anything
    #[arg(long, env = "TOKENGLASS_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

impl Collector {
    /// `route` follows `/api/v1/`.
    pub async fn ask<T: DeserializeOwned>(&self, method: Method, route: &str) -> Result<T> {
        let Self { endpoint, token } = self;
        let path = format!("{}/api/v1/{route}", endpoint.base_path());
        let mut request = Request::builder().method(method).uri(path);
        if let Some(token) = token {
            request = request.header(header::AUTHORIZATION, bearer(token)?);
        }
        let exchange = Client::new(endpoint.clone()).send(request.body(full(""))?).await;
        let response = exchange.context("is `tokenglass serve` running?")?.response;
        let status = response.status();
        let body = response.into_body().collect().await?.to_bytes();

        let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
        if let Some(error) = answer["error"].as_str() {
            bail!("{endpoint} answered {status}: {error}");
        }
        let stranger =
            || format!("{endpoint} answered {status}, and is not a Tokenglass collector");
        serde_json::from_value(answer).ok().with_context(stranger)
    }

    /// The address of one of its pages.
    pub fn page(&self, path: &str) -> String {
        format!("{}/{path}", self.endpoint.to_string().trim_end_matches('/'))
    }
}
