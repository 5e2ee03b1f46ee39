//! How many rounds a run has, and how they are paced.

use std::time::Duration;

use crate::Kind;

#[derive(Debug, Clone, Copy)]
pub struct Plan {
    /// The first on each connection is cold.
    pub rounds: u32,
    /// Cold samples wanted. Those beyond one for each connection are added to `rounds`.
    pub cold: u32,
    /// From the start of one round to the start of the next on the same connection.
    pub interval: Duration,
    pub timeout: Duration,
    /// Rounds in flight at once. With a rate, the most that may be.
    pub concurrency: Option<u32>,
    /// Rounds a second, whether or not earlier ones have ended.
    pub rate: Option<f64>,
}

impl Plan {
    /// The connections that a run is sure to open.
    pub fn lanes(&self) -> u32 {
        self.concurrency.filter(|_| self.rate.is_none()).unwrap_or(1)
    }

    pub fn total(&self) -> u32 {
        self.rounds + self.cold.saturating_sub(self.lanes())
    }

    /// Cold rounds come first, so that the last of them leaves the connection for the warm ones.
    pub(crate) fn kind_of(&self, seq: u32) -> Kind {
        if seq < self.cold.max(self.lanes()) { Kind::Cold } else { Kind::Warm }
    }
}
