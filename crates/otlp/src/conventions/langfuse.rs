//! Langfuse's observations.

use serde_json::Value;
use tokenglass_model::{Basis, Dimension, Metric, Outcome, Stage};

use crate::reading::Reading;

const COMPLETION_START: &str = "langfuse.observation.completion_start_time";
const USAGE: &str = "langfuse.observation.usage_details";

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
    if let Some(Ok(usage)) = span.attributes.text(USAGE).map(serde_json::from_str) {
        for (metric, count) in tokens(&usage) {
            span.measure(metric, USAGE, count);
        }
    }
}

/// OpenAI's counts include their details. Anthropic's and Langfuse's own stand side by side.
fn tokens(usage: &Value) -> [(Metric, Option<f64>); 4] {
    let first = |paths: &[&str]| paths.iter().find_map(|path| usage.pointer(path)?.as_f64());
    let plus = |count: Option<f64>, beside: Option<f64>| Some(count? + beside.unwrap_or(0.0));

    let read = first(&["/cache_read_input_tokens", "/input_cached_tokens", "/input_cache_read"]);
    let written = first(&["/cache_creation_input_tokens", "/input_cache_creation"]);
    let reasoned = first(&["/output_reasoning_tokens", "/output_reasoning"]);
    let input = plus(plus(first(&["/input_tokens", "/input"]), read), written);
    let output = plus(first(&["/output_tokens", "/output"]), reasoned);
    let cached = ["/prompt_tokens_details/cached_tokens", "/input_tokens_details/cached_tokens"];
    let reasoning =
        ["/completion_tokens_details/reasoning_tokens", "/output_tokens_details/reasoning_tokens"];
    [
        (Metric::TokensInput, first(&["/prompt_tokens"]).or(input)),
        (Metric::TokensOutput, first(&["/completion_tokens"]).or(output)),
        (Metric::TokensCached, first(&cached).or(read)),
        (Metric::TokensReasoning, first(&reasoning).or(reasoned)),
    ]
}
