//! Chooses the files that a checkpoint writes anew: small ones, and those with superseded rows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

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
    /// Also clears superseded rows, and leaves each past day in as few files as it can have.
    Thorough,
    /// Only clears superseded rows, from the files with lower numbers than this.
    Purge(u64),
}

pub struct Merges {
    pub groups: Vec<Vec<Segment>>,
    /// Whether a thorough checkpoint would find more to do.
    pub leaves_work: bool,
}

pub fn choose(files: &[Segment], merging: Merging, today: Timestamp) -> Merges {
    let mut groups = match merging {
        Merging::None | Merging::Purge(_) => Vec::new(),
        Merging::Needed => small_files(files, |_| false),
        Merging::Thorough => small_files(files, |day| day < today),
    };
    let merged: HashSet<u64> = groups.iter().flatten().map(|file| file.number).collect();
    let is_cleared = |file: &&Segment| match merging {
        _ if file.superseded.is_empty() || merged.contains(&file.number) => false,
        Merging::None => false,
        Merging::Needed => file.superseded.len() * 4 > file.summary.rows,
        Merging::Thorough => true,
        Merging::Purge(below) => file.number < below,
    };
    let mut struck = Vec::from_iter(files.iter().filter(is_cleared));
    struck.sort_by_key(|file| Reverse(file.superseded.len()));
    groups.extend(struck.into_iter().map(|file| vec![file.clone()]));

    let (found, mut rows) = (groups.len(), 0);
    groups.retain(|group| {
        let has_room = rows < ROWS_PER_CHECKPOINT;
        rows += group.iter().map(|file| file.summary.rows).sum::<usize>();
        has_room
    });
    // What a merge makes may itself be merged.
    let leaves_work = merging != Merging::Thorough || groups.len() < found || !merged.is_empty();
    Merges { groups, leaves_work }
}

/// A group for each day that has enough. Files of several days would come out as they went in.
fn small_files(files: &[Segment], is_over: impl Fn(Timestamp) -> bool) -> Vec<Vec<Segment>> {
    let mut days: BTreeMap<Timestamp, Vec<&Segment>> = BTreeMap::new();
    for file in files.iter().filter(|it| it.summary.earliest.day() == it.summary.latest.day()) {
        days.entry(file.summary.earliest.day()).or_default().push(file);
    }
    let group = |(day, mut files): (Timestamp, Vec<&Segment>)| {
        files.sort_by_key(|file| file.summary.rows);
        let (count, least) = match is_over(day) {
            true => (fitting(&files), 2),
            false => (of_like_size(&files), LEAST_FILES_PER_MERGE),
        };
        (count >= least).then(|| files[..count].iter().copied().cloned().collect())
    };
    days.into_iter().rev().filter_map(group).collect()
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
