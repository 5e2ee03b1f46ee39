//! The agent's view of a voice turn: its wait, its critical path and its stages' figures.

use tokenglass_model::Stage::{Asr, Exchange, Llm, Other, Retrieval, Speech, Tool, Tts, Vad};
use tokenglass_model::{Metric, Outcome, Stage, Timestamp, TurnDetail};

use crate::spans::{Draft, label, only_turn, span, turns};
use crate::support::{NOW, drops, metric};

pub const SENT: &str = "e2e.first_audio_sent";

/// The stage `id` of exchange 1.
fn stage(stage: Stage, id: u64, start: u64, end: u64) -> Draft {
    span(stage, id, 1, start, end)
}

/// Exchange `id` of conversation 900, whose first audio is sent 1,000 ms after `at`.
pub fn exchange(id: u64, at: u64) -> Vec<Draft> {
    vec![
        span(Exchange, id, 900, at, at + 3000).speech_end(0.0),
        span(Vad, id + 1, id, at, at + 300),
        span(Asr, id + 2, id, at + 300, at + 400),
        span(Llm, id + 3, id, at + 410, at + 2000).token(340.0),
        span(Tts, id + 4, id, at + 800, at + 3000).token(200.0),
    ]
}

impl Draft {
    fn speech_end(mut self, ms: f64) -> Self {
        self.0.moments.speech_end = Some(ms);
        self
    }

    fn release(mut self, ms: f64) -> Self {
        self.0.moments.release = Some(ms);
        self
    }

    fn audio_sent(mut self, ms: f64) -> Self {
        self.0.moments.audio_sent = Some(ms);
        self
    }

    fn outcome(mut self, outcome: Outcome) -> Self {
        self.0.outcome = outcome;
        self
    }
}

/// As in "endpoint 300, asr 100", without those that took no time.
pub fn path(detail: &TurnDetail) -> String {
    let phases = Metric::E2eFirstAudio.phases().into_iter().filter_map(|phase| {
        let ms = detail.turn.metrics.get(&phase).filter(|ms| **ms > 0.0)?;
        Some(format!("{} {ms}", phase.name().trim_start_matches("voice.")))
    });
    phases.collect::<Vec<_>>().join(", ")
}

fn from_speech_end(stages: impl IntoIterator<Item = Draft>) -> TurnDetail {
    let root = span(Exchange, 1, 0, 0, 6000).speech_end(0.0);
    only_turn(&Vec::from_iter([root].into_iter().chain(stages)), &[])
}

#[test]
fn an_exchange_is_a_voice_turn_with_each_stages_figures() {
    let turn = only_turn(&exchange(1, 0), &[]);
    assert_eq!(path(&turn), "endpoint 300, asr 100, llm 340, chunking 50, tts 200, other 10");
    let names = [
        SENT,
        "vad.utterance_end",
        "asr.final",
        "llm.first_token",
        "llm.last_token",
        "tts.first_audio",
    ];
    assert_eq!(
        names.map(|name| metric(&turn, name)),
        [1000.0, 300.0, 100.0, 340.0, 1590.0, 200.0].map(Some)
    );
    assert_eq!([label(&turn, "kind"), label(&turn, "witness")], [Some("voice"), Some("server")]);
    assert_eq!([metric(&turn, "ttft.server"), metric(&turn, "voice.tools")], [None, None]);
}

#[test]
fn a_conversation_has_a_turn_for_each_exchange_and_none_for_what_lies_between() {
    let between = [
        span(Other, 900, 0, 0, 60_000).label("user", "ada"),
        span(Speech, 901, 900, 5000, 9000),
        span(Exchange, 902, 900, 9000, 9100),
        span(Llm, 903, 777, 9000, 9500).token(100.0),
    ];
    let found = turns(&[exchange(1, 0), exchange(11, 10_000), between.into()].concat(), &[]);
    let starts: Vec<_> = found.iter().map(|detail| detail.turn.started_at).collect();
    assert_eq!(starts, [Timestamp(NOW), Timestamp(NOW + 10_000)]);
    for turn in &found {
        assert_eq!((metric(turn, SENT), label(turn, "user")), (Some(1000.0), Some("ada")));
        assert_eq!(label(turn, "session"), label(turn, "trace_id"));
    }
}

