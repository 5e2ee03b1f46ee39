//! Lines that end in LF, CRLF or a bare CR.

use super::{Partial, TooLong};

#[derive(Default)]
pub(crate) struct Lines {
    partial: Partial,
    ended_in_return: bool,
}

impl Lines {
    pub fn is_between_lines(&self) -> bool {
        self.partial.is_empty() && !self.ended_in_return
    }

    pub fn push(&mut self, mut bytes: &[u8], mut take: impl FnMut(Result<&[u8], TooLong>)) {
        while !bytes.is_empty() {
            if std::mem::take(&mut self.ended_in_return) {
                bytes = bytes.strip_prefix(b"\n").unwrap_or(bytes);
            }
            let Some(end) = memchr::memchr2(b'\n', b'\r', bytes) else {
                return self.partial.extend(bytes);
            };
            self.partial.complete(&bytes[..end], &mut take);
            self.ended_in_return = bytes[end] == b'\r';
            bytes = &bytes[end + 1..];
        }
    }
}
