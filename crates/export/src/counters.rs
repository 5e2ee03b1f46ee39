//! What became of each span.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SpanCounts {
    pub exported: u64,
    pub dropped: u64,
}

#[derive(Default)]
pub struct Counters {
    pub made: AtomicU64,
    pub exported: AtomicU64,
    /// Dropped because the collector was down or slow for too long.
    pub queue_full: AtomicU64,
    /// Dropped because the collector would not take them.
    pub refused: AtomicU64,
}

impl Counters {
    /// At the end, a span that is still waiting is lost too.
    pub fn at_exit(&self) -> SpanCounts {
        let exported = self.exported.load(Relaxed);
        SpanCounts { exported, dropped: self.made.load(Relaxed).saturating_sub(exported) }
    }
}
