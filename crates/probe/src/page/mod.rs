//! Measures a chat page in the installed Chromium, with the SDK injected.

mod devtools;
mod executable;
mod injection;
mod listening;
mod process;
mod tab;
mod throttle;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use tokenglass_model::Outcome;
use url::Url;

use crate::{Environment, Kind, Prober, Round, Start, new_report};
use listening::Heard;
use tab::{Submission, Tab};

pub use executable::find as find_browser;
pub use throttle::Throttle;

pub struct Settings {
    pub url: Url,
    pub prompt: String,
    /// The script that defines `window.tokenglass.init`.
    pub sdk: String,
    /// CSS selectors.
    pub input: Option<String>,
    pub send: Option<String>,
    pub reply: Option<String>,
    /// A part of the URL of the request that is the turn.
    pub request: Option<String>,
    pub browser: PathBuf,
    pub profile: Option<PathBuf>,
    pub is_headful: bool,
    pub reloads_each_round: bool,
    pub throttle: Throttle,
    pub timeout: Duration,
}

/// Dropping it ends the browser and removes a temporary profile.
pub struct PageProber {
    settings: Settings,
    tab: Option<Tab>,
    /// Whether a round has been taken in this tab.
    is_warm: bool,
    must_load: bool,
    has_taken_round: bool,
    prepared: Option<Result<Submission>>,
}

impl PageProber {
    /// Starts the browser for the first round.
    pub async fn start(settings: Settings) -> Result<(Self, Environment)> {
        let tab = Tab::open(&settings).await?;
        let environment = Environment {
            browser: Some(tab.browser.clone()),
            cpu_throttle: settings.throttle.cpu,
            network: settings.throttle.describe_network(),
            ..Environment::default()
        };
        let prober = Self {
            settings,
            tab: Some(tab),
            is_warm: false,
            must_load: true,
            has_taken_round: false,
            prepared: None,
        };
        Ok((prober, environment))
    }

    async fn type_prompt(&mut self, kind: Kind) -> Result<Submission> {
        if kind == Kind::Cold && self.is_warm {
            self.close();
        }
        let tab = match &mut self.tab {
            Some(tab) => tab,
            None => self.tab.insert(Tab::open(&self.settings).await?),
        };
        if self.must_load {
            tab.load(&self.settings).await?;
        }
        tab.type_prompt(&self.settings).await
    }

    /// Returns when the prompt was sent.
    async fn submit(&mut self, heard: &mut Heard, timeout: Duration) -> (Instant, Result<()>) {
        let submitted = Instant::now();
        let sending = async {
            let submission = self.prepared.take().context("no prompt was typed")??;
            let tab = self.tab.as_mut().context("the browser has closed")?;
            let deadline = (submitted + timeout).into();
            let sent = tokio::time::timeout_at(deadline, tab.submit(submission)).await;
            sent.context("the page does not respond")??;
            heard.listen(tab, &self.settings.prompt, deadline).await
        };
        (submitted, sending.await)
    }

    /// A selector that matches nothing after a whole reply would fail every round.
    async fn check_reply_selector(&mut self, heard: &Heard) -> Result<()> {
        if let (Some(selector), Some(tab)) = (&self.settings.reply, &mut self.tab)
            && heard.has_unseen_answer()
            && tab.count(selector).await? == Some(0)
        {
            bail!(
                "a reply came, but --reply {selector:?} matches nothing on the page; correct it, \
                 or leave it out to have the reply found"
            );
        }
        Ok(())
    }

    fn close(&mut self) {
        (self.tab, self.is_warm, self.must_load) = (None, false, true);
    }
}

impl Prober for PageProber {
    async fn prepare(&mut self, kind: Kind) {
        self.prepared = Some(self.type_prompt(kind).await);
    }

    async fn round(&mut self, start: Start) -> Result<Round> {
        let kind = if self.is_warm { Kind::Warm } else { Kind::Cold };
        let mut heard = Heard::default();
        let (submitted, outcome) = self.submit(&mut heard, start.timeout).await;
        let is_first = !std::mem::replace(&mut self.has_taken_round, true);
        let err = match outcome {
            // At first the set-up is to blame. Later the page is, and that belongs in the record.
            Err(error) if is_first => return Err(error),
            Err(error) => {
                self.close();
                error.to_string().lines().next().map(str::to_owned)
            }
            Ok(()) => {
                if is_first {
                    self.check_reply_selector(&heard).await?;
                }
                let fault = heard.fault();
                // What is left of a failed round must not reach into the next.
                self.must_load = self.settings.reloads_each_round || fault.is_some();
                self.is_warm = true;
                fault
            }
        };
        let report = heard.report.unwrap_or_else(|| new_report(Outcome::Error));
        Ok(Round { kind, submitted, report, err, lag: None })
    }
}
