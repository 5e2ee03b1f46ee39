//! `tokenglass rebuild`

use anyhow::{Context, Result, bail};
use axum::http::{Request, header};
use http_body_util::BodyExt;
use serde_json::Value;
use tokenglass_client::{Client, Endpoint, full};

use crate::token::bearer;

#[derive(clap::Args)]
pub struct Options {
    /// The running collector
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:4318")]
    collector: Endpoint,

    /// An admin token, where the collector has tokens
    #[arg(long, env = "TOKENGLASS_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

pub async fn run(Options { collector, token }: Options) -> Result<()> {
    let mut request = Request::post(format!("{}/api/v1/rebuild", collector.base_path()));
    if let Some(token) = token {
        request = request.header(header::AUTHORIZATION, bearer(&token)?);
    }
    let exchange = Client::new(collector.clone()).send(request.body(full(""))?).await;
    let response = exchange.context("is `tokenglass serve` running?")?.response;
    let status = response.status();
    let body = response.into_body().collect().await?.to_bytes();

    let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
    match (answer["turns"].as_u64(), answer["error"].as_str()) {
        (Some(turns), _) => println!("Rebuilt {turns} turns."),
        (_, Some(error)) => bail!("{collector} answered {status}: {error}"),
        _ => bail!("{collector} answered {status}, and is not a Tokenglass collector"),
    }
    Ok(())
}
