//! The UI message stream of Vercel's AI SDK.

use serde_json::Value;

use super::{Dialect, Field};
use crate::facts::Outcome;
use crate::reader::Reader;

pub(super) const DIALECT: Dialect = Dialect { name: "vercel", owns, read };

fn owns(frame: &Value) -> bool {
    matches!(
        frame["type"].text().rsplit_once('-'),
        Some(
            ("start", "step")
                | ("text" | "reasoning" | "tool-input", "start" | "delta" | "available")
        )
    )
}

fn read(frame: &Value, reader: &mut Reader) {
    let delta = frame["delta"].or(&frame["text"]).or(&frame["textDelta"]);
    match frame["type"].text() {
        "text-delta" => reader.answer(delta),
        "reasoning-delta" => reader.reasoning(delta),
        "tool-input-delta" => reader.payload(&frame["inputTextDelta"]),
        "tool-input-start" | "tool-input-available" => reader.payload(frame),
        "finish" => reader.facts.is_finished = true,
        "abort" => reader.facts.failure = Some(Outcome::Cancelled),
        _ => {}
    }
}
