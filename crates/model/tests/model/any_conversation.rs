//! Arbitrary conversations: exchanges whose stages overlap, repeat, nest or go missing.

use proptest::collection::{btree_map, vec};
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use tokenglass_model::Metric::{AsrFinal, E2eFirstAudioSent, TtsFirstAudio, VadUtteranceEnd};
use tokenglass_model::Stage::{Asr, Exchange, Gc, Llm, Other, Retrieval, Speech, Tool, Tts, Vad};
use tokenglass_model::{
    Basis, ClientReport, Clock, Dimension, Evidence, FirstOutput, Marks, Moments, Outcome, Span,
    SpanId, Timestamp, TraceId, TurnId,
};

const EPOCH_MS: u64 = 1_798_190_000_000;
/// Span 1 is the conversation, and up to this one they are mostly its exchanges.
const LAST_EXCHANGE: u64 = 5;
const LAST_SPAN: u64 = 40;

fn moments() -> impl Strategy<Value = Moments> {
    (weighted(0.3, -200.0..300.0), weighted(0.1, 0.0..300.0), weighted(0.1, 0.0..1500.0))
        .prop_map(|(speech_end, release, audio_sent)| Moments { speech_end, release, audio_sent })
}

fn span() -> impl Strategy<Value = Evidence> {
    let stages = select(&[Vad, Asr, Retrieval, Tool, Llm, Llm, Tts, Tts, Gc, Speech, Exchange][..]);
    let place = prop_oneof![
        1 => Just((1, 0, Other)),
        5 => (2..=LAST_EXCHANGE, Just(1), Just(Exchange)),
        12 => (LAST_EXCHANGE + 1..=LAST_SPAN, 1..=LAST_EXCHANGE, stages.clone()),
        2 => (1..=LAST_SPAN, 1..=LAST_SPAN, stages),
    ];
    let times = (weighted(0.1, Just(1)), 0..1_000_000_000u64, 0.0..900.0, weighted(0.8, 0.0..1.0));
    let outcome =
        select(&[Outcome::Ok, Outcome::Ok, Outcome::Ok, Outcome::Error, Outcome::Interrupted][..]);
    let figures = select(&[E2eFirstAudioSent, VadUtteranceEnd, AsrFinal, TtsFirstAudio][..]);
    let measures = weighted(0.2, btree_map(figures, 0.0..900.0, 1..3));
    (place, times, outcome, moments(), measures).prop_map(
        |((id, parent, stage), (clock, ns, duration, part), outcome, moments, measures)| {
            let (trace, span_id) = (TraceId::new(1).unwrap(), SpanId::new(id).unwrap());
            let clock = Clock(clock.unwrap_or(0));
            Evidence::Span(Span {
                parent_id: SpanId::new(parent),
                stage,
                outcome,
                first_output: part
                    .map(|part| FirstOutput { ms: part * duration, basis: Basis::FirstToken }),
                moments,
                measures: measures.unwrap_or_default(),
                dimensions: (id == 1)
                    .then(|| (Dimension::User, "ada".into()))
                    .into_iter()
                    .collect(),
                ..Span::new(trace, span_id, clock, EPOCH_MS * 1_000_000 + ns, duration)
            })
        },
    )
}

fn report() -> impl Strategy<Value = Evidence> {
    let named = prop_oneof![4 => 0..=LAST_EXCHANGE, 1 => 0..=LAST_SPAN];
    let times = (weighted(0.8, 0.0..2500.0), weighted(0.7, 0.0..1.1), weighted(0.2, 0.0..2500.0));
    (1..5u128, 0..3u32, named, times, prop::bool::weighted(0.95)).prop_map(
        |(id, seq, named, (audible, part, visible), is_voice)| {
            let started_at = Timestamp(EPOCH_MS as i64);
            let audio_received = audible.zip(part).map(|(audible, part)| audible * part);
            Evidence::Client(ClientReport {
                seq,
                trace_id: TraceId::new(1),
                span_id: SpanId::new(named),
                dimensions: [(Dimension::Kind, if is_voice { "voice" } else { "chat" }.into())]
                    .into(),
                marks: Marks { audible, audio_received, visible, ..Marks::default() },
                ..ClientReport::new(TurnId::new(id).unwrap(), started_at, Outcome::Ok)
            })
        },
    )
}

/// A conversation, and the same again with repeats and in another order.
pub fn conversation_and_replay() -> impl Strategy<Value = (Vec<Evidence>, Vec<Evidence>)> {
    vec(prop_oneof![5 => span(), 1 => report()], 1..28).prop_flat_map(|evidence| {
        let repeated = [&evidence[..], &evidence[..evidence.len() / 4]].concat();
        (Just(evidence), Just(repeated).prop_shuffle())
    })
}
