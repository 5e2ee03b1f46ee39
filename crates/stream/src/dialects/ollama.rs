//! Ollama's `/api/chat` and `/api/generate`.

use std::time::Duration;

use serde_json::Value;

use super::{Dialect, Field};
use crate::facts::Usage;
use crate::reader::Reader;

pub(super) const DIALECT: Dialect = Dialect { name: "ollama", owns, read };

fn owns(frame: &Value) -> bool {
    frame["created_at"].is_set() && frame["done"].is_boolean()
}

fn read(frame: &Value, reader: &mut Reader) {
    let message = frame["message"].or(frame);
    reader.reasoning(&message["thinking"]);
    reader.payload(&message["tool_calls"]);
    reader.answer(message["content"].or(&frame["response"]));
    if !frame["done"].is_set() {
        return;
    }
    reader.facts.end();
    let (input, output) = (frame["prompt_eval_count"].as_u64(), frame["eval_count"].as_u64());
    reader.facts.usage.update(Usage { input, output, ..Usage::default() });

    let time = |key: &str| frame[key].as_u64().map(Duration::from_nanos);
    let prefill = time("prompt_eval_duration");
    // Loading the model and waiting for a slot are what the total has left.
    let queue = || time("total_duration")?.checked_sub(time("eval_duration")? + prefill?);
    reader.facts.set_engine(queue(), prefill);
}
