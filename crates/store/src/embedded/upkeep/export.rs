//! Reads the evidence out, block by block.

use std::ops::Range;
use std::thread;

use rusqlite::Connection;
use tokenglass_model::Timestamp;
use tokio::sync::mpsc;

use super::Upkeep;
use crate::embedded::evidence::blocks::{self, Listed};
use crate::embedded::evidence::lines;
use crate::embedded::schema;
use crate::{Export, Result};

const BLOCKS_AHEAD: usize = 8;

impl Upkeep {
    /// It holds no transaction or lock, so a slow reader holds up nothing.
    pub fn export(&self, range: Range<Timestamp>) -> Result<Export> {
        self.settle()?;
        let db = schema::open_for_reading(&self.shared.database)?;
        let blocks = blocks::list(&db, range.clone())?;
        let about_pieces = blocks.iter().map(|block| u64::from(block.pieces)).sum();
        let (sender, lines) = mpsc::channel(BLOCKS_AHEAD);
        thread::spawn(move || {
            let mut texts = blocks.iter().map(|block| text_within(&db, block, &range));
            // It ends early only when the reader has gone.
            let _ = texts.try_for_each(|text| sender.blocking_send(text));
        });
        Ok(Export { about_pieces, lines })
    }
}

fn text_within(db: &Connection, block: &Listed, range: &Range<Timestamp>) -> Result<Vec<u8>> {
    let text = blocks::text(db, block.number)?;
    if block.is_inside {
        return Ok(text);
    }
    let within = lines::all(&text).filter(|piece| range.contains(&piece.evidence.started_at()));
    Ok(Vec::from_iter(within.map(|piece| piece.line)).concat())
}
