//! Beacons in, turns out.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod beacons;
mod clock;
mod limits;
mod metrics_page;
mod phases;
mod properties;
mod support;
