//! Statistics over turns. Nothing here does I/O.
//!
//! This crate is internal to Tokenglass and has no stable API.

pub mod alerts;
mod breakdown;
mod budget;
pub mod budgets;
mod compare;
mod diagnosis;
mod histogram;
mod quantile;
mod shift;
mod stats;
mod table;

pub use breakdown::{Band, Breakdown, PhaseShare, breakdown};
pub use budget::{BadBudget, Budget, Judgement};
pub use compare::{Change, Failures, Verdict, compare};
pub use diagnosis::{
    Cause, Diagnosis, Finding, NotDiagnosable, Rule, Subject, Support, TurnVerdict, When, diagnose,
    dimensions_for_diagnosis, format_figure, metrics_for_verdicts, verdicts,
};
pub use histogram::{Bucket, fitted_histogram, histogram};
pub use quantile::Quantile;
pub use stats::{Outcomes, Sample, Stats, nearest_rank, sorted_values};
pub use table::{Labels, Table};
