//! Finds the output in each frame, whatever its dialect.

use serde_json::Value;

use crate::Facts;
use crate::dialects::{self, Dialect, Field, unknown};
use crate::envelope::Envelope;
use crate::lead::Lead;

#[derive(Debug, Default)]
pub struct Output {
    /// Bytes of text, reasoning, tool calls and audio. Zero means no output.
    pub size: usize,
    /// The part that is the answer: without leading blanks and think tags.
    pub answer: String,
}

impl Output {
    pub(crate) fn clear(&mut self) {
        self.size = 0;
        self.answer.clear();
        self.answer.shrink_to(1024);
    }
}

#[derive(Default)]
pub(crate) struct Reader {
    pub facts: Facts,
    pub output: Output,
    dialect: Option<&'static Dialect>,
    lead: Lead,
    envelope: Envelope,
    /// The pieces of output so far.
    pieces: u64,
}

impl Reader {
    pub fn frame(&mut self, event: &[u8], data: &[u8]) {
        if let Some(text) = self.envelope.open(event, data) {
            return self.text(text);
        }
        let (had_answer, pieces, start) =
            (self.has_answer(), self.pieces, self.output.answer.len());
        self.parse(event, data);
        let is_plain = had_answer && self.pieces == pieces + 1 && !self.facts.is_finished;
        if is_plain && self.dialect.is_some() {
            self.envelope.learn(event, data, &self.output.answer[start..]);
        } else {
            self.envelope.forget();
        }
    }

    fn parse(&mut self, event: &[u8], data: &[u8]) {
        if data.trim_ascii() == b"[DONE]" {
            return self.facts.end();
        }
        let frame = match serde_json::from_slice(data) {
            Ok(frame @ (Value::Object(_) | Value::Array(_) | Value::String(_))) => frame,
            Err(_) if self.dialect.is_some() && data.starts_with(b"{") => {
                return self.facts.has_hole = true;
            }
            // A token such as 42 or true is text that happens to be valid JSON.
            _ => String::from_utf8_lossy(data).into(),
        };
        let own_kind = ["type", "event", "event_type"].iter().find_map(|key| frame[key].as_str());
        let kind = own_kind.or(str::from_utf8(event).ok()).unwrap_or("");
        self.dialect = self.dialect.or_else(|| dialects::owner_of(&frame));

        if let Some(dialect) = self.dialect {
            self.facts.dialect = Some(dialect.name);
            if self.facts.model.is_none() {
                self.facts.model = model_of(&frame).map(str::to_owned);
            }
            (dialect.read)(&frame, self);
        }
        if frame["error"].is_set() || kind == "error" {
            self.facts.fail();
        } else if self.dialect.is_none() {
            unknown::read(kind, &frame, self);
        }
    }

    pub fn has_answer(&self) -> bool {
        self.lead.is_past
    }

    pub fn text(&mut self, text: &str) {
        if self.counts(text.len()) {
            self.lead.strip(text, &mut self.output.answer);
            self.facts.has_reasoning |= self.lead.has_thought;
        }
    }

    /// This and the next two ignore what is empty or missing.
    pub fn answer(&mut self, text: &Value) {
        self.text(text.text());
    }

    pub fn reasoning(&mut self, text: &Value) {
        self.facts.has_reasoning |= text.is_set();
        self.payload(text);
    }

    /// A tool call or audio.
    pub fn payload(&mut self, value: &Value) {
        self.counts(value.as_str().map_or(value.is_set().into(), str::len));
    }

    /// Output that follows a hole does not count, as it could pass for the first.
    fn counts(&mut self, size: usize) -> bool {
        self.pieces += u64::from(size > 0);
        self.output.size += if self.facts.has_hole { 0 } else { size };
        !self.facts.has_hole
    }
}

fn model_of(frame: &Value) -> Option<&str> {
    let places = [frame, &frame["message"], &frame["response"], &frame["interaction"]];
    places
        .into_iter()
        .map(|place| &place["model"])
        .chain([&frame["modelVersion"]])
        .map(Value::text)
        .find(|name| !name.is_empty())
}
