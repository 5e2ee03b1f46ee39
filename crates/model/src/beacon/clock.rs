//! Dates a turn on the collector's clock, however wrong the device's is.

use super::Invalid;
use crate::Timestamp;

/// A device that seems this far ahead or behind has a wrong clock. Behind gets more room, because
/// slow delivery looks the same.
const AHEAD_MS: i64 = 1_000;
const BEHIND_MS: i64 = 10_000;

const FURTHEST_FUTURE_MS: i64 = 5 * 60_000;
/// The year 2001. Seconds that were sent as milliseconds fall before it.
const EARLIEST: Timestamp = Timestamp(1_000_000_000_000);

#[derive(Clone, Copy)]
pub(super) struct DeviceClock {
    correction_ms: i64,
    received_at: Timestamp,
}

impl DeviceClock {
    pub fn new(sent_at: Option<Timestamp>, received_at: Timestamp) -> Self {
        let behind = sent_at.map_or(0, |sent_at| received_at.ms_since(sent_at));
        let correction_ms = if (-AHEAD_MS..=BEHIND_MS).contains(&behind) { 0 } else { behind };
        Self { correction_ms, received_at }
    }

    pub fn date(self, started_at: Timestamp) -> Result<Timestamp, Invalid> {
        let corrected = started_at.plus_ms(self.correction_ms);
        if corrected < EARLIEST {
            Err(Invalid::new("started_at", "is before 2001; expected milliseconds, not seconds"))
        } else if corrected > self.received_at.plus_ms(FURTHEST_FUTURE_MS) {
            Err(Invalid::new("started_at", "is in the future"))
        } else {
            Ok(corrected)
        }
    }
}
