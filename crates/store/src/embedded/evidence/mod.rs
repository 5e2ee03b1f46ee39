//! Finds evidence by id, among the recent and in the blocks.

pub mod blocks;
pub mod directory;
mod key;
pub mod lines;
mod recent;

use std::collections::{HashMap, VecDeque};

use parking_lot::RwLock;
use rusqlite::Connection;
use tokenglass_model::{ClientReport, Evidence, TurnId, latest_reports};

use crate::Result;
use directory::Directory;
pub use key::Key;
pub use lines::Piece;
pub use recent::{Generation, Recent};

const UNPACKED_BLOCKS: usize = 16;

/// One look at the evidence. It remembers where keys led, so it must not outlast a checkpoint.
pub struct Archive<'a> {
    db: &'a Connection,
    directory: Directory,
    pub recent: &'a RwLock<Recent>,
    last_block: u32,
    places: HashMap<Key, Vec<u32>>,
    unpacked: VecDeque<(u32, Vec<u8>)>,
}

impl<'a> Archive<'a> {
    pub fn new(db: &'a Connection, directory: Directory, recent: &'a RwLock<Recent>) -> Self {
        let (places, unpacked) = Default::default();
        Self { db, directory, recent, last_block: u32::MAX, places, unpacked }
    }

    /// Sees no later block.
    pub fn up_to(self, last_block: u32) -> Self {
        Self { last_block, ..self }
    }

    /// Asks the directory for many keys at once, which costs much less than one by one.
    pub fn expect(&mut self, keys: impl IntoIterator<Item = Key>) -> Result<()> {
        let mut unknown = Vec::new();
        for key in keys {
            self.places.entry(key).or_insert_with(|| {
                unknown.push(key);
                Vec::new()
            });
        }
        if unknown.is_empty() {
            return Ok(());
        }
        self.directory.find(self.db, &unknown, |key, place| {
            self.places.entry(key).or_default().push(place);
        })
    }

    /// The blocks that `key` leads to, oldest first. They may have lost its evidence since.
    pub fn places(&mut self, key: Key) -> Result<Vec<u32>> {
        self.expect([key])?;
        let mut places = self.places[&key].clone();
        places.retain(|&place| place <= self.last_block);
        places.sort_unstable();
        places.dedup();
        Ok(places)
    }

    pub fn in_block(&mut self, block: u32, key: Key) -> Result<Vec<Piece>> {
        let known = self.unpacked.iter().position(|(number, _)| *number == block);
        let text = match known.and_then(|index| self.unpacked.remove(index)) {
            Some((_, text)) => text,
            None => blocks::text(self.db, block)?,
        };
        let mut pieces = lines::holding(&text, &key.needle());
        pieces.retain(|piece| key.matches(&piece.evidence));
        self.unpacked.truncate(UNPACKED_BLOCKS - 1);
        self.unpacked.push_front((block, text));
        Ok(pieces)
    }

    /// A checkpoint adds blocks before it lets the recent go, so this order misses nothing.
    pub fn each(&mut self, key: Key, mut take: impl FnMut(Piece)) -> Result<()> {
        let recent: Vec<Vec<u8>> = self.recent.read().lines(key).map(<[u8]>::to_vec).collect();
        recent.iter().filter_map(|line| Piece::read(line)).for_each(&mut take);
        for block in self.places(key)? {
            self.in_block(block, key)?.into_iter().for_each(&mut take);
        }
        Ok(())
    }

    /// The report that counts for the turn.
    pub fn report(&mut self, id: TurnId) -> Result<Option<Box<Evidence>>> {
        let key = Key::Report(id);
        if let Some(piece) = self.recent.read().lines(key).rev().find_map(Piece::read) {
            return Ok(Some(piece.evidence));
        }
        for block in self.places(key)?.into_iter().rev() {
            let pieces = self.in_block(block, key)?;
            if let Some(best) = latest_reports(pieces.iter().map(|it| &*it.evidence)).next() {
                return Ok(Some(Box::new(Evidence::Client(ClientReport::clone(best)))));
            }
        }
        Ok(None)
    }
}
