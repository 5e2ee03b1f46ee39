//! One run: its file, its rounds and their delivery.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use tokio::sync::mpsc::unbounded_channel;
use tokio::task::{JoinHandle, spawn_blocking};

use crate::record::RunLine;
use crate::recorder::{Recorder, write_line};
use crate::schedule::Schedule;
use crate::{Collector, Delivery, Plan, Prober, Subject, Tally, courier};

#[derive(Debug, Clone)]
pub struct Settings {
    pub plan: Plan,
    pub out: PathBuf,
    pub collector: Option<Collector>,
    pub app: Option<String>,
}

#[derive(Debug)]
pub struct Ended {
    pub tally: Tally,
    /// Absent without a collector.
    pub delivery: Option<Delivery>,
}

pub struct Run {
    out: PathBuf,
    schedule: Schedule,
    recorder: JoinHandle<io::Result<Tally>>,
    courier: Option<JoinHandle<Delivery>>,
}

impl Run {
    /// Creates the file, with its first line. `on_round` is called after each further line, with
    /// its error.
    pub fn begin(
        Settings { plan, out, collector, app }: Settings,
        subject: Subject,
        on_round: impl Fn(Tally, Option<&str>) + Send + 'static,
    ) -> Result<Self> {
        ensure!(
            plan.lanes() <= plan.rounds,
            "--concurrency {0} needs --rounds {0} or more; twice as many give as many warm rounds as cold",
            plan.lanes()
        );
        let (probe, began) = (subject.probe, (Instant::now(), SystemTime::now()));
        let first_line = RunLine::new(subject, &plan, began.1)?;
        let file = File::create_new(&out);
        if file.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists) {
            bail!(
                "{} already exists, and a file holds one run; choose another --out",
                out.display()
            );
        }
        let file = file.and_then(|mut file| write_line(&mut file, &first_line).map(|()| file));
        let file = file.with_context(|| format!("cannot write {}", out.display()))?;

        let (to_collector, courier) = collector
            .map(|collector| {
                let (sender, queue) = unbounded_channel();
                (sender, tokio::spawn(courier::deliver(collector, queue)))
            })
            .unzip();
        let (to_recorder, rounds) = unbounded_channel();
        let recorder =
            Recorder { file, probe, began, app, to_collector, on_round: Box::new(on_round) };
        let recorder = spawn_blocking(|| recorder.record(rounds));
        Ok(Self { out, schedule: Schedule { plan, to_recorder }, recorder, courier })
    }

    /// Takes every round with one prober. `stop` ends the run early, without the round in flight.
    pub async fn one_at_a_time(self, prober: &mut impl Prober, stop: impl Future) -> Result<Ended> {
        let outcome = until(stop, self.schedule.one_at_a_time(prober)).await;
        self.end(outcome).await
    }

    /// How many rounds the plan keeps in flight.
    pub(crate) fn lanes(&self) -> u32 {
        self.schedule.plan.lanes()
    }

    /// Makes as many probers as the plan's concurrency or rate calls for.
    pub async fn side_by_side<P: Prober + 'static>(
        self,
        new_prober: impl Fn() -> P,
        stop: impl Future,
    ) -> Result<Ended> {
        let outcome = until(stop, self.schedule.side_by_side(new_prober)).await;
        self.end(outcome).await
    }

    async fn end(self, outcome: Result<()>) -> Result<Ended> {
        drop(self.schedule);
        let tally = self.recorder.await?;
        let tally = tally.with_context(|| format!("cannot write {}", self.out.display()))?;
        let delivery = match self.courier {
            Some(courier) => Some(courier.await?),
            None => None,
        };
        if outcome.is_err() && tally.written == 0 {
            // A run that could not start must not block its next attempt.
            fs::remove_file(&self.out).ok();
        }
        outcome.map(|()| Ended { tally, delivery })
    }
}

async fn until(stop: impl Future, rounds: impl Future<Output = Result<()>>) -> Result<()> {
    tokio::select! {
        biased;
        _ = stop => Ok(()),
        outcome = rounds => outcome,
    }
}
