//! Compacted evidence: rows of compressed lines.

use std::ops::Range;

use rusqlite::{Connection, OptionalExtension, params};
use tokenglass_model::Timestamp;

use super::key::Key;
use super::lines::{self, Piece};
use crate::Result;

/// Of text. Larger blocks compress little better, and late evidence has to unpack a whole one.
const BLOCK_BYTES: usize = 128 * 1024;
const LEVEL: i32 = 3;

/// Lines that are on their way to being a block.
pub struct Draft {
    pub text: Vec<u8>,
    pub keys: Vec<Key>,
    pub pieces: u32,
    pub earliest: Timestamp,
    latest: Timestamp,
}

impl Draft {
    pub fn new() -> Self {
        Self {
            text: Vec::with_capacity(BLOCK_BYTES),
            keys: Vec::new(),
            pieces: 0,
            earliest: Timestamp(i64::MAX),
            latest: Timestamp(i64::MIN),
        }
    }

    pub fn has_room_for(&self, line: &[u8]) -> bool {
        self.text.len() + line.len() <= BLOCK_BYTES
    }

    pub fn push(&mut self, line: &[u8], started_at: Timestamp) {
        self.text.extend_from_slice(line);
        self.pieces += 1;
        self.earliest = self.earliest.min(started_at);
        self.latest = self.latest.max(started_at);
    }
}

pub struct Packer(zstd::bulk::Compressor<'static>);

impl Packer {
    pub fn new() -> Result<Self> {
        let mut compressor = zstd::bulk::Compressor::new(LEVEL)?;
        compressor.include_checksum(true)?;
        Ok(Self(compressor))
    }

    pub fn pack(&mut self, draft: &Draft) -> Result<Vec<u8>> {
        let mut packed = self.0.compress(&draft.text)?;
        packed.shrink_to_fit();
        Ok(packed)
    }
}

/// Returns the block's number, which is new unless one is given.
pub fn save(db: &Connection, number: Option<u32>, draft: &Draft, packed: &[u8]) -> Result<u32> {
    let mut insert = db.prepare_cached("REPLACE INTO blocks VALUES (?, ?, ?, ?, ?)")?;
    insert.execute(params![number, draft.pieces, draft.earliest.0, draft.latest.0, packed])?;
    Ok(db.last_insert_rowid() as u32)
}

/// A block that is gone or damaged has no text.
pub fn text(db: &Connection, number: u32) -> Result<Vec<u8>> {
    Ok(text_unless_damaged(db, number)?.unwrap_or_default())
}

pub fn text_unless_damaged(db: &Connection, number: u32) -> Result<Option<Vec<u8>>> {
    let mut read = db.prepare_cached("SELECT packed FROM blocks WHERE number = ?")?;
    let packed: Option<Vec<u8>> = read.query_row([number], |row| row.get(0)).optional()?;
    let unpacked = packed.map_or(Ok(Vec::new()), |packed| zstd::decode_all(&packed[..]));
    Ok(unpacked
        .inspect_err(|error| {
            tracing::warn!("leaving out damaged evidence, block {number}: {error}")
        })
        .ok())
}

/// Writes the block again with only the pieces that `stays` accepts.
pub fn retain(db: &Connection, number: u32, stays: impl Fn(&Piece) -> bool) -> Result<()> {
    let mut draft = Draft::new();
    for piece in lines::all(&text(db, number)?).filter(stays) {
        draft.push(&piece.line, piece.evidence.started_at());
    }
    if draft.pieces == 0 {
        return remove(db, number);
    }
    save(db, Some(number), &draft, &Packer::new()?.pack(&draft)?).map(drop)
}

pub fn remove(db: &Connection, number: u32) -> Result<()> {
    db.prepare_cached("DELETE FROM blocks WHERE number = ?")?.execute([number])?;
    Ok(())
}

#[derive(Clone)]
pub struct Listed {
    pub number: u32,
    pub pieces: u32,
    /// Whether all its evidence started in the range that was asked for.
    pub is_inside: bool,
}

pub const ALWAYS: Range<Timestamp> = Timestamp(i64::MIN)..Timestamp(i64::MAX);

/// The blocks that may have evidence that started in `range`, in order of arrival.
pub fn list(db: &Connection, range: Range<Timestamp>) -> Result<Vec<Listed>> {
    let mut query = db.prepare_cached(
        "SELECT number, pieces, earliest >= ?1 AND latest < ?2 FROM blocks INDEXED BY blocks_by_time
         WHERE earliest < ?2 AND latest >= ?1",
    )?;
    let rows = query.query_map([range.start.0, range.end.0], |row| {
        Ok(Listed { number: row.get(0)?, pieces: row.get(1)?, is_inside: row.get(2)? })
    })?;
    let mut blocks: Vec<Listed> = rows.collect::<Result<_, _>>()?;
    blocks.sort_by_key(|block| block.number);
    Ok(blocks)
}

/// The numbers of all blocks, as runs.
pub fn existing(db: &Connection) -> Result<Vec<Range<u32>>> {
    let blocks = list(db, ALWAYS)?;
    let runs = blocks.chunk_by(|a, b| a.number + 1 == b.number);
    Ok(runs.map(|run| run[0].number..run[0].number + run.len() as u32).collect())
}
