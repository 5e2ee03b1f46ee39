//! Removes one user's data, down to the bytes in the files.

use std::collections::{BTreeSet, HashMap, HashSet};

use tokenglass_model::{Evidence, TurnId, assemble};

use super::Upkeep;
use crate::embedded::assembly::{Assembler, Changes};
use crate::embedded::checkpoint::NO_CUTOFF;
use crate::embedded::engine::Engine;
use crate::embedded::evidence::{Archive, Key, Piece, blocks, lines};
use crate::embedded::schema;
use crate::embedded::turns::merging::Merging;
use crate::embedded::turns::segment::Segment;
use crate::{Forgotten, Result, StoreError, forgetting};

impl Upkeep {
    pub fn forget(&self, user: String) -> Result<Forgotten> {
        let _alone = self.one_at_a_time.lock();
        self.settle()?;
        let keys = self.keys_of(&user)?;
        let forgotten = self.writer.run(move |engine| remove(engine, keys, &user))?;
        self.purge_superseded_rows()?;
        // Free pages still hold the journal that the user's evidence passed through.
        while self.writer.run(|engine| schema::release_space(&engine.db))? {}
        Ok(forgotten)
    }

    /// Reads all evidence, since a span can name a user without making a turn.
    fn keys_of(&self, user: &str) -> Result<Vec<Key>> {
        let db = schema::open_for_reading(&self.shared.database)?;
        let needle = format!("\"user\":{}", serde_json::to_string(user)?);
        let mut keys = Vec::new();
        for block in blocks::list(&db, blocks::ALWAYS)? {
            let pieces = lines::holding(&blocks::text(&db, block.number)?, &needle);
            let theirs = pieces.iter().filter(|piece| forgetting::names(&piece.evidence, user));
            keys.extend(theirs.flat_map(|piece| keys_around(&piece.evidence)));
        }
        Ok(keys)
    }

    /// Has every file written anew that has such rows now. Each checkpoint takes on a few.
    fn purge_superseded_rows(&self) -> Result<()> {
        let with_rows = |all: &[Segment]| -> HashSet<u64> {
            all.iter().filter(|it| !it.superseded.is_empty()).map(|it| it.number).collect()
        };
        let mut left = with_rows(&self.shared.snapshot()?);
        while !left.is_empty() {
            self.writer.run(|engine| engine.settle(Merging::Thorough, NO_CUTOFF, |_| Ok(())))?;
            let still = &left & &with_rows(&self.shared.snapshot()?);
            if still.len() == left.len() {
                let cause = "a file of turns could not be written anew; the log says why";
                return Err(StoreError::Database(cause.into()));
            }
            left = still;
        }
        Ok(())
    }
}

fn keys_around(piece: &Evidence) -> impl Iterator<Item = Key> + use<> {
    let reports = piece.turn_id().into_iter().flat_map(|id| [Key::Report(id), Key::Outdated(id)]);
    reports.chain(piece.trace_id().map(Key::Spans))
}

fn remove(engine: &mut Engine, keys: Vec<Key>, user: &str) -> Result<Forgotten> {
    engine.settle(Merging::None, NO_CUTOFF, |_| Ok(()))?;
    let (evidence, places) = connected(&mut engine.shared.archive(&engine.db), keys)?;
    let before = assemble(&evidence).into_iter().map(|it| (it.turn.id, it.turn.started_at));
    let gone = Vec::from_iter(before);
    let (theirs, kept) = forgetting::divide(evidence, user);
    let made = Vec::from_iter(assemble(&kept).into_iter().map(|detail| detail.turn));

    let remaining: HashSet<TurnId> = made.iter().map(|turn| turn.id).collect();
    let turns = gone.iter().filter(|(id, _)| !remaining.contains(id)).count() as u64;
    let forgotten = Forgotten { turns, pieces: theirs.len() as u64 };
    let lines: HashSet<Vec<u8>> =
        theirs.into_iter().map(|it| Ok(Piece::new(it)?.line)).collect::<Result<_>>()?;
    let blocks: BTreeSet<u32> =
        lines.iter().filter_map(|line| places.get(line)).flatten().copied().collect();

    engine.assembler = Assembler::default();
    engine.all_or_recover(|engine| {
        engine.change(Changes { gone, made, ..Changes::default() })?;
        engine.settle(Merging::None, NO_CUTOFF, |db| {
            let stays = |piece: &Piece| !lines.contains(&piece.line);
            blocks.into_iter().try_for_each(|block| blocks::retain(db, block, stays))
        })
    })?;
    Ok(forgotten)
}

/// The blocks that hold each line.
type Places = HashMap<Vec<u8>, Vec<u32>>;

/// The evidence of `pending`, and all that shares a turn or a trace's spans with it.
fn connected(archive: &mut Archive, mut pending: Vec<Key>) -> Result<(Vec<Evidence>, Places)> {
    let (mut evidence, mut places, mut seen) = (Vec::new(), Places::new(), HashSet::new());
    while let Some(key) = pending.pop() {
        if !seen.insert(key) {
            continue;
        }
        for block in archive.places(key)? {
            for Piece { evidence: piece, line } in archive.in_block(block, key)? {
                let blocks = places.entry(line).or_default();
                if blocks.is_empty() {
                    pending.extend(keys_around(&piece));
                    if let Evidence::Span(span) = &*piece {
                        pending.push(Key::Links(span.trace_id));
                    }
                    evidence.push(*piece);
                }
                blocks.push(block);
            }
        }
    }
    Ok((evidence, places))
}
