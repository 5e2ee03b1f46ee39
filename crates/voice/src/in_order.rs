//! Puts the audio of chunks that are synthesized in parallel back in order.

use std::collections::{BTreeMap, BTreeSet};

/// Lets the earliest unfinished chunk's pieces through as they come, and holds those of later ones.
/// Chunks are numbered from 0.
///
/// ```
/// let mut order = tokenglass_voice::InOrder::default();
/// assert_eq!(order.push(1, "world"), None);
/// assert_eq!(order.push(0, "hello"), Some("hello"));
/// assert_eq!(order.finish(0), ["world"]);
/// ```
#[derive(Debug, Clone)]
pub struct InOrder<T> {
    current: usize,
    held: BTreeMap<usize, Vec<T>>,
    finished: BTreeSet<usize>,
}

impl<T> Default for InOrder<T> {
    fn default() -> Self {
        Self { current: 0, held: BTreeMap::new(), finished: BTreeSet::new() }
    }
}

impl<T> InOrder<T> {
    /// Returns the piece if its turn has come. A piece of a finished chunk is dropped.
    pub fn push(&mut self, chunk: usize, piece: T) -> Option<T> {
        if chunk == self.current {
            return Some(piece);
        }
        if chunk > self.current && !self.finished.contains(&chunk) {
            self.held.entry(chunk).or_default().push(piece);
        }
        None
    }

    /// The chunk is whole, or has failed. Returns the pieces that waited for it.
    pub fn finish(&mut self, chunk: usize) -> Vec<T> {
        if chunk >= self.current {
            self.finished.insert(chunk);
        }
        let mut ready = Vec::new();
        while self.finished.remove(&self.current) {
            self.current += 1;
            ready.extend(self.held.remove(&self.current).unwrap_or_default());
        }
        ready
    }
}
