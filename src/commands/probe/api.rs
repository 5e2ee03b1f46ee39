//! `tokenglass probe api`

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::NonEmptyStringValueParser;
use clap::value_parser;
use tokenglass_probe::Plan;
use tokenglass_probe::api::{self, Call, Dialect, Wishes};

use super::protocol;
use crate::listeners;

#[derive(clap::Args)]
#[command(after_help = "Example:
  tokenglass probe api http://localhost:8000/v1 --model my-model --prompt Hello --out run.jsonl")]
pub struct Options {
    /// The endpoint, or a base URL such as http://localhost:8000/v1
    url: String,

    /// The model to ask
    #[arg(long, value_name = "NAME")]
    model: Option<String>,

    /// What to ask in every round. It is never stored
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    prompt: Option<String>,

    #[command(flatten)]
    protocol: protocol::Options,

    /// How many connections take rounds side by side. With --rate, the most that may
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=50_000))]
    concurrency: Option<u32>,

    /// Start this many rounds a second, whether or not earlier ones have ended
    #[arg(long, value_name = "N", value_parser = parse_rate, conflicts_with = "interval")]
    rate: Option<f64>,

    /// The form of the request [default: told by the URL, else openai]
    #[arg(long, value_enum)]
    dialect: Option<Dialect>,

    /// The environment variable that holds the key [default: a vendor's own, on its own host]
    #[arg(long, value_name = "NAME")]
    key_env: Option<String>,

    /// A header to send, as 'Name: value'. May repeat
    #[arg(long, short = 'H', value_name = "HEADER")]
    header: Vec<String>,

    /// JSON or @FILE to send as the whole body. {{prompt}} and {{model}} are filled in
    #[arg(long, value_name = "JSON")]
    body: Option<String>,

    /// Fields to set in the dialect's own body, as JSON or @FILE. Null removes one
    #[arg(long, value_name = "JSON", conflicts_with = "body")]
    extra: Option<String>,
}

pub async fn run(options: Options) -> Result<ExitCode> {
    let Options { protocol, concurrency, rate, .. } = options;
    let wishes = Wishes {
        url: options.url,
        dialect: options.dialect,
        model: options.model,
        prompt: options.prompt,
        body: options.body.map(text_or_file).transpose()?,
        extra: options.extra.map(text_or_file).transpose()?,
        headers: options.header,
        key_variable: options.key_env,
    };
    let call = Call::new(&wishes, |name| std::env::var(name).ok())?;
    listeners::raise_file_limit();
    let stop = listeners::stop_signal()?;
    let run =
        protocol.begin(Plan { concurrency, rate, ..protocol.plan() }, call.subject.clone())?;
    protocol.conclude(api::measure(run, call, stop).await?)
}

fn text_or_file(argument: String) -> Result<String> {
    let Some(path) = argument.strip_prefix('@') else { return Ok(argument) };
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|rate| (0.001..=100_000.0).contains(rate));
    rate.ok_or("expected rounds a second, from 0.001 to 100000")
}
