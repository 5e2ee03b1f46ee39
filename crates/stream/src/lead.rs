//! The text before an answer begins: blanks, and reasoning between think tags.

const THINK: &str = "<think>";
const END_THINK: &str = "</think>";

#[derive(Default)]
pub(crate) struct Lead {
    /// What may yet turn out to be part of a tag.
    held: String,
    is_thinking: bool,
    pub has_thought: bool,
    pub is_past: bool,
}

impl Lead {
    /// Adds to `answer` whatever of `text` comes after the lead.
    pub fn strip(&mut self, text: &str, answer: &mut String) {
        if self.is_past {
            return answer.push_str(text);
        }
        let whole = std::mem::take(&mut self.held) + text;
        let mut rest = whole.as_str();
        loop {
            if self.is_thinking {
                let Some((_, after)) = rest.split_once(END_THINK) else {
                    let tail = rest.rfind('<').map_or("", |start| &rest[start..]);
                    self.held = if END_THINK.starts_with(tail) { tail } else { "" }.into();
                    return;
                };
                (rest, self.is_thinking) = (after, false);
            }
            rest = rest.trim_start();
            let Some(thought) = rest.strip_prefix(THINK) else { break };
            (rest, self.is_thinking, self.has_thought) = (thought, true, true);
        }
        self.is_past = !THINK.starts_with(rest);
        if self.is_past { answer } else { &mut self.held }.push_str(rest);
    }
}
