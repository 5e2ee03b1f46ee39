//! Writes each round as it ends, on a thread of its own: a slow disk or terminal delays no round.

use std::fs::File;
use std::io::{self, Write};
use std::time::{Duration, Instant, SystemTime};

use serde::Serialize;
use tokenglass_model::{ClientReport, Dimension, Outcome, Timestamp};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use crate::record::RoundLine;
use crate::{Probe, Round};

/// The error that the probe allows itself under load.
const TOLERATED_LAG: Duration = Duration::from_millis(5);

/// The rounds so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub written: u32,
    pub failed: u32,
    /// Rounds in which the probe itself was more than 5 ms late.
    pub late: u32,
    pub worst_lag: Duration,
}

impl Tally {
    /// Enough rounds were late to move the 99th percentile.
    pub fn is_bottleneck(&self) -> bool {
        self.late > self.written / 100
    }
}

/// Is told the tally, and why the latest round failed if it did.
type OnRound = dyn Fn(Tally, Option<&str>) + Send;

pub(crate) struct Recorder {
    pub file: File,
    pub probe: Probe,
    pub began: (Instant, SystemTime),
    pub app: Option<String>,
    pub to_collector: Option<UnboundedSender<ClientReport>>,
    pub on_round: Box<OnRound>,
}

impl Recorder {
    pub fn record(mut self, mut rounds: UnboundedReceiver<(u32, Round)>) -> io::Result<Tally> {
        let mut tally = Tally::default();
        while let Some((seq, round)) = rounds.blocking_recv() {
            let line = RoundLine::new(seq, &round, self.probe, self.began.0);
            write_line(&mut self.file, &line)?;
            let lag = round.lag.unwrap_or_default();
            tally.written += 1;
            tally.failed += u32::from(line.err().is_some());
            tally.late += u32::from(lag > TOLERATED_LAG);
            tally.worst_lag = tally.worst_lag.max(lag);
            (self.on_round)(tally, line.err());
            if let Some(queue) = &self.to_collector {
                queue.send(self.as_turn(round, line.err().is_some())).ok();
            }
        }
        Ok(tally)
    }

    fn as_turn(
        &self,
        Round { mut report, submitted, .. }: Round,
        has_failed: bool,
    ) -> ClientReport {
        // A reply that ended well but was never seen has failed for the collector too.
        if has_failed && report.outcome == Outcome::Ok {
            report.outcome = Outcome::Error;
        }
        let (instant, time) = self.began;
        report.started_at = Timestamp::from(time + submitted.saturating_duration_since(instant));
        report.dimensions.insert(Dimension::Source, "probe".into());
        if self.probe == Probe::Voice {
            report.dimensions.insert(Dimension::Kind, "voice".into());
        }
        report.dimensions.extend(self.app.clone().map(|app| (Dimension::App, app)));
        report
    }
}

/// In one write, so that a run that is killed leaves whole lines.
pub(crate) fn write_line(file: &mut File, line: &impl Serialize) -> io::Result<()> {
    let mut bytes = serde_json::to_vec(line)?;
    bytes.push(b'\n');
    file.write_all(&bytes)
}
