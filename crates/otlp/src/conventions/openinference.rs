//! OpenInference, the convention of Arize Phoenix.

use tokenglass_model::{Basis, Dimension, Metric, Stage};

use crate::reading::Reading;

pub(super) fn read(span: &mut Reading) {
    let stage = match span.attributes.text("openinference.span.kind") {
        Some("LLM") => Stage::Llm,
        Some("CHAIN" | "AGENT") => Stage::Agent,
        Some("RETRIEVER" | "RERANKER" | "EMBEDDING") => Stage::Retrieval,
        Some("TOOL" | "GUARDRAIL" | "EVALUATOR") => Stage::Tool,
        _ => return,
    };
    if span.classify(Some(stage)) {
        span.first_output_event(&["First Token Stream Event"], Basis::FirstChunk);
        span.label(Dimension::Model, &["llm.model_name"]);
        span.label(Dimension::Provider, &["llm.provider", "llm.system"]);
        span.figure(Metric::TokensInput, &["llm.token_count.prompt"]);
        span.figure(Metric::TokensOutput, &["llm.token_count.completion"]);
        span.figure(Metric::TokensCached, &["llm.token_count.prompt_details.cache_read"]);
        span.figure(Metric::TokensReasoning, &["llm.token_count.completion_details.reasoning"]);
    }
    span.tool("tool.name");
}
