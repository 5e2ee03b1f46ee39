//! Pipecat and LiveKit, on what the real frameworks sent. See `fixtures/voice`.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tokenglass_model::{
    Dimension, Evidence, Metric, Outcome, Span, Stage, Timestamp, Turn, TurnDetail, assemble,
};
use tokenglass_otlp::{Compression, Encoding};

use crate::captured::fixture;
use crate::support::{attributes, drops, named, read_json, span};

const CASCADES: [&str; 2] = ["pipecat", "livekit"];
const REALTIME: [&str; 2] = ["pipecat-realtime", "livekit-realtime"];
const WITHOUT_VAD: [&str; 2] = ["pipecat-realtime-no-vad", "livekit-realtime-no-vad"];
const EXAMPLES: [&str; 2] = ["pipecat-browser", "livekit-example"];

struct Capture {
    spans: Vec<Span>,
    truth: Value,
}

impl Capture {
    fn named(name: &str) -> Self {
        let body = fixture(&format!("voice/{name}.pb.gz"));
        let export = tokenglass_otlp::read(&body, Encoding::Protobuf, Compression::Gzip).unwrap();
        assert_eq!(export.rejected, []);
        let truth = serde_json::from_slice(&fixture(&format!("voice/{name}.truth.json"))).unwrap();
        Self { spans: export.spans, truth }
    }

    fn without_the_observer(mut self) -> Self {
        let ours = self.truth["observer_span_ids"].as_array().unwrap();
        self.spans.retain(|span| !ours.contains(&json!(span.id)));
        self
    }

    fn turns(&self) -> Vec<TurnDetail> {
        turns_of(self.spans.iter().cloned().map(Evidence::Span).collect())
    }

    /// Each turn that has a wait, with what the caller said and timed.
    fn steps(&self) -> Vec<(String, f64, Turn)> {
        let has_wait = |turn: &Turn| wait(turn).is_some();
        let turns: Vec<Turn> =
            self.turns().into_iter().map(|own| own.turn).filter(has_wait).collect();
        let caller = self.truth["caller"].as_array().unwrap();
        assert_eq!(turns.len(), caller.len());
        let step = |(said, turn): (&Value, Turn)| {
            (said["step"].as_str().unwrap().into(), said["silence_ms"].as_f64().unwrap(), turn)
        };
        caller.iter().zip(turns).map(step).collect()
    }

    fn step(&self, name: &str) -> Turn {
        self.steps().into_iter().find(|(step, ..)| step == name).unwrap().2
    }
}

fn all() -> impl Iterator<Item = &'static str> {
    [CASCADES, REALTIME, WITHOUT_VAD, EXAMPLES].into_iter().flatten()
}

fn turns_of(evidence: Vec<Evidence>) -> Vec<TurnDetail> {
    let mut turns = assemble(&evidence);
    turns.sort_by_key(|detail| detail.turn.started_at);
    turns
}

fn wait(turn: &Turn) -> Option<f64> {
    [Metric::E2eFirstAudioSent, Metric::E2eFromRelease]
        .iter()
        .find_map(|metric| turn.metrics.get(metric).copied())
}

fn sum_of_phases(turn: &Turn, total: Metric) -> f64 {
    total.phases().iter().filter_map(|phase| turn.metrics.get(phase)).sum()
}

/// The stand-ins' delays are floors, to which the frameworks add their own time.
#[track_caller]
fn assert_planted(name: &str, turn: &Turn, metric: Metric, planted: f64) {
    let ms = turn.metrics[&metric];
    assert!((planted - 15.0..planted + 150.0).contains(&ms), "{name}: {metric:?} is {ms}");
}

