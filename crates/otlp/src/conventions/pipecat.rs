//! Pipecat: `conversation` holds a `turn` for each exchange, and that holds the services' spans.
//! Every figure is in seconds.

use tokenglass_model::{Basis, Dimension, Metric, Outcome, Stage};

use crate::reading::{Reading, SECONDS};

const TTFB: &str = "metrics.ttfb";
const INPUT_TOKENS: &str = "gen_ai.usage.input_tokens";
const MODEL: [&str; 2] = ["gen_ai.request.model", "gen_ai.provider.name"];
/// These count only the input that the cache played no part in.
const COUNT_CACHE_APART: [&str; 2] = ["anthropic", "aws.bedrock"];

pub(super) fn read(span: &mut Reading) {
    let has = |key| span.attributes.has(key);
    match span.sent.name.as_slice() {
        b"conversation" if has("conversation.type") => span.settle(Stage::Other),
        b"turn" if has("turn.number") => read_turn(span),
        b"stt" if has("vad_enabled") => read_stt(span),
        b"llm" if has("stream") && has("gen_ai.output.type") => read_llm(span),
        b"tts" if has("voice_id") => read_tts(span),
        b"llm_response" if has("llm.interrupted") => read_spoken_reply(span),
        // Up to 1.15 this lasts only while the reply's last event is handled, and its TTFB may be
        // that of the transcript. Its usage is good.
        b"llm_response" if has("service.operation") => span.settle(Stage::Llm),
        b"llm_setup" | b"llm_request" | b"llm_tool_call" | b"llm_tool_result"
            if has("service.operation") =>
        {
            span.settle(Stage::Other);
        }
        b"llm_tool_call" if has("gen_ai.tool.call.id") => {
            span.settle(Stage::Tool);
            span.interrupted_if("tool.cancelled");
        }
        _ => return,
    }
    span.name_framework("pipecat");
    span.label(Dimension::Session, &["conversation.id"]);
}

fn read_turn(span: &mut Reading) {
    span.settle(Stage::Exchange);
    span.stated_duration(Metric::E2eFirstAudioSent, "turn.user_bot_latency_seconds", SECONDS);
    span.interrupted_if("turn.was_interrupted");
}

/// It starts with the speech. Its TTFB runs from the end of speech to the final transcript.
fn read_stt(span: &mut Reading) {
    // A speech-to-speech model transcribes on the side, and no reply waits for that.
    let is_aside = span.attributes.text(MODEL[1]).is_some_and(|own| own.ends_with("llmservice"));
    // An incomplete span was closed by the turn's end, and not by a transcript.
    if is_aside || span.attributes.is_true("stt.incomplete") {
        return span.settle(Stage::Speech);
    }
    span.settle(Stage::Asr);
    span.label(Dimension::AsrModel, &MODEL);
    let ttfb = span.attributes.number(TTFB).map(|seconds| seconds * SECONDS);
    span.span.moments.speech_end = span.within_span(TTFB, ttfb).map(|ms| span.span.duration - ms);
}

fn read_llm(span: &mut Reading) {
    span.settle(Stage::Llm);
    // A call that is cut off before any output gives the time so far as its TTFB.
    if span.attributes.has("output") || span.attributes.has(INPUT_TOKENS) {
        span.first_output(TTFB, SECONDS, Basis::FirstChunk);
    } else if !span.has_error_status() && span.attributes.has(TTFB) {
        span.span.outcome = Outcome::Interrupted;
    }
    if span.attributes.text(MODEL[1]).is_some_and(|own| COUNT_CACHE_APART.contains(&own)) {
        let cached: f64 = ["read", "creation"]
            .iter()
            .filter_map(|use_| {
                span.attributes.number(&format!("gen_ai.usage.cache_{use_}.input_tokens"))
            })
            .sum();
        let input = span.attributes.number(INPUT_TOKENS).map(|uncached| uncached + cached);
        span.measure(Metric::TokensInput, INPUT_TOKENS, input);
    }
}

fn read_tts(span: &mut Reading) {
    span.settle(Stage::Tts);
    span.label(Dimension::TtsModel, &MODEL);
    span.first_output(TTFB, SECONDS, Basis::FirstToken);
    span.interrupted_if("tts.interrupted");
}

/// From 1.19 a speech-to-speech reply starts where the speech ended.
fn read_spoken_reply(span: &mut Reading) {
    span.settle(Stage::Llm);
    span.interrupted_if("llm.interrupted");
}
