//! Plain text, which has no frames but whole characters.

#[derive(Default)]
pub(crate) struct Text {
    /// The start of a character that straddles two reads.
    held: Vec<u8>,
}

impl Text {
    pub fn push(&mut self, bytes: &[u8], mut take: impl FnMut(&str)) {
        let joined = [&std::mem::take(&mut self.held), bytes].concat();
        for chunk in joined.utf8_chunks() {
            take(chunk.valid());
            chunk.invalid().clone_into(&mut self.held);
        }
    }
}
