//! Decides when each round starts.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tokio::sync::mpsc::UnboundedSender;
use tokio::task::{JoinSet, LocalSet, spawn_blocking};
use tokio::time::sleep_until;

use crate::{Kind, Plan, Prober, Round, Start};

/// Connections that opened in one instant would wait for each other inside the probe.
const STAGGER: Duration = Duration::from_millis(2);
/// The runtime's timers fire up to this much late.
pub(crate) const TIMER_SLACK: Duration = Duration::from_millis(2);

#[derive(Clone)]
pub(crate) struct Schedule {
    pub plan: Plan,
    pub to_recorder: UnboundedSender<(u32, Round)>,
}

impl Schedule {
    pub async fn one_at_a_time(&self, prober: &mut impl Prober) -> Result<()> {
        self.lane(prober, 0..self.plan.total()).await
    }

    pub async fn side_by_side<P: Prober + 'static>(&self, new: impl Fn() -> P) -> Result<()> {
        let tasks = LocalSet::new();
        match self.plan.rate {
            Some(rate) => tasks.run_until(self.open_loop(rate, new)).await,
            None => tasks.run_until(self.closed_loop(new)).await,
        }
    }

    async fn closed_loop<P: Prober + 'static>(&self, new: impl Fn() -> P) -> Result<()> {
        let (began, total) = (Instant::now(), self.plan.total());
        let unclaimed = Rc::new(Cell::new(self.plan.lanes()));
        let mut lanes = JoinSet::new();
        for first in 0..self.plan.lanes() {
            let (schedule, unclaimed, mut prober) = (self.clone(), unclaimed.clone(), new());
            let later = std::iter::repeat_with(move || unclaimed.replace(unclaimed.get() + 1));
            let seqs = [first].into_iter().chain(later).take_while(move |&seq| seq < total);
            lanes.spawn_local(async move {
                sleep_until((began + STAGGER * first).into()).await;
                schedule.lane(&mut prober, seqs).await
            });
        }
        while let Some(lane) = lanes.join_next().await {
            lane??;
        }
        Ok(())
    }

    async fn lane(&self, prober: &mut impl Prober, seqs: impl Iterator<Item = u32>) -> Result<()> {
        let mut due = Instant::now();
        for seq in seqs {
            prober.prepare(self.plan.kind_of(seq)).await;
            sleep_until(due.into()).await;
            let round = prober.round(self.start(self.plan.kind_of(seq), None)).await?;
            due = round.submitted + self.plan.interval - prober.lead_in();
            self.record(seq, round)?;
        }
        Ok(())
    }

    async fn open_loop<P: Prober + 'static>(&self, rate: f64, new: impl Fn() -> P) -> Result<()> {
        let began = Instant::now() + TIMER_SLACK;
        let most = self.plan.concurrency.map_or(usize::MAX, |most| most as usize);
        let (mut busy, mut idle) = (JoinSet::<Result<P>>::new(), Vec::new());
        // A wait for a free connection is the endpoint's doing, and no lag of the probe's.
        let mut freed = began;
        for seq in 0..self.plan.total() {
            let due = began + Duration::from_secs_f64(f64::from(seq) / rate);
            sleep_exactly_until(due).await?;
            while let Some(prober) = busy.try_join_next() {
                idle.push(prober??);
            }
            if busy.len() >= most
                && let Some(prober) = busy.join_next().await
            {
                idle.push(prober??);
                freed = Instant::now();
            }
            let kind = if idle.is_empty() { Kind::Cold } else { self.plan.kind_of(seq) };
            let (schedule, mut prober) = (self.clone(), idle.pop().unwrap_or_else(&new));
            busy.spawn_local(async move {
                let lateness = due.max(freed).elapsed();
                let mut round = prober.round(schedule.start(kind, Some(due))).await?;
                round.lag = round.lag.max(Some(lateness));
                schedule.record(seq, round).map(|()| prober)
            });
        }
        while let Some(prober) = busy.join_next().await {
            prober??;
        }
        Ok(())
    }

    fn start(&self, kind: Kind, scheduled: Option<Instant>) -> Start {
        Start { kind, timeout: self.plan.timeout, scheduled }
    }

    fn record(&self, seq: u32, round: Round) -> Result<()> {
        self.to_recorder.send((seq, round)).ok().context("the record was closed")
    }
}

/// In an open loop a late start counts as waiting, so the last stretch takes the system's timer.
async fn sleep_exactly_until(due: Instant) -> Result<()> {
    if due > Instant::now() + TIMER_SLACK {
        sleep_until((due - TIMER_SLACK).into()).await;
    }
    if due > Instant::now() {
        spawn_blocking(move || std::thread::sleep(due.saturating_duration_since(Instant::now())))
            .await?;
    }
    Ok(())
}
