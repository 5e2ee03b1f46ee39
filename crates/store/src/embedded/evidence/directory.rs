//! Finds the blocks that hold an id's evidence.
//!
//! Ids are random, so an ordinary index would write a page for each. This is a buffered trie on the
//! ids' digests: entries collect in a node, and move down to its 16 children together when it is
//! full. A node is a row of sorted entries, and its number is a 1 followed by its digests' prefix.

use std::ops::Range;

use rusqlite::Connection;
use tokenglass_model::{DAY_MS, Timestamp};

use super::key::{Key, mix};
use crate::Result;

const ROOT: i64 = 1;
const BITS_PER_LEVEL: u32 = 4;
/// Only the entries of one id get this far, and they cannot be divided.
const DEEPEST: u32 = 8;

/// A digest and a block's number, big-endian so that bytes sort as the numbers do.
type Entry = [u8; 12];

fn digest_of(entry: &Entry) -> u64 {
    entry[..8].iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

fn place_of(entry: &Entry) -> u32 {
    u32::from_be_bytes([entry[8], entry[9], entry[10], entry[11]])
}

fn child(node: i64, depth: u32, digest: u64) -> i64 {
    node << BITS_PER_LEVEL | (digest << (BITS_PER_LEVEL * depth) >> (64 - BITS_PER_LEVEL)) as i64
}

/// Nodes differ in size, or a whole level would fill and move at the same moment.
fn capacity(node: i64) -> usize {
    256 + (mix(node as u64) % 512) as usize
}

/// The place of a [`Key::Request`].
pub fn day_number(at: Timestamp) -> u32 {
    (at.0 / DAY_MS).clamp(0, u32::MAX.into()) as u32
}

#[derive(Clone, Copy)]
pub struct Directory {
    salt: u64,
}

/// Entries that lead to nothing any more are dropped as their nodes are written.
pub struct Existing {
    pub blocks: Vec<Range<u32>>,
    pub first_day: u32,
}

impl Existing {
    fn holds(&self, entry: &Entry) -> bool {
        let place = place_of(entry);
        if Key::is_request(digest_of(entry)) {
            return place >= self.first_day;
        }
        let next = self.blocks.partition_point(|run| run.end <= place);
        self.blocks.get(next).is_some_and(|run| run.contains(&place))
    }
}

impl Directory {
    pub fn open(db: &Connection) -> Result<Self> {
        let salt: i64 = db.query_row("SELECT number FROM salt", [], |row| row.get(0))?;
        Ok(Self { salt: salt as u64 })
    }

    /// Calls `found` with each place of each key. Keys that are asked together share their reads.
    pub fn find(
        self,
        db: &Connection,
        keys: &[Key],
        mut found: impl FnMut(Key, u32),
    ) -> Result<()> {
        let mut wanted: Vec<_> = keys.iter().map(|&key| (key.digest(self.salt), key)).collect();
        wanted.sort_unstable_by_key(|&(digest, _)| digest);
        let mut read = db.prepare_cached("SELECT entries FROM directory WHERE node = ?")?;
        let mut pending = vec![(ROOT, 0, &wanted[..])];
        while let Some((node, depth, wanted)) = pending.pop() {
            let mut rows = read.query([node])?;
            let Some(row) = rows.next()? else { continue };
            let (entries, _) = row.get_ref(0)?.as_blob()?.as_chunks();
            for &(digest, key) in wanted {
                let first = entries.partition_point(|entry| digest_of(entry) < digest);
                let own = entries[first..].iter().take_while(|entry| digest_of(entry) == digest);
                own.for_each(|entry| found(key, place_of(entry)));
            }
            let below = |digest| child(node, depth, digest);
            let parts = wanted.chunk_by(|a, b| below(a.0) == below(b.0));
            pending.extend(parts.map(|part| (below(part[0].0), depth + 1, part)));
        }
        Ok(())
    }

    pub fn add(
        self,
        db: &Connection,
        places: impl IntoIterator<Item = (Key, u32)>,
        existing: &Existing,
    ) -> Result<()> {
        let entry = |(key, place): (Key, u32)| {
            let mut entry: Entry = [0; 12];
            entry[..8].copy_from_slice(&key.digest(self.salt).to_be_bytes());
            entry[8..].copy_from_slice(&place.to_be_bytes());
            entry
        };
        add_to(db, ROOT, 0, places.into_iter().map(entry).collect(), existing)
    }
}

fn add_to(
    db: &Connection,
    node: i64,
    depth: u32,
    mut entries: Vec<Entry>,
    existing: &Existing,
) -> Result<()> {
    {
        let mut read = db.prepare_cached("SELECT entries FROM directory WHERE node = ?")?;
        if let Some(row) = read.query([node])?.next()? {
            let (held, _) = row.get_ref(0)?.as_blob()?.as_chunks();
            entries.extend(held.iter().filter(|entry| existing.holds(entry)));
        }
    }
    entries.sort_by_key(|entry| (digest_of(entry), place_of(entry)));
    entries.dedup();
    if entries.len() > capacity(node) && depth < DEEPEST {
        let below = |entry: &Entry| child(node, depth, digest_of(entry));
        for part in entries.chunk_by(|a, b| below(a) == below(b)) {
            add_to(db, below(&part[0]), depth + 1, part.to_vec(), existing)?;
        }
        entries.clear();
    }
    db.prepare_cached("REPLACE INTO directory VALUES (?, ?)")?
        .execute((node, entries.as_flattened()))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::path::Path;

    use tokenglass_model::{TraceId, TurnId};

    use super::*;
    use crate::embedded::schema;

    fn report(number: u32) -> Key {
        Key::Report(TurnId::new(u128::from(number) + 1).unwrap())
    }

    fn places(db: &Connection, keys: &[Key]) -> HashMap<Key, Vec<u32>> {
        let mut places: HashMap<Key, Vec<u32>> = HashMap::new();
        let directory = Directory::open(db).unwrap();
        directory.find(db, keys, |key, place| places.entry(key).or_default().push(place)).unwrap();
        places
    }

    fn fill(db: &Connection, blocks: Range<u32>, entries: impl Iterator<Item = (Key, u32)>) {
        let existing = Existing { blocks: Vec::from([blocks]), first_day: 0 };
        Directory::open(db).unwrap().add(db, entries, &existing).unwrap();
    }

    #[test]
    fn every_entry_is_found_after_many_moves_and_no_other() {
        let db = schema::open_for_writing(Path::new(":memory:")).unwrap();
        let crowded = Key::Links(TraceId::new(1).unwrap());
        for round in 0..20 {
            let numbers = round * 1000..(round + 1) * 1000;
            fill(&db, 0..20_000, numbers.flat_map(|n| [(report(n), n), (crowded, n)]));
        }
        let found = places(&db, &Vec::from_iter((0..21_000).map(report).chain([crowded])));
        assert_eq!(found.len(), 20_001);
        assert!((0..20_000).all(|n| found[&report(n)] == [n]));
        assert_eq!(found[&crowded].len(), 20_000);
    }

    #[test]
    fn entries_of_blocks_that_are_gone_leave_as_new_ones_come() {
        let db = schema::open_for_writing(Path::new(":memory:")).unwrap();
        for round in 0..30 {
            fill(
                &db,
                round..round + 1,
                (round * 2000..(round + 1) * 2000).map(|n| (report(n), round)),
            );
        }
        assert!(places(&db, &Vec::from_iter((0..60_000).map(report))).len() < 4000);
    }

    #[test]
    fn digests_are_those_that_stored_directories_hold() {
        assert_eq!(mix(0x9e37_79b9_7f4a_7c15), 0xe220_a839_7b1d_cdaf);
        let trace = TraceId::new(0x9e37_79b9_7f4a_7c15).unwrap();
        assert_eq!(Key::Links(trace).digest(0), 0xe220_a839_7b1d_cdab);
    }
}
