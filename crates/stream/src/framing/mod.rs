//! Cuts a body into frames, however the network has cut it.

mod events;
mod lines;
mod objects;
mod text;

pub(crate) use events::{Event, Events};
pub(crate) use lines::Lines;
pub(crate) use objects::{Objects, Quotes};
pub(crate) use text::Text;

/// A longer frame is skipped, so that memory stays bounded.
pub const LONGEST_FRAME: usize = 1 << 20;
/// An idle stream keeps no larger buffer.
const KEPT_CAPACITY: usize = 4096;

/// What a response's headers say of its body. Its first bytes have a say too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Framing {
    Events,
    Lines,
    /// One object, which is no stream, or an array of them, which is.
    Json,
    #[default]
    Text,
}

impl Framing {
    /// Absent where the body cannot be a model's reply.
    pub fn of(content_type: &str, has_length: bool) -> Option<Self> {
        let name = content_type.split(';').next().unwrap_or("").trim().to_ascii_lowercase();
        let is_lines =
            ["ndjson", "jsonl", "json-seq", "stream+json"].iter().any(|n| name.contains(n));
        match name.as_str() {
            "text/event-stream" => Some(Self::Events),
            _ if is_lines => Some(Self::Lines),
            _ if name.ends_with("json") => Some(Self::Json),
            "" | "text/plain" | "text/markdown" if !has_length => Some(Self::Text),
            _ => None,
        }
    }
}

pub(crate) struct TooLong;

/// The part of a frame that has come so far.
#[derive(Default)]
struct Partial {
    bytes: Vec<u8>,
    is_too_long: bool,
}

impl Partial {
    fn is_empty(&self) -> bool {
        self.bytes.is_empty() && !self.is_too_long
    }

    fn extend(&mut self, bytes: &[u8]) {
        self.is_too_long |= self.bytes.len() + bytes.len() > LONGEST_FRAME;
        if self.is_too_long {
            self.bytes = Vec::new();
        } else {
            self.bytes.extend_from_slice(bytes);
        }
    }

    /// Ends the frame with `last`. A frame that came in one piece is not copied.
    fn complete(&mut self, last: &[u8], take: impl FnOnce(Result<&[u8], TooLong>)) {
        if self.is_empty() && last.len() <= LONGEST_FRAME {
            return take(Ok(last));
        }
        self.extend(last);
        take(if std::mem::take(&mut self.is_too_long) { Err(TooLong) } else { Ok(&self.bytes) });
        self.bytes.clear();
        self.bytes.shrink_to(KEPT_CAPACITY);
    }
}
