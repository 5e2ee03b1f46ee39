//! The options and the run that the probes of a page share.

use std::path::PathBuf;
use std::pin::pin;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use tokenglass_probe::browser::{BrowserProber, Settings, Throttle, Visitor, find_browser};
use tokenglass_probe::{Input, Probe, Subject};
use url::Url;

use super::protocol;
use crate::{assets, listeners};

#[derive(clap::Args)]
#[group(id = "browsing")]
pub struct Options {
    /// The page
    #[arg(value_parser = parse_url)]
    url: Url,

    #[command(flatten)]
    protocol: protocol::Options,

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

impl Options {
    pub async fn measure(
        self,
        probe: Probe,
        input: Input,
        visitor: impl Visitor,
    ) -> Result<ExitCode> {
        let Self { url, protocol, profile, .. } = self;
        if let Some(profile) = &profile {
            ensure!(profile.is_dir(), "--profile {profile:?} is not a folder");
        }
        let plan = protocol.plan();
        let settings = Settings {
            url: url.clone(),
            browser: find_browser(self.browser.as_deref())?,
            profile,
            is_headful: self.headful,
            reloads_each_round: self.reload,
            throttle: Throttle {
                cpu: self.cpu_throttle,
                latency: self.latency,
                kilobits_per_second: self.bandwidth,
            },
            timeout: plan.timeout,
        };

        let mut stop = pin!(listeners::stop_signal()?);
        let (mut prober, environment) = tokio::select! {
            biased;
            _ = &mut stop => bail!("stopped before the first round"),
            started = BrowserProber::start(settings, visitor) => started?,
        };
        let subject = Subject { probe, url, model: None, input, environment };
        let ended = protocol.begin(plan, subject)?.one_at_a_time(&mut prober, stop).await;
        drop(prober);
        protocol.conclude(ended?)
    }
}

/// One of the SDK's scripts, to inject.
pub fn script(asset: &str) -> Result<String> {
    Ok(String::from_utf8_lossy(assets::find(asset).context("this build holds no SDK")?).into())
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