#[test]
fn each_exchange_is_one_voice_turn_with_the_frameworks_own_figure() {
    for name in all() {
        for capture in [Capture::named(name), Capture::named(name).without_the_observer()] {
            let turns = capture.turns();
            let exchanges = capture.spans.iter().filter(|span| span.stage == Stage::Exchange);
            assert_eq!(turns.len(), exchanges.count(), "{name}");

            let sent =
                |detail: &TurnDetail| detail.turn.metrics.get(&Metric::E2eFirstAudioSent).copied();
            let waits: Vec<f64> = turns.iter().filter_map(sent).collect();
            let figures = capture.truth["figures_ms"].as_array().unwrap();
            assert_eq!(waits.len(), figures.len(), "{name}");
            for (ours, own) in waits.iter().zip(figures) {
                assert!((ours - own.as_f64().unwrap()).abs() < 0.01, "{name}: {ours} and {own}");
            }
            assert_eq!(wait(&turns[0].turn), None, "{name}: nobody waits for a greeting");

            let sessions: BTreeSet<_> =
                turns.iter().map(|detail| &detail.turn.dimensions[&Dimension::Session]).collect();
            assert_eq!(sessions.len(), 1, "{name}");
            for TurnDetail { turn, dropped, .. } in &turns {
                assert_eq!(dropped, &[], "{name}");
                assert_eq!(turn.dimensions[&Dimension::Kind], "voice");
                assert!(name.starts_with(&turn.dimensions[&Dimension::Framework]));
                let total = sum_of_phases(turn, Metric::E2eFirstAudioSent);
                assert!((total - wait(turn).unwrap_or(0.0)).abs() < 0.01, "{name}");
            }
        }
    }
}

#[test]
fn the_wait_is_the_callers_silence_but_for_where_a_detector_hears_speech_end() {
    for name in CASCADES.into_iter().chain(REALTIME) {
        for (step, silence, turn) in Capture::named(name).steps() {
            let short_by = silence - turn.metrics[&Metric::E2eFirstAudioSent];
            assert!((-100.0..200.0).contains(&short_by), "{name}, {step}: {short_by}");
        }
    }
}

#[test]
fn each_stage_shows_the_delay_that_was_planted_in_it() {
    for name in CASCADES {
        let capture = Capture::named(name);
        for (_, _, turn) in capture.steps() {
            assert_planted(name, &turn, Metric::LlmFirstToken, 400.0);
            assert_planted(name, &turn, Metric::TtsFirstAudio, 200.0);
            assert_planted(name, &turn, Metric::VoiceTts, 200.0);
            let (endpointing, asr) =
                if name == "pipecat" { (600.0, 350.0) } else { (700.0, 400.0) };
            assert_planted(name, &turn, Metric::VadUtteranceEnd, endpointing);
            assert_planted(name, &turn, Metric::AsrFinal, asr);
            for metric in [Metric::AsrPartialFirst, Metric::AsrPartials, Metric::LlmLastToken] {
                assert!(turn.metrics.contains_key(&metric), "{name}: no {metric:?}");
            }
            assert_eq!(turn.dimensions[&Dimension::Model], "simulated-chat");
            assert_eq!(turn.dimensions[&Dimension::TtsModel], "simulated-tts");
            assert!(turn.dimensions[&Dimension::AsrModel].contains("simulated"));
        }
        assert_eq!(capture.step("question").metrics[&Metric::TokensInput], 120.0);
    }
}

#[test]
fn a_speech_to_speech_model_is_timed_from_its_turn_and_not_through_its_playback() {
    for name in REALTIME {
        let turn = Capture::named(name).step("question");
        assert_planted(name, &turn, Metric::VoiceLlm, 400.0);
        assert_planted(name, &turn, Metric::LlmLastToken, 400.0);
        assert_eq!(turn.dimensions[&Dimension::Model], "simulated-realtime");
        assert_eq!(turn.metrics[&Metric::TokensInput], 120.0);
        assert!(!turn.metrics.contains_key(&Metric::AsrFinal), "{name}");
    }
}

#[test]
fn without_a_local_detector_the_wait_counts_from_release_and_says_so() {
    for name in WITHOUT_VAD {
        let turn = Capture::named(name).step("question");
        assert_planted(name, &turn, Metric::E2eFromRelease, 400.0);
        assert!(!turn.metrics.contains_key(&Metric::E2eFirstAudioSent), "{name}");
    }
}