#[test]
fn stages_show_before_their_exchanges_span_under_the_id_that_they_keep() {
    let spans = exchange(1, 0);
    let early = only_turn(&spans[1..], &[]);
    assert_eq!((label(&early, "kind"), metric(&early, SENT)), (Some("voice"), None));
    assert_eq!(early.turn.id, only_turn(&spans, &[]).turn.id);
    assert_eq!(turns(&[spans[3].clone().label("framework", "pipecat")], &[]), []);
}

#[test]
fn overlapping_stages_count_once_and_work_beside_the_path_not_at_all() {
    let turn = from_speech_end([
        stage(Vad, 2, 0, 500),
        stage(Asr, 3, 0, 700),
        stage(Retrieval, 4, 200, 650),
        stage(Tool, 5, 700, 1050),
        stage(Llm, 6, 700, 3000).token(300.0),
        stage(Tts, 7, 1100, 2000).token(150.0),
        stage(Tts, 8, 1200, 3000).token(150.0),
    ]);
    assert_eq!(path(&turn), "endpoint 500, asr 200, llm 300, chunking 100, tts 150");
    assert_eq!(
        [metric(&turn, "voice.tools"), metric(&turn, "asr.final")],
        [Some(0.0), Some(700.0)]
    );
}

#[test]
fn a_model_that_starts_early_is_charged_only_where_the_reply_waited_for_it() {
    let with_token_at = |at: u64, spoken_at| {
        path(&from_speech_end([
            stage(Vad, 2, 0, 600),
            stage(Llm, 3, 50, 190).outcome(Outcome::Cancelled),
            stage(Llm, 4, 200, 3000).token((at - 200) as f64),
            stage(Tts, 5, spoken_at, 3000).token(100.0),
        ]))
    };
    assert_eq!(with_token_at(500, 600), "endpoint 600, tts 100");
    assert_eq!(with_token_at(900, 950), "endpoint 200, llm 700, chunking 50, tts 100");
}

#[test]
fn a_tool_turn_is_one_wait_with_both_model_calls() {
    let turn = from_speech_end([
        stage(Vad, 2, 0, 500),
        stage(Llm, 3, 500, 1200).token(400.0),
        stage(Tool, 4, 1200, 2400),
        stage(Llm, 5, 2400, 4000).token(300.0),
        stage(Tts, 6, 2900, 5000).token(200.0),
    ]);
    assert_eq!(metric(&turn, SENT), Some(3100.0));
    assert_eq!(path(&turn), "endpoint 500, tools 1200, llm 1000, chunking 200, tts 200");
    assert_eq!(metric(&turn, "llm.first_token"), Some(300.0));
    let listed: Vec<_> = turn.spans.iter().map(|span| span.stage).collect();
    assert_eq!(listed, [Exchange, Vad, Llm, Tool, Llm, Tts]);
}

#[test]
fn a_tool_counts_that_starts_before_its_call_ends_or_runs_inside_it() {
    let speech = stage(Tts, 6, 1500, 2000).token(100.0);
    let overlapping = [
        stage(Llm, 2, 0, 450),
        stage(Tool, 3, 400, 1200),
        stage(Llm, 4, 1200, 2000).token(300.0),
        speech.clone(),
    ];
    let inside = [stage(Llm, 2, 0, 2000).token(1500.0), span(Tool, 3, 2, 400, 1200), speech];
    assert_eq!(path(&from_speech_end(overlapping)), "tools 800, llm 700, tts 100");
    assert_eq!(path(&from_speech_end(inside)), "tools 800, llm 700, tts 100");
}

