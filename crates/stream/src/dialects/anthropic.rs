//! Anthropic's Messages.

use serde_json::Value;

use super::{Dialect, Field};
use crate::facts::{Facts, Usage};
use crate::reader::Reader;

pub(super) const DIALECT: Dialect = Dialect { name: "anthropic", owns, read };

fn owns(frame: &Value) -> bool {
    frame["type"].text().starts_with("content_block_")
        || frame["message"]["usage"].is_object()
        || (frame["type"] == "message" && frame["stop_reason"].is_string())
}

fn read(frame: &Value, reader: &mut Reader) {
    match frame["type"].text() {
        "message_start" => {
            read_usage(&frame["message"]["usage"], &mut reader.facts);
            // The opening count of output tokens is a placeholder.
            reader.facts.usage.output = None;
        }
        "content_block_delta" => {
            let delta = &frame["delta"];
            reader.reasoning(&delta["thinking"]);
            reader.payload(&delta["partial_json"]);
            reader.answer(&delta["text"]);
        }
        "message_delta" => read_usage(&frame["usage"], &mut reader.facts),
        "message_stop" => reader.facts.end(),
        // A reply that was not streamed.
        "message" => {
            frame["content"].items().iter().for_each(|block| reader.answer(&block["text"]));
            read_usage(&frame["usage"], &mut reader.facts);
            reader.facts.end();
        }
        _ => {}
    }
}

/// Anthropic's input count leaves out what was read from the cache or written to it.
fn read_usage(usage: &Value, facts: &mut Facts) {
    let cached = usage["cache_read_input_tokens"].as_u64().or(facts.usage.cached);
    facts.cache_writes =
        usage["cache_creation_input_tokens"].as_u64().unwrap_or(facts.cache_writes);
    let in_cache = cached.unwrap_or(0).saturating_add(facts.cache_writes);
    facts.usage.update(Usage {
        input: usage["input_tokens"].as_u64().map(|new| new.saturating_add(in_cache)),
        cached,
        output: usage["output_tokens"].as_u64(),
        reasoning: usage["output_tokens_details"]["thinking_tokens"].as_u64(),
    });
}
