//! LiveKit Agents: `agent_session` holds an `agent_turn` for each reply. The person's speech is in
//! siblings that no id ties to it, so only the figures that it repeats are read. All are in seconds.

use serde_json::Value;
use tokenglass_model::{Basis, Dimension, Metric, Outcome, Stage};

use crate::reading::{Reading, SECONDS};

const WAIT: &str = "lk.e2e_latency";
const END_OF_TURN: &str = "lk.end_of_turn_delay";
const TRANSCRIPTION: &str = "lk.transcription_delay";
const FIRST_CHUNK: &str = "gen_ai.response.time_to_first_chunk";
/// A turn that ends this soon after its transcript was waiting for that transcript.
const PROMPTLY_SECONDS: f64 = 0.05;

pub(super) fn read(span: &mut Reading) {
    // Its spans have everyday names: many a LangGraph app has an `llm_node`.
    if span.tracer != b"livekit-agents" {
        return;
    }
    match span.sent.name.as_slice() {
        b"agent_turn" => read_reply(span),
        b"agent_speaking" => {
            span.settle(Stage::Speech);
            span.span.moments.audio_sent = Some(0.0);
        }
        b"user_turn" | b"user_speaking" => span.settle(Stage::Speech),
        b"llm_node" => {
            span.settle(Stage::Llm);
            span.first_output("lk.response.ttft", SECONDS, Basis::FirstToken);
        }
        b"llm_request" => read_call(span),
        b"llm_request_run" => span.settle(Stage::Http),
        b"realtime_inference" => read_spoken_reply(span),
        b"function_tool" => {
            span.settle(Stage::Tool);
            span.tool("lk.function_tool.name");
            if span.attributes.is_true("lk.function_tool.is_error") {
                span.span.outcome = Outcome::Error;
            }
        }
        // It opens with the model's first token, but its figure counts from when text was sent.
        b"tts_node" => {
            span.settle(Stage::Tts);
            span.duration(Metric::TtsFirstAudio, "lk.response.ttfb", SECONDS);
            span.label(Dimension::TtsModel, &["gen_ai.request.model", "gen_ai.provider.name"]);
        }
        // Many name a model, and would pass for calls to it.
        _ => span.settle(Stage::Other),
    }
    span.name_framework("livekit");
}

fn read_reply(span: &mut Reading) {
    span.settle(Stage::Exchange);
    span.stated_duration(Metric::E2eFirstAudioSent, WAIT, SECONDS);
    span.interrupted_if("lk.interrupted");

    // Both count from the end of speech. LiveKit writes 0 for unknown.
    let known = |key| span.attributes.number(key).filter(|&seconds| seconds != 0.0);
    let (end_of_turn, transcription) = (known(END_OF_TURN), known(TRANSCRIPTION));
    if transcription.is_some() {
        span.stated_duration(Metric::AsrFinal, TRANSCRIPTION, SECONDS);
    }
    if end_of_turn.is_some_and(|own| transcription.is_none_or(|at| own - at >= PROMPTLY_SECONDS)) {
        span.stated_duration(Metric::VadUtteranceEnd, END_OF_TURN, SECONDS);
    }

    // The speaker went on before any of the reply was played.
    let is_by_speech = matches!(
        span.attributes.text("lk.interruption.source"),
        Some("audio_activity" | "user_turn")
    );
    let has_played = span.attributes.number("lk.playout.position").is_some_and(|own| own > 0.0);
    let is_split = is_by_speech && !has_played && !span.attributes.has(WAIT);
    span.measure(Metric::VadSplitRate, "lk.interruption.source", Some(f64::from(is_split)));
}

fn read_call(span: &mut Reading) {
    span.settle(Stage::Llm);
    span.first_output(FIRST_CHUNK, SECONDS, Basis::FirstToken);
    read_metrics(span, "lk.llm_metrics");
}

fn read_spoken_reply(span: &mut Reading) {
    span.settle(Stage::Llm);
    span.first_output(FIRST_CHUNK, SECONDS, Basis::FirstToken);
    // The span stays open while the reply is played, long after the model has finished.
    let metrics = read_metrics(span, "lk.realtime_model_metrics");
    let generating = metrics["duration"].as_f64().map(|seconds| seconds * SECONDS);
    if let Some(ms) = generating.filter(|ms| (0.0..span.span.duration).contains(ms)) {
        span.span.duration = ms.max(span.span.first_output.map_or(0.0, |first| first.ms));
    }
}

fn read_metrics(span: &mut Reading, key: &str) -> Value {
    let parsed = span.attributes.text(key).and_then(|json| serde_json::from_str(json).ok());
    let metrics: Value = parsed.unwrap_or_default();
    if metrics["cancelled"] == true {
        span.span.outcome = Outcome::Interrupted;
    }
    metrics
}
