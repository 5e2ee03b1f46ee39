//! Dify's chat, agent and workflow streams.

use serde_json::Value;

use super::{Dialect, Field};
use crate::facts::{Outcome, Usage};
use crate::reader::Reader;

pub(super) const DIALECT: Dialect = Dialect { name: "dify", owns, read };

fn owns(frame: &Value) -> bool {
    frame["event"].is_set() && frame["task_id"].is_set()
}

fn read(frame: &Value, reader: &mut Reader) {
    match frame["event"].text() {
        "message" | "agent_message" => reader.answer(&frame["answer"]),
        "text_chunk" => reader.answer(&frame["data"]["text"]),
        // After each step, an agent repeats as its thought all that it has just said.
        "agent_thought" if reader.has_answer() => reader.payload(&frame["tool"]),
        "agent_thought" => reader.payload(frame["thought"].or(&frame["tool"])),
        "tts_message" => reader.payload(&frame["audio"]),
        "message_end" | "workflow_finished" => {
            reader.facts.is_finished = true;
            match frame["data"]["status"].text() {
                "failed" => reader.facts.fail(),
                "stopped" => reader.facts.failure = Some(Outcome::Cancelled),
                _ => {}
            }
        }
        _ => {}
    }
    // It closes a stream, or stands beside the answer of a reply that was not streamed.
    let usage = &frame["metadata"]["usage"];
    let (input, output) = (usage["prompt_tokens"].as_u64(), usage["completion_tokens"].as_u64());
    reader.facts.usage.update(Usage { input, output, ..Usage::default() });
    reader.facts.is_finished |= usage.is_set();
}
