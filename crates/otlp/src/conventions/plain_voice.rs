//! Tokenglass's own convention for hand-written voice pipelines.

use tokenglass_model::{Basis, Dimension, Metric, Stage};

use crate::reading::{MS, Reading};

pub(super) fn read(span: &mut Reading) {
    span.classify(match span.sent.name.as_slice() {
        b"e2e" if !is_a_test_run(span) => Some(Stage::Exchange),
        b"vad" => Some(Stage::Vad),
        b"asr" => Some(Stage::Asr),
        b"tts" => Some(Stage::Tts),
        _ => None,
    });
    span.figure(Metric::AudioUpstreamRtt, &["audio.upstream.rtt_ms"]);
    span.figure(Metric::AudioUpstreamJitter, &["audio.upstream.jitter_ms"]);
    span.figure(Metric::AudioPacketLoss, &["audio.packet_loss"]);

    match span.span.stage {
        Stage::Exchange => exchange(span),
        Stage::Vad => {
            let is_split = span.attributes.is_true("vad.split");
            span.measure(Metric::VadSplitRate, "vad.split", Some(f64::from(is_split)));
        }
        Stage::Asr => {
            span.duration(Metric::AsrPartialFirst, "asr.partial_first_ms", MS);
            span.figure(Metric::AsrPartials, &["asr.partials"]);
            span.label(Dimension::AsrModel, &["asr.model"]);
        }
        Stage::Tts => {
            span.first_output("tts.first_audio_ms", MS, Basis::FirstToken);
            span.label(Dimension::TtsModel, &["tts.model"]);
        }
        _ => {}
    }
}

fn exchange(span: &mut Reading) {
    if span.attributes.is_true("e2e.from_release") {
        span.span.moments.release = Some(0.0);
    } else {
        span.span.moments.speech_end = Some(0.0);
    }
    let first_audio = span.attributes.number("e2e.first_audio_ms");
    span.span.moments.audio_sent = span.within_span("e2e.first_audio_ms", first_audio);
}

/// Test runners and CI systems also name spans `e2e`.
fn is_a_test_run(span: &Reading) -> bool {
    span.attributes.keys().any(|key| key.starts_with("test.") || key.starts_with("cicd."))
}