#[test]
fn a_tool_turn_holds_both_model_calls_the_tool_and_its_pause() {
    for name in CASCADES.into_iter().chain(REALTIME).chain(WITHOUT_VAD) {
        let turn = Capture::named(name).step("tool");
        assert_planted(name, &turn, Metric::VoiceTools, 500.0);
        assert!(turn.metrics[&Metric::VoiceLlm] > 780.0, "{name}");
        assert!(turn.metrics[&Metric::GcPause] > 1.0, "{name}");
        assert_eq!(turn.metrics[&Metric::TokensInput], 240.0, "{name}");
    }
}

#[test]
fn a_reply_that_is_cut_in_on_keeps_its_wait_and_the_next_turn_starts_clean() {
    for name in CASCADES.into_iter().chain(REALTIME) {
        for (step, _, turn) in Capture::named(name).steps() {
            let outcome = if step == "interrupted" { Outcome::Interrupted } else { Outcome::Ok };
            assert_eq!(turn.outcome, outcome, "{name}, {step}");
        }
    }
}

#[test]
fn a_split_utterance_is_marked_once() {
    for name in CASCADES.into_iter().chain(REALTIME) {
        let turns = Capture::named(name).turns();
        let rate = |detail: &TurnDetail| detail.turn.metrics.get(&Metric::VadSplitRate).copied();
        let splits: Vec<_> = turns.iter().filter(|detail| rate(detail) == Some(1.0)).collect();
        // Pipecat keeps both halves in one turn, and LiveKit makes a turn of each.
        let from_the_end = if name.starts_with("pipecat") { 1 } else { 2 };
        assert_eq!(splits, [&turns[turns.len() - from_the_end]], "{name}");
        assert!(turns[1..].iter().all(|detail| rate(detail).is_some()), "{name}");
    }
}

#[test]
fn the_time_until_pipecats_call_was_cut_off_is_no_first_token() {
    let capture = Capture::named("pipecat").without_the_observer();
    let is_cut = |span: &&Span| span.stage == Stage::Llm && span.outcome == Outcome::Interrupted;
    let cut: Vec<_> = capture.spans.iter().filter(is_cut).map(|span| span.first_output).collect();
    assert_eq!(cut, [None]);
    assert_planted("pipecat", &capture.step("split"), Metric::LlmFirstToken, 400.0);
}

#[test]
fn a_turn_shows_once_its_span_arrives_and_nothing_else_shows_meanwhile() {
    for name in all() {
        let capture = Capture::named(name);
        for arrived in (0..capture.spans.len()).map(|last| &capture.spans[..=last]) {
            let turns = turns_of(arrived.iter().cloned().map(Evidence::Span).collect());
            let exchanges = arrived.iter().filter(|span| span.stage == Stage::Exchange);
            assert_eq!(turns.len(), exchanges.count(), "{name} after {} spans", arrived.len());
        }
    }
}

#[test]
fn the_page_is_told_each_answered_exchanges_span() {
    for name in CASCADES.into_iter().chain(REALTIME).chain(WITHOUT_VAD) {
        let Capture { spans, truth } = Capture::named(name);
        let exchanges = spans.iter().filter(|span| span.stage == Stage::Exchange);
        let mut ids = exchanges.map(|span| json!(span.id));
        for step in truth["caller"].as_array().unwrap() {
            assert!(ids.any(|id| id == step["span_id"]), "{name}: {step}");
        }
    }
}

