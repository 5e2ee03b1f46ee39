//! The options and the output that every probe shares.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokenglass_analysis::Budget;
use tokenglass_client::Endpoint;
use tokenglass_model::{Metric, MetricGroup, printable};
use tokenglass_probe::{Collector, Ended, Plan, Probe, Run, Settings, Subject, milliseconds};

use crate::commands::report::gate;
use crate::token::bearer;

const MOST_ROUNDS: i64 = 10_000_000;
const LONGEST_DURATION: Duration = Duration::from_secs(24 * 3600);

#[derive(clap::Args)]
#[group(id = "protocol")]
pub struct Options {
    /// The file to record the run in, such as run.jsonl. It must not exist yet
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// How many rounds to take. The first on each connection or profile is cold
    #[arg(long, value_name = "N", default_value_t = 30,
          value_parser = value_parser!(u32).range(1..=MOST_ROUNDS))]
    rounds: u32,

    /// From the start of one round to the start of the next, which also waits for its end
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = parse_duration)]
    interval: Duration,

    /// How many rounds begin on a new connection or profile. Those past the first add to --rounds
    #[arg(long, value_name = "N", default_value_t = 1,
          value_parser = value_parser!(u32).range(1..=MOST_ROUNDS))]
    cold: u32,

    /// A round that has not ended by then fails
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_timeout)]
    timeout: Duration,

    /// Also send the rounds to this collector, as turns with source=probe
    #[arg(long, value_name = "URL")]
    collector: Option<Endpoint>,

    /// An ingest token, where the collector has tokens
    #[arg(long, env = "TOKENGLASS_TOKEN", hide_env_values = true)]
    token: Option<String>,

    /// The app that the turns belong to
    #[arg(long, value_name = "NAME")]
    app: Option<String>,

    /// Exit 1 unless this holds for the warm rounds, as in 'ttft.callback p90 < 800ms'. May repeat
    #[arg(long, value_name = "RULE")]
    budget: Vec<Budget>,
}

impl Options {
    /// One round at a time.
    pub fn plan(&self) -> Plan {
        let Self { rounds, cold, interval, timeout, .. } = *self;
        Plan { rounds, cold, interval, timeout, concurrency: None, rate: None }
    }

    /// Creates the file, and shows a progress bar on a terminal until the run ends.
    pub fn begin(&self, plan: Plan, subject: Subject) -> Result<Run> {
        self.warn_of_idle_budgets(plan, subject.probe);
        let authorization = self.token.as_deref().map(bearer).transpose()?;
        let collector =
            self.collector.clone().map(|endpoint| Collector { endpoint, authorization });
        let settings = Settings { plan, out: self.out.clone(), collector, app: self.app.clone() };
        let bar = ProgressBar::new(plan.total().into())
            .with_style(ProgressStyle::with_template(
                "{bar:30} {pos}/{len} rounds, {eta} left{msg}",
            )?)
            .with_finish(ProgressFinish::AndClear);
        bar.tick();
        Run::begin(settings, subject, move |tally, err| {
            // A run that fails throughout should not take its whole time to say why.
            if let Some(err) = err.filter(|_| tally.failed == 1 && tally.written < plan.total()) {
                bar.suspend(|| eprintln!("warning: a round failed: {}", printable(err)));
            }
            if tally.failed > 0 {
                bar.set_message(format!(", {} failed", tally.failed));
            }
            bar.set_position(tally.written.into());
        })
    }

    /// These would otherwise show only once the whole run has been waited for.
    fn warn_of_idle_budgets(&self, plan: Plan, probe: Probe) {
        let warm = plan.rounds.saturating_sub(plan.lanes()) as usize;
        let (wait, is_voice) = match probe {
            Probe::Api => (Metric::TtftCallback, false),
            Probe::Page => (Metric::TtftVisible, false),
            Probe::Voice => (Metric::E2eFirstAudio, true),
        };
        for budget in &self.budget {
            let (metric, needs) = (budget.metric, budget.quantile.needs());
            let is_of_chat = matches!(metric.group(), MetricGroup::Wait | MetricGroup::Phase);
            let is_unseen = probe == Probe::Api && metric == Metric::TtftVisible;
            if is_unseen || if is_voice { is_of_chat } else { metric.is_of_voice() } {
                eprintln!("warning: this probe does not measure {metric}; its wait is {wait}");
            } else if warm < needs {
                eprintln!(
                    "warning: {budget} needs {needs} warm rounds, and {warm} are planned; raise --rounds"
                );
            }
        }
    }

    /// Prints the run's report, and judges it.
    pub fn conclude(&self, Ended { tally, delivery }: Ended) -> Result<ExitCode> {
        if tally.is_bottleneck() {
            eprintln!(
                "warning: the probe itself was the bottleneck: it ran late in {} of {} rounds, by up \
                 to {:.0} ms, and their times may be too long by as much. Lower the load, or use a \
                 less busy machine",
                tally.late,
                tally.written,
                milliseconds(tally.worst_lag)
            );
        }
        if let Some(delivery) = delivery
            && let Some(trouble) = delivery.trouble
        {
            eprintln!(
                "warning: the collector took {} of {} rounds: {trouble}",
                delivery.accepted, tally.written
            );
        }
        gate(&self.out, &self.budget)
    }
}

/// Reads `250ms`, `1.5s` or `2m`. Only 0 needs no unit.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse::<jiff::SignedDuration>().ok().and_then(|read| read.try_into().ok());
    (duration.or((text == "0").then_some(Duration::ZERO)))
        .filter(|duration| *duration <= LONGEST_DURATION)
        .ok_or("expected a time with its unit, such as 250ms or 2s, and at most 24h")
}

fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    Some(parse_duration(text)?).filter(|time| !time.is_zero()).ok_or("no round can end in no time")
}
