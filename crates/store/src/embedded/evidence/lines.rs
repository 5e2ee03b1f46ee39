//! Evidence as JSON Lines, which is how the journal and the blocks hold it.

use memchr::{memchr, memmem, memrchr};
use tokenglass_model::Evidence;

use crate::Result;

/// A piece of evidence with its line, which ends in a line feed.
pub struct Piece {
    pub evidence: Box<Evidence>,
    pub line: Vec<u8>,
}

impl Piece {
    pub fn new(evidence: Evidence) -> Result<Self> {
        let mut line = Vec::with_capacity(if evidence.turn_id().is_some() { 1280 } else { 512 });
        serde_json::to_writer(&mut line, &evidence)?;
        line.push(b'\n');
        Ok(Self { evidence: Box::new(evidence), line })
    }

    /// A damaged line is passed over, or it would fail every write that shares a commit with it.
    pub fn read(line: &[u8]) -> Option<Self> {
        let evidence = serde_json::from_slice(line)
            .inspect_err(|error| tracing::warn!("leaving out damaged evidence: {error}"));
        Some(Self { evidence: evidence.ok()?, line: line.to_vec() })
    }
}

pub fn all(text: &[u8]) -> impl Iterator<Item = Piece> {
    text.split_inclusive(|&byte| byte == b'\n').filter_map(Piece::read)
}

/// Searching the text first spares the parsing of all other lines.
pub fn holding(text: &[u8], needle: &str) -> Vec<Piece> {
    let (mut pieces, mut end) = (Vec::new(), 0);
    for at in memmem::find_iter(text, needle) {
        if at >= end {
            let start = memrchr(b'\n', &text[..at]).map_or(0, |before| before + 1);
            end = memchr(b'\n', &text[at..]).map_or(text.len(), |after| at + after + 1);
            pieces.extend(Piece::read(&text[start..end]));
        }
    }
    pieces
}
