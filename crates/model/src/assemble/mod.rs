//! Makes turns from evidence. The order and the repeats of evidence never change the result.

mod client_turn;
mod join;
mod marks;
mod phases;
mod preorder;
mod server_turn;
mod share;
mod trace;

use std::collections::{BTreeMap, HashMap};

use crate::{
    ClientReport, DropReason, Dropped, Evidence, Span, SpanId, TraceId, TurnDetail, TurnId,
};
use client_turn::client_turn;
use server_turn::server_turn;
use share::Share;
use trace::{Ambiguous, Claim, Trace};

/// Parts from different clocks may exceed their stretch by this much through rounding alone.
const TRIMMABLE_MS: f64 = 5.0;

/// Returns the turns that `evidence` describes, ordered by id.
pub fn assemble<'a>(evidence: impl IntoIterator<Item = &'a Evidence>) -> Vec<TurnDetail> {
    let evidence: Vec<&Evidence> = evidence.into_iter().collect();
    let mut traces: BTreeMap<TraceId, (Vec<&Span>, Vec<&ClientReport>)> = BTreeMap::new();
    for span in distinct_spans(&evidence) {
        traces.entry(span.trace_id).or_default().0.push(span);
    }

    let mut turns = Vec::new();
    for report in latest_reports(evidence) {
        match report.trace_id.and_then(|id| traces.get_mut(&id)) {
            Some((_, reports)) => reports.push(report),
            None => turns.push(client_turn(report, None)),
        }
    }
    for (spans, reports) in traces.values() {
        turns.extend(turns_of_trace(&Trace::new(spans), reports));
    }
    turns.sort_by_key(|detail| detail.turn.id);
    turns
}

fn turns_of_trace(trace: &Trace, reports: &[&ClientReport]) -> Vec<TurnDetail> {
    let mut joined: HashMap<Claim, Share> = HashMap::new();
    let mut turns = Vec::new();
    for report in reports {
        let claim = trace.claim(report.span_id);
        let share = claim.as_ref().ok().copied().flatten().map(|claim| {
            &*joined.entry(claim).or_insert_with(|| Share::new(&trace.tree, &trace.members(claim)))
        });
        let mut turn = client_turn(report, share);
        if let Err(Ambiguous) = claim {
            let message = "the beacon's link fits several requests; give each its own traceparent";
            turn.dropped.push(Dropped::new("spans", DropReason::Ambiguous, message));
        }
        turns.push(turn);
    }
    let unclaimed = trace.unclaimed(joined.into_keys());
    turns.extend(
        unclaimed.filter_map(|(anchor, left)| server_turn(anchor, Share::new(&trace.tree, &left))),
    );
    turns
}

/// One for each id, ordered by it. Of copies that differ, the longest is the most complete.
fn distinct_spans<'a>(evidence: &[&'a Evidence]) -> impl Iterator<Item = &'a Span> + use<'a> {
    let content = |span| serde_json::to_string(span).unwrap_or_default();
    let mut spans: BTreeMap<(TraceId, SpanId), &Span> = BTreeMap::new();
    for piece in evidence {
        let Evidence::Span(span) = piece else { continue };
        let kept = spans.entry((span.trace_id, span.id)).or_insert(span);
        if span != *kept && (span.duration, content(span)) > (kept.duration, content(kept)) {
            *kept = span;
        }
    }
    spans.into_values()
}

/// The report that counts for each client's turn, ordered by id.
pub fn latest_reports<'a>(
    evidence: impl IntoIterator<Item = &'a Evidence>,
) -> impl Iterator<Item = &'a ClientReport> {
    let mut reports: BTreeMap<TurnId, &ClientReport> = BTreeMap::new();
    for piece in evidence {
        let Evidence::Client(report) = piece else { continue };
        let winner = reports.entry(report.id).or_insert(report);
        if supersedes(report, winner) {
            *winner = report;
        }
    }
    reports.into_values()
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
