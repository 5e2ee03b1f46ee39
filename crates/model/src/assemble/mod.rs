//! Makes turns from evidence. The order and the repeats of evidence never change the result.

mod client_turn;
mod marks;
mod phases;

use std::collections::BTreeMap;

use crate::{ClientReport, Evidence, TurnDetail, TurnId};

/// Returns the turns that `evidence` describes, ordered by id.
pub fn assemble<'a>(evidence: impl IntoIterator<Item = &'a Evidence>) -> Vec<TurnDetail> {
    let mut reports: BTreeMap<TurnId, &ClientReport> = BTreeMap::new();
    for Evidence::Client(report) in evidence {
        let winner = reports.entry(report.id).or_insert(report);
        if supersedes(report, winner) {
            *winner = report;
        }
    }
    reports.into_values().map(client_turn::client_turn).collect()
}

/// The highest `seq` wins. A copy that was delayed on its way looks as if it started later, so the
/// earliest start is next. Content settles the rest, so that the order of arrival never does.
fn supersedes(report: &ClientReport, other: &ClientReport) -> bool {
    let content = |report| serde_json::to_string(report).unwrap_or_default();
    report != other
        && (report.seq.cmp(&other.seq))
            .then(other.started_at.cmp(&report.started_at))
            .then_with(|| content(report).cmp(&content(other)))
            .is_gt()
}

/// Durations are kept to the microsecond, so that differences show no floating-point dust.
fn to_microsecond(ms: f64) -> f64 {
    (ms * 1000.0).round() / 1000.0
}
