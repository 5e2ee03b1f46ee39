//! The outermost objects of a JSON text, whether they stand in an array or one after another.

use super::{Partial, TooLong};

#[derive(Default)]
pub(crate) struct Objects {
    partial: Partial,
    quotes: Quotes,
    depth: usize,
}

impl Objects {
    pub fn push(&mut self, bytes: &[u8], mut take: impl FnMut(Result<&[u8], TooLong>)) {
        let mut start = 0;
        for (index, &byte) in bytes.iter().enumerate() {
            match (self.quotes.hold(byte), byte, self.depth) {
                (false, b'{', 0) => (start, self.depth) = (index, 1),
                (false, b'{', _) => self.depth += 1,
                (false, b'}', 1) => {
                    self.depth = 0;
                    self.partial.complete(&bytes[start..=index], &mut take);
                }
                (false, b'}', 2..) => self.depth -= 1,
                _ => {}
            }
        }
        if self.is_within_one() {
            self.partial.extend(&bytes[start..]);
        }
    }

    pub fn is_within_one(&self) -> bool {
        self.depth > 0
    }
}

/// Follows double quotes and their backslash escapes.
#[derive(Default)]
pub(crate) struct Quotes {
    is_open: bool,
    is_escaped: bool,
}

impl Quotes {
    /// Takes the next byte, and says whether it lies within quotes.
    pub fn hold(&mut self, byte: u8) -> bool {
        self.is_open ^= byte == b'"' && !self.is_escaped;
        self.is_escaped = byte == b'\\' && !self.is_escaped;
        self.is_open
    }
}
