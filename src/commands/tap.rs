//! `tokenglass tap`

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::http::{HeaderName, HeaderValue};
use clap::builder::NonEmptyStringValueParser;
use clap::value_parser;
use tokenglass_client::Endpoint;
use tokenglass_tap::{Settings, SpanCounts, StandbySettings};

use crate::listeners;
use crate::token::bearer;

const STANDBY_PATIENCE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(after_help = "Example:
  tokenglass tap --upstream https://api.openai.com --app shop
  OPENAI_BASE_URL=http://127.0.0.1:4320/v1 python app.py")]
pub struct Options {
    /// The server that requests go to, such as https://api.openai.com. Their paths are appended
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

    /// Also count a POST as a model call if its path ends with this. May repeat
    #[arg(long, value_name = "ENDING")]
    path: Vec<String>,

    /// How long calls in flight may go on after Ctrl-C or SIGTERM
    #[arg(long, value_name = "SECONDS", default_value_t = 20)]
    drain: u64,

    /// An ingest token, where the collector has tokens
    #[arg(long, env = "TOKENGLASS_TOKEN", hide_env_values = true)]
    token: Option<String>,

    #[command(flatten)]
    standby: Standby,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Standby")]
struct Standby {
    /// A second vendor with the same API, for when the upstream is slow or fails
    #[arg(long, value_name = "URL")]
    standby: Option<Endpoint>,

    /// The standby's key. It never gets the client's
    #[arg(long, value_name = "KEY", env = "TOKENGLASS_STANDBY_KEY", hide_env_values = true)]
    standby_key: Option<String>,

    /// The header for that key [default: the usual one for the request's API]
    #[arg(long, value_name = "NAME", requires = "standby", requires = "standby_key")]
    standby_key_header: Option<HeaderName>,

    /// The model to ask the standby for [default: the request's own]
    #[arg(long, value_name = "NAME", requires = "standby", value_parser = NonEmptyStringValueParser::new())]
    standby_model: Option<String>,

    /// Who runs the standby [default: told by its host, for well-known vendors]
    #[arg(long, value_name = "NAME", requires = "standby")]
    standby_provider: Option<String>,

    /// The upstream is slow when its recent median first token takes longer
    #[arg(long, value_name = "MS", requires = "standby", default_value_t = 800,
          value_parser = value_parser!(u32).range(1..))]
    standby_threshold: u32,

    /// How many of the calls move to the standby while the upstream is slow
    #[arg(long, value_name = "PERCENT", requires = "standby", default_value_t = 50,
          value_parser = value_parser!(u8).range(..=100))]
    standby_share: u8,
}

impl Standby {
    fn settings(self, role: Role) -> Result<Option<StandbySettings>> {
        let Some(upstream) = self.standby else { return Ok(None) };
        ensure!(matches!(role, Role::Model), "--standby is for a model, not for --role backend");
        let key = self.standby_key.as_deref().map(str::trim);
        ensure!(key != Some(""), "the standby's key is empty; unset it if the standby needs none");
        let key = key.map(HeaderValue::try_from).transpose();
        Ok(Some(StandbySettings {
            upstream,
            key: key.context("the standby's key holds a character that a header cannot carry")?,
            key_header: self.standby_key_header,
            model: self.standby_model,
            provider: self.standby_provider,
            threshold: Duration::from_millis(self.standby_threshold.into()),
            percent: self.standby_share,
            patience: STANDBY_PATIENCE,
        }))
    }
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
        standby: options.standby.settings(options.role)?,
    };
    listeners::raise_file_limit();
    let listener = listeners::bind(options.listen)?;
    let (address, stop) = (listener.local_addr()?, listeners::stop_signal()?);
    println!("Base URL    http://{address}\nUpstream    {}", settings.upstream);
    if let Some(standby) = &settings.standby {
        println!("Standby     {}", standby.upstream);
    }
    println!("Collector   {}\nListening   {address}", settings.collector);

    let cut = time_or_second_signal(Duration::from_secs(options.drain));
    let SpanCounts { exported, dropped } =
        tokenglass_tap::serve(settings, listener, stop, cut).await;
    eprintln!("Spans       {exported} exported, {dropped} dropped");
    Ok(())
}

async fn time_or_second_signal(time: Duration) {
    match listeners::stop_signal() {
        Ok(signal) => tokio::time::timeout(time, signal).await.unwrap_or_default(),
        Err(_) => tokio::time::sleep(time).await,
    }
}
