//! Keeps the turns table equal to what `assemble` makes of the evidence table.

use std::collections::BTreeSet;

use rusqlite::{Connection, params};
use sha2::{Digest, Sha256};
use tokenglass_model::{Dimension, Evidence, Turn, TurnDetail, TurnId, assemble};

use super::sql::{Blob, Json};
use crate::Result;

const REBUILD_BATCH: u32 = 2000;

/// The turns that are out of date in the current transaction.
#[derive(Default)]
pub(super) struct Stale {
    turns: BTreeSet<TurnId>,
}

impl Stale {
    /// Stores `evidence`, unless it is a repeat.
    pub fn insert(&mut self, db: &Connection, evidence: &Evidence) -> Result<()> {
        let Evidence::Client(report) = evidence;
        let body = serde_json::to_string(evidence)?;
        let inserted = db
            .prepare_cached(
                "INSERT INTO evidence (turn_id, seq, trace_id, digest, started_at, body)
                 VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            )?
            .execute(params![
                Blob(report.id),
                report.seq,
                report.trace_id.map(Blob),
                &Sha256::digest(&body)[..16],
                report.started_at.0,
                body,
            ])?;
        if inserted > 0 {
            self.turns.insert(report.id);
        }
        Ok(())
    }

    /// Marks the turns of the next batch of evidence, and returns where it ended.
    pub fn add_batch(&mut self, db: &Connection, after: i64) -> Result<Option<i64>> {
        let mut batch = db.prepare_cached(
            "SELECT position, turn_id FROM evidence WHERE position > ? ORDER BY position LIMIT ?",
        )?;
        let mut rows = batch.query(params![after, REBUILD_BATCH])?;
        let mut last = None;
        while let Some(row) = rows.next()? {
            last = row.get(0)?;
            self.turns.insert(row.get::<_, Blob<TurnId>>(1)?.0);
        }
        Ok(last)
    }

    pub fn remake(self, db: &Connection) -> Result<()> {
        for &id in &self.turns {
            if let Some(detail) = detail(db, id)? {
                save(db, &detail.turn)?;
            }
        }
        if !self.turns.is_empty() {
            db.prepare_cached("UPDATE revision SET number = number + 1")?.execute([])?;
        }
        Ok(())
    }
}

/// Assembles one turn. Its timeline is kept only in the evidence, which keeps scans of turns short.
pub(super) fn detail(db: &Connection, id: TurnId) -> Result<Option<TurnDetail>> {
    let evidence: Vec<Evidence> = db
        .prepare_cached(
            "SELECT body FROM evidence
             WHERE turn_id = ?1 AND seq = (SELECT max(seq) FROM evidence WHERE turn_id = ?1)",
        )?
        .query_map([Blob(id)], |row| row.get(0).map(|Json(evidence)| evidence))?
        .collect::<Result<_, _>>()?;
    Ok(assemble(&evidence).pop())
}

fn save(db: &Connection, turn: &Turn) -> Result<()> {
    db.prepare_cached(
        "REPLACE INTO turns (id, started_at, outcome, source, dimensions, metrics)
         VALUES (?, ?, ?, ?, jsonb(?), jsonb(?))",
    )?
    .execute(params![
        Blob(turn.id),
        turn.started_at.0,
        turn.outcome.name(),
        turn.dimensions.get(&Dimension::Source),
        Json(&turn.dimensions),
        Json(&turn.metrics),
    ])?;
    for tag in turn.dimensions.keys().filter(|dimension| dimension.is_tag()) {
        db.prepare_cached("INSERT OR IGNORE INTO tags VALUES (?)")?.execute([tag.name()])?;
    }
    Ok(())
}
