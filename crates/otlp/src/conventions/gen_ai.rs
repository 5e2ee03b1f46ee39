//! OpenTelemetry's GenAI convention, with the older spellings that libraries still send.

use tokenglass_model::{Basis, Dimension, Metric, Stage};

use crate::reading::{Reading, SECONDS};

const FIRST_CHUNK: &str = "gen_ai.response.time_to_first_chunk";

const USAGE: [(Metric, &[&str]); 4] = [
    (Metric::TokensInput, &["gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"]),
    (Metric::TokensOutput, &["gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"]),
    (
        Metric::TokensCached,
        &[
            "gen_ai.usage.cache_read.input_tokens",
            "gen_ai.usage.cache_read_input_tokens",
            "gen_ai.usage.input_cached_tokens",
        ],
    ),
    (
        Metric::TokensReasoning,
        &["gen_ai.usage.reasoning.output_tokens", "gen_ai.usage.reasoning_tokens"],
    ),
];

pub(super) fn stage(span: &Reading) -> Option<Stage> {
    match span.attributes.text("gen_ai.operation.name") {
        Some("chat" | "text_completion" | "generate_content") => Some(Stage::Llm),
        Some("invoke_agent" | "invoke_workflow" | "agent_step") => Some(Stage::Agent),
        Some("embeddings" | "retrieval" | "rerank") => Some(Stage::Retrieval),
        Some("execute_tool") => Some(Stage::Tool),
        _ if span.attributes.has(FIRST_CHUNK) => Some(Stage::Llm),
        Some(_) => None,
        None => span.attributes.has("gen_ai.request.model").then_some(Stage::Llm),
    }
}

pub(super) fn read(span: &mut Reading) {
    // Agents repeat the usage of their calls, so only the calls' is read.
    if span.classify(stage(span)) {
        span.first_output(FIRST_CHUNK, SECONDS, Basis::FirstChunk);
        span.label(Dimension::Model, &["gen_ai.response.model", "gen_ai.request.model"]);
        span.label(Dimension::Provider, &["gen_ai.provider.name", "gen_ai.system"]);
        for (metric, keys) in USAGE {
            span.figure(metric, keys);
        }
    }
    span.tool("gen_ai.tool.name");
}
