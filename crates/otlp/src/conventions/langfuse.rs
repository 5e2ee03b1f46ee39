//! Langfuse's observations.

use serde_json::Value;
use tokenglass_model::{Basis, Dimension, Metric, Outcome, Stage};

use crate::reading::Reading;

const COMPLETION_START: &str = "langfuse.observation.completion_start_time";
const USAGE: &str = "langfuse.observation.usage_details";
/// Parsed JSON takes many times the memory of its text.
const LONGEST_USAGE: usize = 16 * 1024;

pub(super) fn read(span: &mut Reading) {
    let stage = match span.attributes.text("langfuse.observation.type") {
        Some("generation") => Some(Stage::Llm),
        Some("agent" | "chain") => Some(Stage::Agent),
        Some("retriever" | "embedding") => Some(Stage::Retrieval),
        Some("tool" | "guardrail" | "evaluator") => Some(Stage::Tool),
        _ => None,
    };
    span.label(Dimension::Release, &["langfuse.release"]);
    span.label(Dimension::Environment, &["langfuse.environment"]);
    if span.attributes.text("langfuse.observation.level") == Some("ERROR") {
        span.span.outcome = Outcome::Error;
    }
    if !span.classify(stage) {
        return;
    }

    span.label(Dimension::Model, &["langfuse.observation.model.name"]);
    if let Some(json) = span.attributes.text(COMPLETION_START) {
        match json.trim_matches('"').parse::<jiff::Timestamp>() {
            Ok(time) => {
                let ms = span.ms_until(time.as_nanosecond());
                span.first_output_at(COMPLETION_START, Some(ms), Basis::FirstChunk);
            }
            Err(_) => span.impossible(COMPLETION_START, "not a time with its offset".into()),
        }
    }
    let usage = span.attributes.text(USAGE).filter(|json| json.len() <= LONGEST_USAGE);
    if let Some(Ok(usage)) = usage.map(serde_json::from_str) {
        for (metric, count) in tokens(&usage) {
            span.measure(metric, USAGE, count);
        }
    }
}

/// The keys are OpenAI's, Anthropic's or Langfuse's own. Only OpenAI's counts hold their details.
fn tokens(usage: &Value) -> [(Metric, Option<f64>); 4] {
    let first = |paths: &[&str]| paths.iter().find_map(|path| usage.pointer(path)?.as_f64());
    let anthropic_cache = ["/cache_read_input_tokens", "/cache_creation_input_tokens"];
    let beside_input: f64 = anthropic_cache.iter().filter_map(|path| first(&[path])).sum();
    let input = (first(&["/prompt_tokens"]))
        .or(first(&["/input_tokens"]).or(with_details(usage, "input")).map(|n| n + beside_input));
    let output = first(&["/completion_tokens", "/output_tokens"]).or(with_details(usage, "output"));
    let cached = first(&[
        "/prompt_tokens_details/cached_tokens",
        "/input_tokens_details/cached_tokens",
        "/cache_read_input_tokens",
        "/input_cached_tokens",
        "/input_cache_read",
    ]);
    let reasoning = first(&[
        "/completion_tokens_details/reasoning_tokens",
        "/output_tokens_details/reasoning_tokens",
        "/output_reasoning_tokens",
        "/output_reasoning",
    ]);
    [
        (Metric::TokensInput, input),
        (Metric::TokensOutput, output),
        (Metric::TokensCached, cached),
        (Metric::TokensReasoning, reasoning),
    ]
}

/// Langfuse takes each `input_*` out of `input`, except for the priority tier's, and so for output.
fn with_details(usage: &Value, side: &str) -> Option<f64> {
    let is_detail = |key: &str| {
        key.strip_prefix(side)
            .is_some_and(|own| own.starts_with('_') && !own.starts_with("_priority"))
    };
    let details = usage.as_object()?.iter().filter(|(key, _)| is_detail(key));
    Some(usage[side].as_f64()? + details.filter_map(|(_, count)| count.as_f64()).sum::<f64>())
}
