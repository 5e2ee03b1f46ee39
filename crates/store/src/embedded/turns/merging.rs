//! Chooses the files that a checkpoint writes anew: small ones, and those with superseded rows.

use std::collections::BTreeMap;

use tokenglass_model::Timestamp;

use super::segment::Segment;

/// A file is written whole when one of its turns is remade, so it should not be larger.
pub const ROWS_PER_FILE: usize = 131_072;
/// A checkpoint takes on no more files once it has this many rows to write.
const ROWS_PER_CHECKPOINT: usize = 2 * ROWS_PER_FILE;
const LEAST_FILES_PER_MERGE: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Merging {
    None,
    /// Enough to keep the files few while evidence pours in.
    Needed,
    /// Also leaves no superseded row, and each past day in as few files as it can have.
    Thorough,
}

pub struct Merges {
    pub groups: Vec<Vec<Segment>>,
    /// Whether a thorough checkpoint would find more to do.
    pub leaves_work: bool,
}

pub fn choose(segments: &[Segment], merging: Merging, today: Timestamp) -> Merges {
    let mut days: BTreeMap<Timestamp, Vec<&Segment>> = BTreeMap::new();
    for file in segments.iter().filter(|segment| segment.file().is_some()) {
        days.entry(file.summary.earliest.day()).or_default().push(file);
    }
    let mut groups = Vec::new();
    for (day, mut files) in days.into_iter().rev().filter(|_| merging != Merging::None) {
        files.sort_by_key(|file| file.summary.rows);
        let is_thorough = merging == Merging::Thorough;
        let small = match is_thorough && day < today {
            true => Some(fitting(&files)).filter(|&count| count >= 2),
            false => Some(of_like_size(&files)).filter(|&count| count >= LEAST_FILES_PER_MERGE),
        };
        let (small, rest) = files.split_at(small.unwrap_or(0));
        // Files of several days would come out as they went in.
        let is_of_one_day = |file: &&Segment| file.summary.latest.day() == day;
        if !small.is_empty() && small.iter().all(is_of_one_day) {
            groups.push(small.iter().copied().cloned().collect());
        } else if is_thorough {
            groups.extend(with_superseded_rows(small));
        }
        if is_thorough {
            groups.extend(with_superseded_rows(rest));
        }
    }

    let (found, mut rows) = (groups.len(), 0);
    groups.retain(|group| {
        let has_room = rows < ROWS_PER_CHECKPOINT;
        rows += group.iter().map(|file| file.summary.rows).sum::<usize>();
        has_room
    });
    // What a merge makes may itself be merged.
    let merges_any = groups.iter().any(|group| group.len() > 1);
    let leaves_work = merging != Merging::Thorough || groups.len() < found || merges_any;
    Merges { groups, leaves_work }
}

fn with_superseded_rows(files: &[&Segment]) -> impl Iterator<Item = Vec<Segment>> {
    files.iter().filter(|file| !file.superseded.is_empty()).map(|&file| vec![file.clone()])
}

/// How many of the smallest fit in one file.
fn fitting(files: &[&Segment]) -> usize {
    let mut rows = 0;
    let fits = |file: &&&Segment| {
        rows += file.summary.rows;
        rows <= ROWS_PER_FILE
    };
    files.iter().take_while(fits).count()
}

/// As [`fitting`], but the largest is no larger than the others together. So a turn's file at
/// least doubles each time that it is written.
fn of_like_size(files: &[&Segment]) -> usize {
    let rows = |count: usize| files[..count].iter().map(|file| file.summary.rows).sum::<usize>();
    (1..=fitting(files)).rev().find(|&count| rows(count) <= 2 * rows(count - 1)).unwrap_or(0)
}
