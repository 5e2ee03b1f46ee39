//! Reads streamed replies in every vendor's dialect, and times them on the caller's clock. Nothing
//! here does I/O. [`Parser`] finds the output in a body, and [`Meter`] says when it came.
//!
//! This crate is internal to Tokenglass and has no stable API.

mod dialects;
mod envelope;
mod facts;
mod framing;
mod gaps;
mod lead;
mod meter;
mod parser;
mod provider;
mod reader;
mod server_timing;

pub use facts::{Ending, Facts, Outcome, ServerShare, Usage};
pub use framing::{Framing, LONGEST_FRAME};
pub use gaps::Gaps;
pub use meter::{Measurement, Meter};
pub use parser::Parser;
pub use provider::provider_of_host;
pub use reader::Output;
