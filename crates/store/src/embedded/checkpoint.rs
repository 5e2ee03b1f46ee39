//! Moves the journal's evidence into blocks, and its turns into files.
//!
//! The slow part runs beside the writer, and changes nothing that counts. One transaction then adds
//! the blocks, lists the files and shortens the journal. So after a crash the database either has
//! all of a checkpoint, or still has the journal from which to do it again.

use std::sync::Arc;
use std::time::SystemTime;

use rusqlite::Connection;
use tokenglass_model::Timestamp;

use super::evidence::blocks::{self, Packer};
use super::evidence::directory::{Directory, Existing, day_number};
use super::evidence::{Generation, Key};
use super::turns::Replacement;
use super::turns::batch::turn_id;
use super::turns::file::Shelf;
use super::turns::merging::{self, Merges, Merging};
use super::turns::rewrite::rewrite;
use super::turns::segment::Segment;
use crate::Result;

pub const NO_CUTOFF: Timestamp = Timestamp(i64::MIN);

/// The store as it was after one commit.
pub struct Checkpoint {
    pub journal_position: i64,
    pub evidence: Vec<Arc<Generation>>,
    pub segments: Vec<Segment>,
    pub merging: Merging,
    /// Turns that started before this are left out.
    pub cutoff: Timestamp,
}

pub struct Prepared {
    journal_position: i64,
    evidence: Vec<Arc<Generation>>,
    packed: Vec<Vec<u8>>,
    requests: Vec<(Key, u32)>,
    /// Without what was superseded later, which only the rest of the journal accounts for.
    pub files: Vec<Segment>,
    pub replacements: Vec<Replacement>,
    pub leaves_work: bool,
}

impl Checkpoint {
    pub fn prepare(self, shelf: &Shelf) -> Result<Prepared> {
        let Self { journal_position, evidence, segments, merging, cutoff } = self;
        let mut packer = Packer::new()?;
        let drafts = evidence.iter().flat_map(|generation| &generation.drafts);
        let packed = drafts.map(|draft| packer.pack(draft)).collect::<Result<_>>()?;

        let (mut files, recent): (Vec<_>, Vec<_>) =
            segments.into_iter().partition(|segment| segment.file().is_some());
        let requests = requests_in(&recent)?;
        let mut replacements = Vec::new();
        let expiring = files.extract_if(.., |file| file.summary.earliest < cutoff);
        for old in expiring.map(|file| vec![file]).chain([recent]) {
            let is_kept = old.iter().any(|segment| segment.summary.latest >= cutoff);
            let new = if is_kept { rewrite(shelf, &old, cutoff)? } else { Vec::new() };
            replacements.push(Replacement { old, new });
        }

        let mut merged = merge(shelf, files, merging)?;
        merged.files.extend(replacements.iter().flat_map(|it| &it.new).cloned());
        replacements.append(&mut merged.replacements);
        let Merged { files, leaves_work, .. } = merged;
        Ok(Prepared {
            journal_position,
            evidence,
            packed,
            requests,
            files,
            replacements,
            leaves_work,
        })
    }
}

struct Merged {
    files: Vec<Segment>,
    /// To be made in this order.
    replacements: Vec<Replacement>,
    leaves_work: bool,
}

fn merge(shelf: &Shelf, mut files: Vec<Segment>, merging: Merging) -> Result<Merged> {
    let mut replacements = Vec::new();
    if merging == Merging::Thorough {
        for file in files.iter_mut().filter(|file| !file.superseded.is_empty()) {
            // A file that cannot be read is reported when it is to be written anew.
            if let Ok(exact) = file.with_exact_strikes() {
                let old = std::mem::replace(file, exact.clone());
                replacements.push(Replacement { old: vec![old], new: vec![exact] });
            }
        }
    }

    let today = Timestamp::from(SystemTime::now()).day();
    let Merges { groups, mut leaves_work } = merging::choose(&files, merging, today);
    for old in groups {
        match rewrite(shelf, &old, NO_CUTOFF) {
            Ok(new) => {
                files.retain(|file| old.iter().all(|gone| gone.number != file.number));
                files.extend(new.iter().cloned());
                replacements.push(Replacement { old, new });
            }
            Err(error) if matches!(merging, Merging::Purge(_)) => return Err(error),
            // Nothing but speed depends on a merge, so a damaged file must not hold up new evidence.
            Err(error) => {
                tracing::warn!("cannot merge files of turns: {error}");
                leaves_work = false;
            }
        }
    }
    Ok(Merged { files, replacements, leaves_work })
}

impl Prepared {
    /// All but the list of files.
    pub fn write(&self, db: &Connection, directory: Directory) -> Result<()> {
        let drafts = self.evidence.iter().flat_map(|generation| &generation.drafts);
        let mut places = self.requests.clone();
        for (draft, packed) in drafts.zip(&self.packed) {
            let block = blocks::save(db, None, draft, packed)?;
            places.extend(draft.keys.iter().map(|&key| (key, block)));
        }
        if !places.is_empty() {
            let first_day = self.files.iter().map(|file| day_number(file.summary.earliest)).min();
            let existing =
                Existing { blocks: blocks::existing(db)?, first_day: first_day.unwrap_or(0) };
            directory.add(db, places, &existing)?;
        }
        db.execute("DELETE FROM journal WHERE position <= ?", [self.journal_position])?;
        Ok(())
    }
}

/// The directory's entries for the turns that spans made. No evidence holds their ids.
pub fn requests_in(segments_in_memory: &[Segment]) -> Result<Vec<(Key, u32)>> {
    let mut requests = Vec::new();
    for segment in segments_in_memory {
        segment.read(
            |_| true,
            |batch, counting| {
                let (ids, starts) = (batch.ids(), batch.starts());
                for row in counting.set_indices() {
                    let id = turn_id(ids[row])?;
                    if id.is_of_request() {
                        requests.push((Key::Request(id), day_number(Timestamp(starts[row]))));
                    }
                }
                Ok(())
            },
        )?;
    }
    Ok(requests)
}
