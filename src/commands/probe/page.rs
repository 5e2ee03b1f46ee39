//! `tokenglass probe page`

use std::path::PathBuf;
use std::pin::pin;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::NonEmptyStringValueParser;
use tokenglass_probe::page::{PageProber, Settings, Throttle, find_browser};
use tokenglass_probe::{Probe, Subject};
use url::Url;

use super::protocol;
use crate::{assets, listeners};

#[derive(clap::Args)]
pub struct Options {
    /// The chat page
    #[arg(value_parser = parse_url)]
    url: Url,

    #[command(flatten)]
    protocol: protocol::Options,

    /// The box to type in. By default it is found
    #[arg(long, value_name = "SELECTOR", help_heading = "Page")]
    input: Option<String>,

    /// A button to click, where Enter does not send
    #[arg(long, value_name = "SELECTOR", help_heading = "Page")]
    send: Option<String>,

    /// The elements that replies are painted in. By default they are found by their text
    #[arg(long, value_name = "SELECTOR", help_heading = "Page")]
    reply: Option<String>,

    /// A part of the URL that the reply comes from, for one that is not streamed
    #[arg(long = "match", value_name = "TEXT", help_heading = "Page",
          value_parser = NonEmptyStringValueParser::new())]
    request: Option<String>,

    /// Load the page before every round. By default the rounds are one conversation
    #[arg(long, help_heading = "Page")]
    reload: bool,

    /// The Chromium or Chrome to drive. By default the installed one
    #[arg(long, value_name = "PATH", env = "CHROMIUM", help_heading = "Browser")]
    browser: Option<PathBuf>,

    /// Show the browser's window
    #[arg(long, help_heading = "Browser")]
    headful: bool,

    /// A browser's user data folder, such as one that is logged in. It is never deleted
    #[arg(long, value_name = "DIR", help_heading = "Browser")]
    profile: Option<PathBuf>,

    /// Make the page's processor this many times slower
    #[arg(long, value_name = "FACTOR", help_heading = "Browser", value_parser = at_least_one)]
    cpu_throttle: Option<f64>,

    /// Hold each response until this long after its request
    #[arg(long, value_name = "TIME", help_heading = "Browser",
          value_parser = protocol::parse_duration)]
    latency: Option<std::time::Duration>,

    /// Limit the network to this many kilobits a second, each way
    #[arg(long, value_name = "KBITS", help_heading = "Browser", value_parser = at_least_one)]
    bandwidth: Option<f64>,
}

pub async fn run(options: Options) -> Result<ExitCode> {
    let Options { url, protocol, input, send, reply, request, profile, .. } = options;
    let prompt = protocol.prompt.clone().filter(|prompt| !prompt.trim().is_empty());
    let prompt = prompt.context("give the text to type with --prompt")?;
    if let Some(profile) = &profile {
        ensure!(profile.is_dir(), "--profile {profile:?} is not a folder");
    }
    let sdk = assets::find("sdk/tokenglass.js").context("this build holds no SDK")?;
    let plan = protocol.plan();
    let settings = Settings {
        url: url.clone(),
        prompt: prompt.clone(),
        sdk: String::from_utf8_lossy(sdk).into(),
        input,
        send,
        reply,
        request,
        browser: find_browser(options.browser.as_deref())?,
        profile,
        is_headful: options.headful,
        reloads_each_round: options.reload,
        throttle: Throttle {
            cpu: options.cpu_throttle,
            latency: options.latency,
            kilobits_per_second: options.bandwidth,
        },
        timeout: plan.timeout,
    };

    let mut stop = pin!(listeners::stop_signal()?);
    let (mut prober, environment) = tokio::select! {
        biased;
        _ = &mut stop => bail!("stopped before the first round"),
        started = PageProber::start(settings) => started?,
    };
    let subject = Subject { probe: Probe::Page, url, model: None, input: prompt, environment };
    let ended = protocol.begin(plan, subject)?.one_at_a_time(&mut prober, stop).await;
    drop(prober);
    protocol.conclude(ended?)
}

fn parse_url(text: &str) -> Result<Url, &'static str> {
    (text.parse().ok())
        .filter(|url: &Url| matches!(url.scheme(), "http" | "https"))
        .ok_or("expected a URL that begins with http:// or https://")
}

fn at_least_one(text: &str) -> Result<f64, &'static str> {
    (text.parse().ok())
        .filter(|number: &f64| number.is_finite() && *number >= 1.0)
        .ok_or("expected a number, 1 or more")
}
