//! Most frames differ from the last only in their text, and need not be parsed again.

use memchr::memmem;

/// A longer frame is no single token, and a copy of it would cost memory.
const LONGEST_FRAME: usize = 1024;

/// What stood around the answer text of a frame that held nothing else.
#[derive(Default)]
pub(crate) struct Envelope {
    event: Vec<u8>,
    frame: Vec<u8>,
    /// The bytes before and after the text, quotes included.
    margins: Option<(usize, usize)>,
}

impl Envelope {
    pub fn forget(&mut self) {
        self.margins = None;
    }

    /// Text that is escaped, or that stands in the frame twice, teaches nothing.
    pub fn learn(&mut self, event: &[u8], frame: &[u8], text: &str) {
        if frame.len() > LONGEST_FRAME || !is_literal(text) {
            return self.forget();
        }
        let quoted = format!("\"{text}\"");
        let (first, last) =
            (memmem::find(frame, quoted.as_bytes()), memmem::rfind(frame, quoted.as_bytes()));
        let place = first.filter(|_| first == last);
        self.margins = place.map(|at| (at + 1, frame.len() - at - quoted.len() + 1));
        event.clone_into(&mut self.event);
        frame.clone_into(&mut self.frame);
    }

    /// The text of a frame that is the same but for it.
    pub fn open<'a>(&self, event: &[u8], frame: &'a [u8]) -> Option<&'a str> {
        let (before, after) = self.margins.filter(|_| event == self.event)?;
        let rest = frame.strip_prefix(&self.frame[..before])?;
        let text = rest.strip_suffix(&self.frame[self.frame.len() - after..])?;
        str::from_utf8(text).ok().filter(|text| is_literal(text))
    }
}

/// Whether JSON writes the text as it is.
fn is_literal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\')
}
