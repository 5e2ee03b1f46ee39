//! Measurements that can be repeated. A [`Prober`] takes one round, and a [`Run`] holds the
//! protocol: when rounds start, which are cold, and what is written and sent.
//!
//! This crate is internal to Tokenglass and has no stable API. Its file format is public.

pub mod api;
#[cfg(unix)]
pub mod browser;
mod courier;
#[cfg(unix)]
pub mod page;
mod plan;
mod prober;
mod record;
mod recorder;
mod run;
mod schedule;
#[cfg(unix)]
pub mod voice;

pub use courier::{Collector, Delivery};
pub use plan::Plan;
pub use prober::{Prober, Round, Start, milliseconds, new_report};
pub use record::{Environment, Input, Kind, Probe, Subject};
pub use recorder::Tally;
pub use run::{Ended, Run, Settings};
