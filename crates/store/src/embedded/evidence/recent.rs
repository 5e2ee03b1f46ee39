//! The journal's evidence, held in memory until a checkpoint has made blocks of it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use tokenglass_model::Timestamp;

use super::blocks::Draft;
use super::key::Key;
use super::lines::Piece;

/// What arrived between the starts of two checkpoints.
#[derive(Default)]
pub struct Generation {
    pub drafts: Vec<Draft>,
    /// Each line's draft, and its place there.
    lines: HashMap<Key, Vec<(u32, Range<u32>)>>,
}

impl Generation {
    fn lines(&self, key: Key) -> impl DoubleEndedIterator<Item = &[u8]> {
        let places = self.lines.get(&key).into_iter().flatten();
        places.map(|(draft, at)| {
            &self.drafts[*draft as usize].text[at.start as usize..at.end as usize]
        })
    }
}

#[derive(Default)]
pub struct Recent {
    frozen: Vec<Arc<Generation>>,
    growing: Generation,
}

impl Recent {
    pub fn add(&mut self, piece: &Piece, keys: impl IntoIterator<Item = Key>) {
        let Generation { drafts, lines } = &mut self.growing;
        if drafts.last().is_none_or(|draft| !draft.has_room_for(&piece.line)) {
            drafts.push(Draft::new());
        }
        let last = drafts.len() - 1;
        let draft = &mut drafts[last];
        let start = draft.text.len() as u32;
        draft.push(&piece.line, piece.evidence.started_at());
        for key in keys {
            let places = lines.entry(key).or_insert_with(|| Vec::with_capacity(1));
            if places.last().is_none_or(|(earlier, _)| *earlier != last as u32) {
                draft.keys.push(key);
            }
            places.push((last as u32, start..draft.text.len() as u32));
        }
    }

    /// In order of arrival.
    pub fn lines(&self, key: Key) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.generations().flat_map(move |generation| generation.lines(key))
    }

    pub fn drafts(&self) -> impl Iterator<Item = &Draft> {
        self.generations().flat_map(|generation| &generation.drafts)
    }

    pub fn has_any_before(&self, cutoff: Timestamp) -> bool {
        self.drafts().any(|draft| draft.earliest < cutoff)
    }

    /// All that has arrived so far, for a checkpoint. It can be found until `release`.
    pub fn freeze(&mut self) -> Vec<Arc<Generation>> {
        if !self.growing.drafts.is_empty() {
            self.frozen.push(Arc::new(std::mem::take(&mut self.growing)));
        }
        self.frozen.clone()
    }

    pub fn release(&mut self) {
        self.frozen.clear();
    }

    fn generations(&self) -> impl DoubleEndedIterator<Item = &Generation> {
        self.frozen.iter().map(Arc::as_ref).chain([&self.growing])
    }
}
