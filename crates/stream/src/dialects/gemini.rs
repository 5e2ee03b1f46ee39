//! Gemini's `generateContent`, as events or as one JSON array.

use serde_json::Value;

use super::{Dialect, Field};
use crate::facts::Usage;
use crate::reader::Reader;

pub(super) const DIALECT: Dialect = Dialect { name: "gemini", owns, read };

fn owns(frame: &Value) -> bool {
    ["candidates", "usageMetadata", "promptFeedback"].iter().any(|key| frame[key].is_set())
}

fn read(frame: &Value, reader: &mut Reader) {
    for candidate in frame["candidates"].items() {
        if candidate["index"].as_u64().unwrap_or(0) == 0 {
            candidate["content"]["parts"].items().iter().for_each(|part| read_part(part, reader));
            reader.facts.is_finished |= candidate["finishReason"].is_set();
        } else {
            reader.facts.has_other_candidates = true;
        }
    }
    if frame["promptFeedback"]["blockReason"].is_set() {
        reader.facts.fail();
    }

    let usage = &frame["usageMetadata"];
    // Gemini counts thoughts apart from the rest of the output.
    let (answer, thoughts) = (usage["candidatesTokenCount"].as_u64(), &usage["thoughtsTokenCount"]);
    reader.facts.usage.update(Usage {
        input: usage["promptTokenCount"].as_u64(),
        cached: usage["cachedContentTokenCount"].as_u64(),
        output: answer.map(|answer| answer.saturating_add(thoughts.as_u64().unwrap_or(0))),
        reasoning: thoughts.as_u64(),
    });
}

fn read_part(part: &Value, reader: &mut Reader) {
    if part["thought"].is_set() {
        reader.reasoning(&part["text"]);
    } else {
        reader.answer(&part["text"]);
    }
    reader.payload(part["functionCall"].or(&part["inlineData"]["data"]));
}
