//! Gemini's Interactions.

use serde_json::Value;

use super::{Dialect, Field, starts_with_any};
use crate::facts::{Facts, Usage};
use crate::reader::Reader;

pub(super) const DIALECT: Dialect = Dialect { name: "gemini_interactions", owns, read };

fn owns(frame: &Value) -> bool {
    starts_with_any(frame["event_type"].text(), &["interaction.", "step."])
}

fn read(frame: &Value, reader: &mut Reader) {
    let delta = &frame["delta"];
    match delta["type"].text() {
        "text" => reader.answer(&delta["text"]),
        "thought_summary" => reader.reasoning(delta["content"]["text"].or(&delta["content"])),
        "audio" => reader.payload(&delta["data"]),
        _ => reader.payload(&delta["arguments"]),
    }
    if frame["event_type"] == "interaction.completed" {
        read_ending(&frame["interaction"], &mut reader.facts);
    }
}

fn read_ending(interaction: &Value, facts: &mut Facts) {
    facts.end_with(interaction["status"].text());
    let count = |kind| interaction["usage"][format!("total_{kind}_tokens")].as_u64();
    let thoughts = count("thought");
    facts.usage.update(Usage {
        input: count("input"),
        cached: count("cached"),
        output: count("output").map(|answer| answer.saturating_add(thoughts.unwrap_or(0))),
        reasoning: thoughts,
    });
}