#[test]
fn chromiums_turns_join_pipecats() {
    let Capture { spans, truth } = Capture::named("pipecat-browser");
    let mut evidence: Vec<_> = spans.into_iter().map(Evidence::Span).collect();
    for beacon in truth["beacons"].as_array().unwrap() {
        let received_at = Timestamp(beacon["sent_at"].as_i64().unwrap());
        let read =
            tokenglass_model::beacon::parse(beacon.to_string().as_bytes(), received_at).unwrap();
        assert_eq!(read.rejected, []);
        evidence.extend(read.reports.into_iter().map(Evidence::Client));
    }
    let turns = turns_of(evidence);
    let witnesses: Vec<_> =
        turns.iter().map(|detail| &detail.turn.dimensions[&Dimension::Witness]).collect();
    assert_eq!(witnesses, ["server", "both", "both", "both"]);

    for (detail, figure) in turns[1..].iter().zip(truth["figures_ms"].as_array().unwrap()) {
        let TurnDetail { turn, dropped, .. } = detail;
        assert_eq!(dropped, &[]);
        let [heard, sent] =
            [Metric::E2eFirstAudio, Metric::E2eFirstAudioSent].map(|metric| turn.metrics[&metric]);
        assert!((sent - figure.as_f64().unwrap()).abs() < 0.01);
        assert!((sent..sent + 500.0).contains(&heard), "heard {heard}, sent {sent}");
        assert!((sum_of_phases(turn, Metric::E2eFirstAudio) - heard).abs() < 0.01);
        for phase in
            [Metric::VoiceEndpoint, Metric::VoiceLlm, Metric::VoiceTts, Metric::VoicePlayout]
        {
            assert!(turn.metrics[&phase] > 0.0, "{phase:?}");
        }
    }
}

#[test]
fn no_transcript_or_reply_gets_into_evidence() {
    for name in all() {
        let mut sent = Vec::new();
        let body = fixture(&format!("voice/{name}.pb.gz"));
        std::io::copy(&mut flate2::read::GzDecoder::new(&*body), &mut sent).unwrap();
        assert!(String::from_utf8_lossy(&sent).contains("MARKED"), "{name} has none to leak");

        let evidence = serde_json::to_string(&Capture::named(name).spans).unwrap();
        for content in ["MARKED", "parcel", "on its way"] {
            assert!(!evidence.contains(content), "{name} keeps {content}");
        }
    }
}

#[test]
fn livekits_zero_is_unknown_and_waiting_for_a_transcript_is_not_endpointing() {
    let figures = |end_of_turn: f64, transcription: f64| {
        let delays = json!({
            "lk.end_of_turn_delay": end_of_turn,
            "lk.transcription_delay": transcription,
        });
        let turn = span(json!({"name": "agent_turn", "attributes": attributes(delays)}));
        let scope = json!({"scope": {"name": "livekit-agents"}, "spans": [turn]});
        let export = read_json(json!({"resourceSpans": [{"scopeSpans": [scope]}]})).unwrap();
        let measures = &export.spans[0].measures;
        [Metric::VadUtteranceEnd, Metric::AsrFinal].map(|metric| measures.get(&metric).copied())
    };
    assert_eq!(figures(0.0, 0.0), [None, None]);
    assert_eq!(figures(0.5, 0.0), [Some(500.0), None]);
    assert_eq!(figures(0.901, 0.9), [None, Some(900.0)]);
    assert_eq!(figures(0.5, -0.2), [Some(500.0), None]);
}

#[test]
fn a_negative_transcription_time_is_dropped_with_a_reason() {
    let stt = named("stt", json!({"vad_enabled": true, "metrics.ttfb": -0.2}));
    assert_eq!((stt.moments.speech_end, drops(&stt)), (None, vec![("metrics.ttfb", "impossible")]));
}

#[test]
fn pipecats_anthropic_input_counts_the_cache_too() {
    let input = |provider: &str| {
        let call = json!({
            "stream": true,
            "gen_ai.output.type": "text",
            "gen_ai.provider.name": provider,
            "gen_ai.usage.input_tokens": 100,
            "gen_ai.usage.cache_read.input_tokens": 80,
            "gen_ai.usage.cache_creation.input_tokens": 5,
        });
        named("llm", call).measures[&Metric::TokensInput]
    };
    assert_eq!([input("anthropic"), input("openai")], [185.0, 100.0]);
}

#[test]
fn other_software_with_the_same_span_names_is_left_alone() {
    for name in ["turn", "conversation", "stt", "agent_turn", "llm_node", "llm_response"] {
        let span = named(name, json!({}));
        assert_eq!((span.stage, span.dimensions.len()), (Stage::Other, 0), "{name}");
    }
}
