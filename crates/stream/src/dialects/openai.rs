//! OpenAI's Chat Completions, and the servers that imitate it.

use serde_json::Value;

use super::{Dialect, Field, starts_with_any};
use crate::facts::{Facts, Usage, from_ms};
use crate::reader::Reader;

pub(super) const DIALECT: Dialect = Dialect { name: "openai", owns, read };

fn owns(frame: &Value) -> bool {
    frame["choices"].is_array()
}

fn read(frame: &Value, reader: &mut Reader) {
    for choice in frame["choices"].items() {
        // Further choices are other candidates, which would garble the text of the first.
        if choice["index"].as_u64().unwrap_or(0) == 0 {
            read_choice(choice, reader);
        } else {
            reader.facts.has_other_candidates = true;
        }
    }
    if frame["x_groq"]["error"].is_set() {
        reader.facts.fail();
    }
    read_usage_and_timings(frame, &mut reader.facts);
}

fn read_choice(choice: &Value, reader: &mut Reader) {
    let delta = choice["delta"].or(&choice["message"]);
    let detail = &delta["reasoning_details"][0];
    let reasoning = delta["reasoning"].or(&delta["reasoning_content"]);
    reader.reasoning(reasoning.or(&detail["text"]).or(&detail["summary"]));
    let call = delta["tool_calls"][0]["function"].or(&delta["function_call"]);
    reader.payload(call["arguments"].or(&call["name"]));
    reader.payload(delta["audio"]["data"].or(&delta["audio"]["transcript"]));
    reader.answer(delta["content"].or(&delta["refusal"]).or(&choice["text"]));
    // Mistral's reasoning models send the content as a list of parts.
    for part in delta["content"].items() {
        part["thinking"].items().iter().for_each(|thought| reader.reasoning(&thought["text"]));
        reader.answer(&part["text"]);
    }

    let reason = choice["finish_reason"].text();
    reader.facts.is_finished |= !reason.is_empty();
    if starts_with_any(reason, &["error", "insufficient"]) {
        reader.facts.fail();
    }
}

fn read_usage_and_timings(frame: &Value, facts: &mut Facts) {
    let ms = |value: &Value| from_ms(value.as_f64()?);
    let seconds = |value: &Value| from_ms(value.as_f64()? * 1000.0);

    // llama.cpp
    if let timings @ Value::Object(_) = &frame["timings"] {
        let cached = timings["cache_n"].as_u64();
        let input = timings["prompt_n"].as_u64().map(|new| new.saturating_add(cached.unwrap_or(0)));
        let output = timings["predicted_n"].as_u64();
        facts.usage.update(Usage { input, cached, output, reasoning: None });
        facts.set_engine(None, ms(&timings["prompt_ms"]));
    }
    if let usage @ Value::Object(_) = frame["usage"].or(&frame["x_groq"]["usage"]) {
        let cached = &usage["prompt_tokens_details"]["cached_tokens"];
        let reasoning = usage["completion_tokens_details"]["reasoning_tokens"].as_u64();
        facts.usage.update(Usage {
            input: usage["prompt_tokens"].as_u64(),
            cached: cached.or(&usage["prompt_cache_hit_tokens"]).as_u64(),
            output: with_reasoning_apart(usage, reasoning).or(usage["completion_tokens"].as_u64()),
            reasoning,
        });
        // Groq
        facts.set_engine(seconds(&usage["queue_time"]), seconds(&usage["prompt_time"]));
    }
    // vLLM, whose time to the first token leaves out its queue.
    let metrics = &frame["metrics"];
    facts.set_engine(ms(&metrics["queue_time_ms"]), ms(&metrics["time_to_first_token_ms"]));
}

/// xAI leaves reasoning out of the completion's count, which its total gives away.
fn with_reasoning_apart(usage: &Value, reasoning: Option<u64>) -> Option<u64> {
    let output = usage["completion_tokens"].as_u64()?.checked_add(reasoning?)?;
    let total = usage["prompt_tokens"].as_u64()?.checked_add(output)?;
    (usage["total_tokens"] == total).then_some(output)
}
