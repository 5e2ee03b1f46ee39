//! Cuts a streamed reply into pieces that can be spoken one by one.

use crate::sentence::{is_chinese, is_closer};

const LEAST_CHARS: usize = 12;
/// Text without punctuation is cut between words from here on.
const LONG_CHARS: usize = 200;
/// These also occur inside numbers, addresses and code, so they count only before a space.
const NARROW_MARKS: [char; 6] = ['.', ',', '!', '?', ';', ':'];
const WIDE_MARKS: [char; 8] = ['。', '，', '！', '？', '；', '：', '…', '\n'];
const ABBREVIATIONS: [&str; 40] = [
    "approx", "apr", "aug", "ave", "blvd", "capt", "cf", "co", "corp", "dec", "dept", "dr", "est",
    "etc", "feb", "fig", "ft", "gen", "gov", "inc", "jan", "jr", "jul", "jun", "ltd", "mr", "mrs",
    "ms", "mt", "no", "nov", "oct", "prof", "rd", "rev", "sep", "sept", "sr", "st", "vs",
];

/// Cuts at the first punctuation after 12 characters, and never inside a number or an abbreviation.
///
/// The chunks join back to the input exactly, and do not depend on how it was split into tokens.
/// To that end a cut waits for the character after the mark.
///
/// ```
/// let mut chunker = tokenglass_voice::Chunker::default();
/// assert!(chunker.push("Ask for Dr. Lee at 3.").is_empty());
/// assert_eq!(chunker.push("30, in room 2."), ["Ask for Dr. Lee at 3.30,"]);
/// assert_eq!(chunker.finish().as_deref(), Some(" in room 2."));
/// ```
#[derive(Debug, Clone)]
pub struct Chunker {
    least_chars: usize,
    pending: String,
    pending_chars: usize,
}

impl Default for Chunker {
    fn default() -> Self {
        Self::new(LEAST_CHARS)
    }
}

impl Chunker {
    /// With another least length. Longer chunks sound more natural, and start later.
    pub fn new(least_chars: usize) -> Self {
        Self { least_chars, pending: String::new(), pending_chars: 0 }
    }

    /// Returns the chunks that this text completes.
    pub fn push(&mut self, text: &str) -> Vec<String> {
        let mut chunks = Vec::new();
        for next in text.chars() {
            if self.pending_chars >= self.least_chars && self.ends_before(next) {
                chunks.extend(self.finish());
            }
            self.pending.push(next);
            self.pending_chars += 1;
        }
        chunks
    }

    /// Returns the rest, at the end of the reply. It may hold nothing to pronounce.
    pub fn finish(&mut self) -> Option<String> {
        self.pending_chars = 0;
        Some(std::mem::take(&mut self.pending)).filter(|rest| !rest.is_empty())
    }

    fn ends_before(&self, next: char) -> bool {
        if is_mark(next) || is_closer(next) {
            return false;
        }
        let text = self.pending.trim_end_matches(is_closer);
        let Some(last) = text.chars().next_back() else { return false };
        let before = &text[..text.len() - last.len_utf8()];
        let is_between_words = next.is_whitespace() || is_chinese(next);
        if WIDE_MARKS.contains(&last) {
            // As in 12：30 and 1，000.
            !(matches!(last, '：' | '，')
                && before.ends_with(char::is_numeric)
                && next.is_numeric())
        } else if NARROW_MARKS.contains(&last) {
            is_between_words && !(last == '.' && takes_a_dot(before))
        } else {
            let may_be_in_number =
                last.is_numeric() || "零一二两三四五六七八九十百千万亿点".contains(last);
            is_between_words && self.pending_chars >= LONG_CHARS && !may_be_in_number
        }
    }
}

fn is_mark(c: char) -> bool {
    NARROW_MARKS.contains(&c) || WIDE_MARKS.contains(&c)
}

/// Whether the text ends in an abbreviation, an initial or the number of a list's item.
fn takes_a_dot(text: &str) -> bool {
    let lead = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '\'');
    let word = &text[lead.len()..];
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        let lead = lead.trim_end_matches(' ');
        return !word.is_empty() && (lead.is_empty() || lead.ends_with('\n'));
    }
    // One letter is an initial, or the last of "p.m.", "e.g." or "Ph.D."
    word.len() == 1 || ABBREVIATIONS.iter().any(|known| known.eq_ignore_ascii_case(word))
}
