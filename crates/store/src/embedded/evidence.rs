//! Adds to the evidence table, and reads from it.

use rusqlite::{Connection, ToSql, params};
use sha2::{Digest, Sha256};
use tokenglass_model::{Evidence, Span, TraceId, TurnId};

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
    let body = serde_json::to_string(evidence)?;
    let inserted = db
        .prepare_cached(
            "INSERT INTO evidence (turn_id, seq, trace_id, span_id, digest, started_at, body)
             VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        )?
        .execute(params![
            turn_id.map(Blob),
            seq,
            trace_id.map(Blob),
            span_id.map(Blob),
            &Sha256::digest(&body)[..16],
            started_at.0,
            body,
        ])?;
    Ok(inserted > 0)
}

/// The reports of a turn that have its highest `seq`.
pub(super) fn reports(db: &Connection, id: TurnId) -> Result<Vec<Evidence>> {
    let query = "SELECT body FROM evidence
                 WHERE turn_id = ?1 AND seq = (SELECT max(seq) FROM evidence WHERE turn_id = ?1)";
    bodies(db, query, Blob(id))
}

pub(super) fn spans(db: &Connection, trace: TraceId) -> Result<Vec<Evidence>> {
    bodies(db, "SELECT body FROM evidence WHERE trace_id = ? AND span_id IS NOT NULL", Blob(trace))
}

pub(super) fn count_spans(db: &Connection, trace: TraceId) -> Result<usize> {
    let query = "SELECT count(*) FROM evidence WHERE trace_id = ? AND span_id IS NOT NULL";
    Ok(db.prepare_cached(query)?.query_row([Blob(trace)], |row| row.get::<_, u32>(0))? as usize)
}

pub(super) fn has_span(db: &Connection, span: &Span) -> Result<bool> {
    let mut query =
        db.prepare_cached("SELECT 1 FROM evidence WHERE trace_id = ? AND span_id = ?")?;
    Ok(query.exists(params![Blob(span.trace_id), Blob(span.id)])?)
}

fn bodies(db: &Connection, query: &str, key: impl ToSql) -> Result<Vec<Evidence>> {
    let mut query = db.prepare_cached(query)?;
    let rows = query.query_map([key], |row| row.get(0).map(|Json(evidence)| evidence))?;
    Ok(rows.collect::<Result<_, _>>()?)
}