#[test]
fn an_interruption_before_any_output_leaves_no_reading_and_the_next_turn_is_clean() {
    let cut = [
        span(Exchange, 1, 900, 0, 100).speech_end(0.0).outcome(Outcome::Interrupted),
        stage(Llm, 2, 0, 100).chunk(100.0),
    ];
    let [cut, next] = turns(&[cut.into(), exchange(11, 2000)].concat(), &[]).try_into().unwrap();
    assert_eq!((cut.turn.outcome, cut.turn.metrics.len()), (Outcome::Interrupted, 0));
    assert_eq!(drops(&cut), [("llm.first_token", "ambiguous")]);
    assert_eq!((next.turn.outcome, metric(&next, SENT)), (Outcome::Ok, Some(1000.0)));
}

#[test]
fn synthesis_that_was_cut_short_sent_no_audio_and_cutting_in_later_keeps_the_wait() {
    let mut spans = exchange(1, 0);
    spans[0].0.outcome = Outcome::Interrupted;
    assert_eq!(metric(&only_turn(&spans, &[]), SENT), Some(1000.0));
    spans[4] = stage(Tts, 5, 800, 850).token(50.0).outcome(Outcome::Interrupted);
    let turn = only_turn(&spans, &[]);
    assert_eq!(
        [SENT, "tts.first_audio", "llm.first_token"].map(|name| metric(&turn, name)),
        [None, None, Some(340.0)]
    );
}

#[test]
fn a_transcript_from_before_the_end_of_speech_has_no_latency() {
    let root = span(Exchange, 1, 0, 0, 3000).speech_end(1000.0).audio_sent(1900.0);
    let turn = only_turn(&[root, stage(Asr, 2, 0, 800)], &[]);
    assert_eq!([metric(&turn, "asr.final"), metric(&turn, SENT)], [None, Some(900.0)]);
    assert_eq!(drops(&turn), [("asr.final", "impossible")]);
    assert_eq!(turn.turn.started_at, Timestamp(NOW + 1000));
}

#[test]
fn a_stale_end_of_speech_leaves_the_wait_unknown() {
    let reply = [
        stage(Llm, 2, 200_000, 203_000).token(1500.0),
        stage(Tts, 3, 201_800, 203_000).token(200.0),
    ];
    let stated = span(Exchange, 1, 0, 200_000, 203_000).measure(SENT, 197_000.0);
    let backdated = span(Exchange, 1, 0, 5000, 203_000).speech_end(0.0);
    for root in [stated.measure("vad.utterance_end", 195_000.0), backdated] {
        let turn = only_turn(&[&[root][..], &reply].concat(), &[]);
        assert_eq!([metric(&turn, SENT), metric(&turn, "vad.utterance_end")], [None, None]);
        assert_eq!((path(&turn), drops(&turn)), (String::new(), vec![(SENT, "impossible")]));
    }
}

#[test]
fn audio_before_the_end_of_speech_is_refused() {
    let turn =
        only_turn(&[span(Exchange, 1, 0, 0, 3000).speech_end(1000.0).audio_sent(900.0)], &[]);
    assert_eq!((metric(&turn, SENT), drops(&turn)), (None, vec![(SENT, "impossible")]));
}

#[test]
fn a_response_that_opens_during_the_speech_counts_from_its_end() {
    let root = span(Exchange, 1, 0, 0, 9000).speech_end(8000.0);
    let turn = only_turn(&[root, stage(Llm, 2, 200, 9000).token(8200.0).audio_sent(8200.0)], &[]);
    assert_eq!([metric(&turn, SENT), metric(&turn, "llm.first_token")], [Some(400.0); 2]);
    assert_eq!(path(&turn), "llm 400");
}

