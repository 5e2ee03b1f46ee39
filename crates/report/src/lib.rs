//! Reads and checks the probe's files, and renders reports and comparisons of them.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod comparison;
mod objections;
mod read;
mod render;
mod report;
mod run;
mod summary;

pub use comparison::Comparison;
pub use objections::Objections;
pub use read::{read_run, read_runs};
pub use render::Format;
pub use report::Report;
pub use run::{Kind, Run};
