//! `tokenglass tap`

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::http::HeaderValue;
use tokenglass_client::Endpoint;
use tokenglass_tap::{Settings, SpanCounts};

use crate::listeners;

#[derive(clap::Args)]
pub struct Options {
    /// The only server that requests go to. Their paths are added to its own
    #[arg(long, value_name = "URL")]
    upstream: Endpoint,

    /// The collector, or any other receiver of OTLP over HTTP
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:4318")]
    collector: Endpoint,

    /// The address to listen on
    #[arg(long, value_name = "ADDR", value_parser = listeners::parse_address,
          default_value = "127.0.0.1:4320")]
    listen: SocketAddr,

    /// What the upstream is
    #[arg(long, value_enum, default_value_t = Role::Model)]
    role: Role,

    /// The app that the calls belong to
    #[arg(long, value_name = "NAME")]
    app: Option<String>,

    /// Who runs the model [default: told by the upstream's host, for well-known vendors]
    #[arg(long, value_name = "NAME")]
    provider: Option<String>,

    /// Count every POST whose path ends so as a model call. May repeat
    #[arg(long, value_name = "ENDING")]
    path: Vec<String>,

    /// How long calls in flight may go on after Ctrl-C or SIGTERM
    #[arg(long, value_name = "SECONDS", default_value_t = 20)]
    drain: u64,

    /// An ingest token, where the collector has tokens
    #[arg(long, env = "TOKENGLASS_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Role {
    /// A vendor, a gateway or a model server
    Model,
    /// The app's own backend
    Backend,
}

pub async fn run(options: Options) -> Result<()> {
    let settings = Settings {
        upstream: options.upstream,
        role: match options.role {
            Role::Model => tokenglass_tap::Role::Model,
            Role::Backend => tokenglass_tap::Role::Backend,
        },
        collector: options.collector,
        authorization: options.token.as_deref().map(bearer).transpose()?,
        app: options.app,
        provider: options.provider,
        model_paths: options.path,
    };
    listeners::raise_file_limit();
    let listener = listeners::bind(options.listen)?;
    let (address, stop) = (listener.local_addr()?, listeners::stop_signal()?);
    println!(
        "Base URL    http://{address}\nUpstream    {}\nCollector   {}\nListening   {address}",
        settings.upstream, settings.collector
    );

    let cut = time_or_second_signal(Duration::from_secs(options.drain));
    let SpanCounts { exported, dropped } =
        tokenglass_tap::serve(settings, listener, stop, cut).await;
    eprintln!("Spans       {exported} exported, {dropped} dropped");
    Ok(())
}

pub fn bearer(token: &str) -> Result<HeaderValue> {
    let header = HeaderValue::try_from(format!("Bearer {}", token.trim()));
    header.context("the token holds a character that a header cannot carry")
}

async fn time_or_second_signal(time: Duration) {
    match listeners::stop_signal() {
        Ok(signal) => tokio::time::timeout(time, signal).await.unwrap_or_default(),
        Err(_) => tokio::time::sleep(time).await,
    }
}
