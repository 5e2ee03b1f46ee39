//! vLLM's `llm_request` span, which has the engine's own figures.

use tokenglass_model::{Basis, Metric, Stage};

use crate::reading::{Reading, SECONDS};

const FIRST_TOKEN: &str = "gen_ai.latency.time_to_first_token";

pub(super) fn read(span: &mut Reading) {
    // Other libraries use the same span name, so only the attribute tells.
    if span.attributes.has(FIRST_TOKEN) && span.classify(Some(Stage::Llm)) {
        span.first_output(FIRST_TOKEN, SECONDS, Basis::FirstToken);
        span.duration(Metric::PhaseQueue, "gen_ai.latency.time_in_queue", SECONDS);
        span.duration(Metric::PhasePrefill, "gen_ai.latency.time_in_model_prefill", SECONDS);
    }
}
