//! The Vercel AI SDK: version 6's `ai.*` spans, and what version 7 adds to OTel GenAI.

use tokenglass_model::{Basis, Dimension, Metric, Stage};

use crate::reading::{MS, Reading, SECONDS};

/// Version 7 waits for content, reasoning or a tool call. Version 6 stops at any part.
const FIRST_CONTENT: &str = "gen_ai.client.operation.time_to_first_chunk";
const FIRST_PART: [&str; 2] = ["ai.response.msToFirstChunk", "ai.stream.msToFirstChunk"];

pub(super) fn read(span: &mut Reading) {
    let name = str::from_utf8(&span.sent.name).unwrap_or_default();
    let operation = span.attributes.text("ai.operationId").unwrap_or(name).strip_prefix("ai.");
    let is_timed = FIRST_PART.iter().chain([&FIRST_CONTENT]).any(|key| span.attributes.has(key));
    let stage = match operation.map(|own| own.split_once('.').unwrap_or((own, ""))) {
        Some(("embed" | "embedMany" | "rerank", _)) => Some(Stage::Retrieval),
        Some(("toolCall", _)) => Some(Stage::Tool),
        Some((_, "doStream" | "doGenerate")) => Some(Stage::Llm),
        _ if is_timed => Some(Stage::Llm),
        Some(("streamText" | "generateText" | "streamObject" | "generateObject", _)) => {
            Some(Stage::Agent)
        }
        _ => None,
    };
    let is_model_call = span.classify(stage);
    span.tool("ai.toolCall.name");
    if !is_model_call {
        return;
    }

    span.first_output(FIRST_CONTENT, SECONDS, Basis::FirstToken);
    for key in FIRST_PART {
        span.first_output(key, MS, Basis::FirstChunk);
    }
    span.label(Dimension::Model, &["ai.response.model", "ai.model.id"]);
    span.label(Dimension::Provider, &["ai.model.provider"]);
    span.figure(Metric::TokensInput, &["ai.usage.inputTokens", "ai.usage.promptTokens"]);
    span.figure(Metric::TokensOutput, &["ai.usage.outputTokens", "ai.usage.completionTokens"]);
    span.figure(
        Metric::TokensCached,
        &["ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"],
    );
    span.figure(
        Metric::TokensReasoning,
        &["ai.usage.outputTokenDetails.reasoningTokens", "ai.usage.reasoningTokens"],
    );
}
