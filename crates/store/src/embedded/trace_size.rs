//! How much a trace holds, and may hold. A conversation's counts are kept, because counting it again
//! for each export would take time that grows with the square of its length.

use rusqlite::{Connection, OptionalExtension, Row, params};
use tokenglass_model::{SPANS_PER_CONVERSATION, SPANS_PER_EXCHANGE, SPANS_PER_TRACE, TraceId};

use super::sql::Blob;
use crate::Result;

#[derive(Clone, Copy)]
pub(super) struct TraceSize {
    pub spans: u32,
    pub exchanges: u32,
}

impl TraceSize {
    pub fn of(db: &Connection, trace: TraceId) -> Result<Self> {
        Self::of_conversation(db, trace)?.map_or_else(|| Self::count(db, trace), Ok)
    }

    pub fn of_conversation(db: &Connection, trace: TraceId) -> Result<Option<Self>> {
        let query = "SELECT spans, exchanges FROM conversations WHERE trace_id = ?";
        Ok(db.prepare_cached(query)?.query_row([Blob(trace)], Self::read).optional()?)
    }

    pub fn count(db: &Connection, trace: TraceId) -> Result<Self> {
        let mut query = db.prepare_cached(
            "SELECT coalesce(sum(copies), 0), coalesce(sum(is_exchange), 0) FROM (
                 SELECT count(*) AS copies, min(is_exchange) AS is_exchange FROM evidence
                 WHERE trace_id = ? AND span_id IS NOT NULL GROUP BY span_id)",
        )?;
        Ok(query.query_row([Blob(trace)], Self::read)?)
    }

    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self { spans: row.get(0)?, exchanges: row.get(1)? })
    }

    pub fn is_full(self) -> bool {
        let room = SPANS_PER_TRACE + SPANS_PER_EXCHANGE * self.exchanges as usize;
        self.spans as usize >= room.min(SPANS_PER_CONVERSATION)
    }

    pub fn keep(self, db: &Connection, trace: TraceId) -> Result<()> {
        if self.exchanges > 0 {
            db.prepare_cached("REPLACE INTO conversations VALUES (?, ?, ?)")?.execute(params![
                Blob(trace),
                self.spans,
                self.exchanges
            ])?;
        } else {
            db.prepare_cached("DELETE FROM conversations WHERE trace_id = ?")?
                .execute([Blob(trace)])?;
        }
        Ok(())
    }
}
