//! OpenLLMetry, from Traceloop. Its models and usage follow OTel GenAI.

use tokenglass_model::{Basis, Dimension, Stage};

use crate::reading::Reading;

const CHUNK_EVENTS: [&str; 2] = ["gen_ai.content.completion.chunk", "llm.content.completion.chunk"];

pub(super) fn read(span: &mut Reading) {
    let kind = ["traceloop.span.kind", "llm.request.type"].map(|key| span.attributes.text(key));
    let stage = match kind {
        [_, Some("chat" | "completion")] => Some(Stage::Llm),
        [_, Some("embedding" | "rerank")] => Some(Stage::Retrieval),
        [Some("workflow" | "task" | "agent"), _] => Some(Stage::Agent),
        [Some("tool"), _] => Some(Stage::Tool),
        _ => None,
    };
    if span.classify(stage.or_else(|| super::gen_ai::stage(span))) {
        span.first_output_event(&CHUNK_EVENTS, Basis::FirstChunk);
    }
    span.tool("traceloop.entity.name");
    span.label(Dimension::User, &["traceloop.association.properties.user_id"]);
    span.label(Dimension::Session, &["traceloop.association.properties.session_id"]);
}