#[test]
fn a_frameworks_own_figures_place_the_end_of_speech_and_stand_in_for_spans() {
    let with_transcript_after = |ms| {
        let root = span(Exchange, 1, 0, 500, 4000).release(0.0).measure(SENT, 1200.0);
        only_turn(
            &[
                root.measure("vad.utterance_end", 500.0).measure("asr.final", ms),
                stage(Llm, 2, 500, 2000).token(400.0),
                stage(Tts, 3, 500, 3000).measure("tts.first_audio", 200.0),
                stage(Speech, 4, 1200, 4000).audio_sent(0.0),
            ],
            &[],
        )
    };
    let turn = with_transcript_after(300.0);
    assert_eq!(path(&turn), "endpoint 500, llm 400, chunking 100, tts 200");
    assert_eq!((turn.turn.started_at, metric(&turn, "asr.final")), (Timestamp(NOW), Some(300.0)));
    assert_eq!(
        path(&with_transcript_after(498.0)),
        "asr 498, llm 400, chunking 100, tts 200, other 2"
    );
}

#[test]
fn the_reply_answers_the_last_of_several_utterances() {
    let turn = only_turn(
        &[
            span(Exchange, 1, 0, 0, 9000).measure(SENT, 700.0),
            stage(Asr, 2, 0, 1200).speech_end(1000.0),
            stage(Llm, 3, 1200, 1500).chunk(300.0),
            stage(Asr, 4, 1500, 3200).speech_end(1500.0),
            stage(Llm, 5, 3200, 5000).chunk(250.0),
            stage(Tts, 6, 3500, 6000).token(200.0),
        ],
        &[],
    );
    assert_eq!(path(&turn), "asr 200, llm 250, chunking 50, tts 200");
}

#[test]
fn a_release_alone_gives_another_metric_and_a_greeting_none() {
    let mut spans = exchange(1, 0);
    spans[0].0.moments.speech_end = None;
    let greeting = only_turn(&spans, &[]);
    assert_eq!(
        (path(&greeting), metric(&greeting, "llm.first_token")),
        (String::new(), Some(340.0))
    );

    spans[0].0.moments.release = Some(400.0);
    let turn = only_turn(&spans, &[]);
    assert_eq!([metric(&turn, "e2e.from_release"), metric(&turn, SENT)], [Some(600.0), None]);
    assert_eq!(path(&turn), "llm 340, chunking 50, tts 200, other 10");
}

#[test]
fn a_split_utterance_is_marked_and_a_failed_stage_fails_the_turn() {
    let split = from_speech_end([stage(Vad, 2, 0, 300).measure("vad.split_rate", 1.0)]);
    assert_eq!((split.turn.outcome, label(&split, "split")), (Outcome::Interrupted, Some("true")));
    assert_eq!(metric(&split, "vad.split_rate"), Some(1.0));

    let failed = from_speech_end([
        stage(Llm, 2, 0, 500).token(300.0),
        stage(Tts, 3, 400, 900).outcome(Outcome::Error),
    ]);
    assert_eq!((failed.turn.outcome, metric(&failed, "vad.split_rate")), (Outcome::Error, None));
}

#[test]
fn synthesis_counts_from_the_first_request_to_the_audio_that_plays_first() {
    let before = || [stage(Vad, 2, 0, 700), stage(Llm, 3, 700, 2000).token(300.0)];
    let side_by_side =
        [stage(Tts, 4, 1100, 3000).token(900.0), stage(Tts, 5, 1200, 3000).token(200.0)];
    let retried =
        [stage(Tts, 4, 1100, 1800).outcome(Outcome::Error), stage(Tts, 5, 1800, 3000).token(200.0)];
    for synthesis in [side_by_side, retried] {
        let turn = from_speech_end(before().into_iter().chain(synthesis));
        assert_eq!(path(&turn), "endpoint 700, llm 300, chunking 100, tts 900");
    }
}

#[test]
fn a_model_without_a_first_token_is_charged_only_until_speech_was_asked_for() {
    let root = span(Exchange, 1, 0, 0, 6000).speech_end(0.0).audio_sent(1900.0);
    let spans = [root, stage(Vad, 2, 0, 700), stage(Llm, 3, 700, 2000), stage(Tts, 4, 1100, 3000)];
    assert_eq!(path(&only_turn(&spans, &[])), "endpoint 700, llm 400, other 800");
}
