//! OpenAI's Responses and Realtime interfaces.

use serde_json::Value;

use super::{Dialect, Field, starts_with_any};
use crate::facts::{Facts, Usage};
use crate::reader::Reader;

pub(super) const DIALECT: Dialect = Dialect { name: "openai_responses", owns, read };

fn owns(frame: &Value) -> bool {
    let families = ["response.", "session.", "conversation.", "input_audio_buffer."];
    starts_with_any(frame["type"].text(), &families) || frame["object"] == "response"
}

fn read(frame: &Value, reader: &mut Reader) {
    let (kind, delta) = (frame["type"].text(), &frame["delta"]);
    match kind.strip_suffix(".delta") {
        // The user's own speech comes back under other names.
        Some(name) if !starts_with_any(name, &["response.", "session.output"]) => {}
        Some(name) if name.contains("reasoning") => reader.reasoning(delta),
        Some(name) if name.ends_with("text") || name.ends_with("refusal") => reader.answer(delta),
        Some(_) => reader.payload(delta),
        None => {}
    }
    if let Some("completed" | "incomplete" | "failed" | "done") = kind.strip_prefix("response.") {
        read_ending(&frame["response"], &mut reader.facts);
    }
    if kind == "response.failed" {
        reader.facts.fail();
    }
    // A reply that was not streamed.
    if frame["object"] == "response" {
        let messages = frame["output"].items().iter().filter(|item| item["type"] == "message");
        for part in messages.flat_map(|message| message["content"].items()) {
            reader.answer(part["text"].or(&part["refusal"]));
        }
        read_ending(frame, &mut reader.facts);
    }
}

fn read_ending(response: &Value, facts: &mut Facts) {
    facts.end_with(response["status"].text());
    let usage = &response["usage"];
    let details = usage["input_tokens_details"].or(&usage["input_token_details"]);
    facts.usage.update(Usage {
        input: usage["input_tokens"].as_u64(),
        cached: details["cached_tokens"].as_u64(),
        output: usage["output_tokens"].as_u64(),
        reasoning: usage["output_tokens_details"]["reasoning_tokens"].as_u64(),
    });
}
