//! Assembles what this collector has acknowledged, and what a dead one has left.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::sync::{Mutex, Notify};
use tokio::time::{Instant, sleep_until, timeout};

use super::engine::{BRIEFLY, Engine, FOR_A_QUERY, IDS_PER_QUERY};
use super::work::{self, Whose};
use super::{remake, state};
use crate::Result;

const LOOK_EVERY: Duration = Duration::from_secs(1);
const PIECES_PER_SWEEP: u64 = 10_000;
/// Beyond this many of its own pieces to assemble, a collector takes no more.
const MOST_BEHIND: u64 = 100_000;

pub(super) struct Sweeper {
    engine: Arc<Engine>,
    has_work: Notify,
    /// Two sweeps at once would be right, and would do the same work twice.
    one_at_a_time: Mutex<()>,
    behind: AtomicU64,
}

impl Sweeper {
    pub fn new(engine: Arc<Engine>) -> Self {
        Self { engine, has_work: Notify::new(), one_at_a_time: Mutex::new(()), behind: 0.into() }
    }

    pub fn wake(&self) {
        self.has_work.notify_one();
    }

    pub fn is_far_behind(&self) -> bool {
        self.behind.load(Ordering::Relaxed) > MOST_BEHIND
    }

    /// Sweeps begin at least `pace` apart.
    pub async fn run(self: Arc<Self>, pace: Duration) {
        let mut was_failing = false;
        loop {
            // Without work of its own, it still looks for abandoned work.
            let _ = timeout(LOOK_EVERY, self.has_work.notified()).await;
            let next = Instant::now() + pace;
            let outcome = self.sweep(Whose::OwnOrAbandoned).await;
            match &outcome {
                Err(error) if !was_failing => tracing::error!("turns are held up: {error}"),
                Ok(()) if was_failing => tracing::info!("ClickHouse answers again"),
                _ => {}
            }
            was_failing = outcome.is_err();
            sleep_until(next).await;
        }
    }

    pub async fn sweep(&self, whose: Whose) -> Result<()> {
        let (engine, _alone) = (&*self.engine, self.one_at_a_time.lock().await);
        let waiting = engine.within(BRIEFLY, work::waiting(engine, whose)).await?;
        let mut left = &waiting[..];
        loop {
            let own = left.iter().filter(|work| work.collector == engine.collector);
            self.behind.store(own.map(|work| work.size).sum(), Ordering::Relaxed);
            let (mut ids, mut pieces) = (Vec::new(), 0);
            while let [next, rest @ ..] = left
                && pieces < PIECES_PER_SWEEP
                && ids.len() < IDS_PER_QUERY
            {
                ids.push(next.id);
                (pieces, left) = (pieces + next.size, rest);
            }
            if ids.is_empty() {
                return Ok(());
            }
            let patience = FOR_A_QUERY * pieces.div_ceil(PIECES_PER_SWEEP).max(1) as u32;
            engine.within(patience, finish(engine, &ids)).await?;
        }
    }
}

async fn finish(engine: &Engine, ids: &[u64]) -> Result<()> {
    // The epoch is read after the work was seen, and before its evidence is.
    let ((found, touched), epoch) =
        tokio::try_join!(work::touched(engine, ids), state::epoch(engine))?;
    remake::remake(engine, epoch, touched).await?;
    work::finish(engine, &found).await
}
