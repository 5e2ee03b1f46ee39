//! What the protocol asks of whatever takes a round.

use std::time::{Duration, Instant, SystemTime};

use tokenglass_model::{ClientReport, Outcome, TurnId};

use crate::Kind;

/// One connection or one browser profile, which takes one round at a time.
pub trait Prober {
    /// Work that need not wait for the interval, such as typing. It comes before each round that
    /// is not in an open loop.
    fn prepare(&mut self, _kind: Kind) -> impl Future<Output = ()> {
        async {}
    }

    /// A round that fails or times out is still a [`Round`]. An error ends the whole run. The
    /// future is dropped when the run is stopped.
    fn round(&mut self, start: Start) -> impl Future<Output = anyhow::Result<Round>>;

    /// From the start of the latest round to its submission, such as the time that it took to speak.
    fn lead_in(&self) -> Duration {
        Duration::ZERO
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Start {
    /// A cold round takes a new connection or profile. A prober's first round is always cold.
    pub kind: Kind,
    /// The prober keeps this limit itself, so that it can report what it saw until then.
    pub timeout: Duration,
    /// In an open loop, the moment that the wait counts from, however late the round begins.
    pub scheduled: Option<Instant>,
}

#[derive(Debug, Clone)]
pub struct Round {
    /// What it turned out to be: a round whose connection had to be reopened is cold.
    pub kind: Kind,
    /// The moment that the report's marks count from.
    pub submitted: Instant,
    /// The protocol sets its `started_at`, its `source` and its `app`.
    pub report: ClientReport,
    /// A short cause of failure, without content or keys.
    pub err: Option<String>,
    /// How late the probe itself was.
    pub lag: Option<Duration>,
}

/// An empty report with an id of its own.
pub fn new_report(outcome: Outcome) -> ClientReport {
    loop {
        if let Some(id) = TurnId::new(fastrand::u128(..)).filter(|id| !id.is_of_request()) {
            return ClientReport::new(id, SystemTime::now().into(), outcome);
        }
    }
}

/// To the microsecond.
pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
