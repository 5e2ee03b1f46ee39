//! Adds to the evidence table, and reads from it.

use rusqlite::{Connection, Row, params};
use sha2::{Digest, Sha256};
use tokenglass_model::{Evidence, Span, SpanId, Stage, TraceId, TurnId};

use super::sql::{Blob, Json};
use crate::Result;

/// Returns false for a repeat.
pub(super) fn insert(db: &Connection, evidence: &Evidence) -> Result<bool> {
    let (turn_id, seq, trace_id, span_id, started_at) = match evidence {
        Evidence::Client(report) => {
            (Some(report.id), Some(report.seq), report.trace_id, None, report.started_at)
        }
        Evidence::Span(span) => (None, None, Some(span.trace_id), Some(span.id), span.started_at()),
    };
    let (parent_id, is_exchange) = match evidence {
        Evidence::Client(_) => (None, false),
        Evidence::Span(span) => (span.parent_id, span.stage == Stage::Exchange),
    };
    let body = serde_json::to_string(evidence)?;
    let inserted = db
        .prepare_cached(
            "INSERT INTO evidence
                 (turn_id, seq, trace_id, span_id, parent_id, is_exchange, digest, started_at, body)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        )?
        .execute(params![
            turn_id.map(Blob),
            seq,
            trace_id.map(Blob),
            span_id.map(Blob),
            parent_id.map(Blob),
            is_exchange,
            &Sha256::digest(&body)[..16],
            started_at.0,
            body,
        ])?;
    Ok(inserted > 0)
}

/// The reports of a turn that have its highest `seq`, of those that can be read.
pub(super) fn reports(db: &Connection, id: TurnId) -> Result<Vec<Evidence>> {
    let mut query = db.prepare_cached(
        "SELECT position, body, seq FROM evidence WHERE turn_id = ? ORDER BY seq DESC",
    )?;
    let mut rows = query.query([Blob(id)])?;
    let (mut reports, mut highest) = (Vec::new(), None::<i64>);
    while let Some(row) = rows.next()? {
        let seq = row.get(2)?;
        if !reports.is_empty() && seq < highest {
            break;
        }
        highest = seq;
        reports.extend(body(row));
    }
    Ok(reports)
}

pub(super) fn spans(db: &Connection, trace: TraceId) -> Result<Vec<Evidence>> {
    let mut query = db.prepare_cached(
        "SELECT position, body FROM evidence WHERE trace_id = ? AND span_id IS NOT NULL",
    )?;
    let bodies = query.query_map([Blob(trace)], |row| Ok(body(row)))?;
    Ok(bodies.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

/// Every copy of one span.
pub(super) fn copies(db: &Connection, trace: TraceId, id: SpanId) -> Result<Vec<Span>> {
    let mut query = db
        .prepare_cached("SELECT position, body FROM evidence WHERE trace_id = ? AND span_id = ?")?;
    let bodies = query.query_map(params![Blob(trace), Blob(id)], |row| Ok(body(row)))?;
    let mut copies = Vec::new();
    for body in bodies {
        if let Some(Evidence::Span(span)) = body? {
            copies.push(span);
        }
    }
    Ok(copies)
}

/// The spans of which any copy names `parent`.
pub(super) fn children(db: &Connection, trace: TraceId, parent: SpanId) -> Result<Vec<SpanId>> {
    let mut query = db.prepare_cached(
        "SELECT position, span_id FROM evidence INDEXED BY evidence_of_parent
         WHERE trace_id = ? AND parent_id = ?",
    )?;
    let ids = query.query_map(params![Blob(trace), Blob(parent)], |row| {
        Ok(unless_damaged(row, row.get(1)).map(|Blob(id)| id))
    })?;
    Ok(ids.filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

pub(super) fn has_span(db: &Connection, span: &Span) -> Result<bool> {
    let mut query =
        db.prepare_cached("SELECT 1 FROM evidence WHERE trace_id = ? AND span_id = ?")?;
    Ok(query.exists(params![Blob(span.trace_id), Blob(span.id)])?)
}

#[cfg(test)]
thread_local! {
    /// Lets a test count work, where timing it would be at the machine's mercy.
    pub(super) static BODIES_READ: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

fn body(row: &Row) -> Option<Evidence> {
    #[cfg(test)]
    BODIES_READ.set(BODIES_READ.get() + 1);
    unless_damaged(row, row.get(1)).map(|Json(evidence)| evidence)
}

/// A damaged row is passed over, or it would fail every write that shares a commit with its turn.
/// The row's first column is its position.
pub(super) fn unless_damaged<T>(row: &Row, value: rusqlite::Result<T>) -> Option<T> {
    if value.is_err() {
        let position: i64 = row.get(0).unwrap_or_default();
        tracing::warn!("leaving out the damaged evidence at position {position}");
    }
    value.ok()
}
