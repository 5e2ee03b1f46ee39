//! Statistics over turns. Nothing here does I/O.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod breakdown;
mod histogram;
mod stats;

pub use breakdown::{Band, Breakdown, PhaseShare, breakdown};
pub use histogram::{Bucket, histogram};
pub use stats::{Outcomes, Sample, Stats, nearest_rank};
