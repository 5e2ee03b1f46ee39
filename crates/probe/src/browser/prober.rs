//! When a browser is started and a page loaded, and which faults end a run.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tokenglass_model::{ClientReport, Outcome};

use super::{Settings, Tab};
use crate::{Environment, Kind, Prober, Round, Start, new_report};

/// Uses a page as a person would.
pub trait Visitor {
    /// For Chromium's command line.
    const FLAGS: &[&str] = &[];

    /// Puts its script into a new tab.
    fn install(&self, tab: &mut Tab) -> impl Future<Output = Result<()>>;

    /// Comes after each load of the page.
    fn arrive(&mut self, tab: &mut Tab) -> impl Future<Output = Result<()>>;

    /// See [`Prober::prepare`].
    fn prepare(&mut self, tab: &mut Tab) -> impl Future<Output = Result<()>>;

    /// An error is a fault of the page or of the set-up. One of the reply belongs in the answer.
    fn ask(&mut self, tab: &mut Tab, is_first: bool) -> impl Future<Output = Result<Answer>>;
}

pub struct Answer {
    /// The moment that the report's marks count from.
    pub submitted: Instant,
    pub report: Option<ClientReport>,
    pub fault: Option<String>,
}

/// Dropping it ends the browser and removes a temporary profile.
pub struct BrowserProber<V> {
    settings: Settings,
    visitor: V,
    tab: Option<Tab>,
    /// Whether a round has been taken in this tab.
    is_warm: bool,
    must_load: bool,
    has_taken_round: bool,
    prepared: Option<Result<()>>,
    lead_in: Duration,
}

impl<V: Visitor> BrowserProber<V> {
    /// Starts the browser for the first round.
    pub async fn start(settings: Settings, visitor: V) -> Result<(Self, Environment)> {
        let tab = open(&settings, &visitor).await?;
        let environment = Environment {
            browser: Some(tab.browser.clone()),
            cpu_throttle: settings.throttle.cpu,
            network: settings.throttle.describe_network(),
            ..Environment::default()
        };
        let prober = Self {
            settings,
            visitor,
            tab: Some(tab),
            is_warm: false,
            must_load: true,
            has_taken_round: false,
            prepared: None,
            lead_in: Duration::ZERO,
        };
        Ok((prober, environment))
    }

    async fn get_ready(&mut self, kind: Kind) -> Result<()> {
        if kind == Kind::Cold && self.is_warm {
            self.close();
        }
        let tab = match &mut self.tab {
            Some(tab) => tab,
            None => self.tab.insert(open(&self.settings, &self.visitor).await?),
        };
        if self.must_load {
            tab.load(&self.settings.url).await?;
            self.visitor.arrive(tab).await?;
        }
        self.visitor.prepare(tab).await
    }

    async fn ask(&mut self, is_first: bool) -> Result<Answer> {
        self.prepared.take().context("the round was not prepared")??;
        let tab = self.tab.as_mut().context("the browser has closed")?;
        self.visitor.ask(tab, is_first).await
    }

    fn close(&mut self) {
        (self.tab, self.is_warm, self.must_load) = (None, false, true);
    }
}

async fn open<V: Visitor>(settings: &Settings, visitor: &V) -> Result<Tab> {
    let mut tab = Tab::open(settings, V::FLAGS).await?;
    visitor.install(&mut tab).await?;
    Ok(tab)
}

impl<V: Visitor> Prober for BrowserProber<V> {
    async fn prepare(&mut self, kind: Kind) {
        self.prepared = Some(self.get_ready(kind).await);
    }

    async fn round(&mut self, _: Start) -> Result<Round> {
        let kind = if self.is_warm { Kind::Warm } else { Kind::Cold };
        let is_first = !std::mem::replace(&mut self.has_taken_round, true);
        let began = Instant::now();
        let Answer { submitted, report, fault } = match self.ask(is_first).await {
            // At first the set-up is to blame. Later the page is, and that belongs in the record.
            Err(error) if is_first => return Err(error),
            Err(error) => {
                self.close();
                let fault = error.to_string().lines().next().map(str::to_owned);
                Answer { submitted: began, report: None, fault }
            }
            Ok(answer) => {
                // What is left of a failed round must not reach into the next.
                self.must_load = self.settings.reloads_each_round || answer.fault.is_some();
                self.is_warm = true;
                answer
            }
        };
        self.lead_in = submitted.saturating_duration_since(began);
        let report = report.unwrap_or_else(|| new_report(Outcome::Error));
        Ok(Round { kind, submitted, report, err: fault, lag: None })
    }

    fn lead_in(&self) -> Duration {
        self.lead_in
    }
}
