//! Arbitrary evidence, from so few ids that cycles, orphans, conflicts and joins are all common.

use proptest::collection::{btree_map, vec};
use proptest::option::{of, weighted};
use proptest::prelude::*;
use proptest::sample::select;
use tokenglass_model::Metric::{PhasePrefill, PhaseQueue, Retries, TokensCached, TokensInput};
use tokenglass_model::Stage::{Agent, Backend, Gc, Http, Llm, Other, Request, Tool};
use tokenglass_model::{
    Basis, ClientReport, Clock, Evidence, FirstOutput, Marks, Metrics, Outcome, Span, SpanId,
    Timestamp, TraceId, TurnId,
};

const EPOCH_MS: u64 = 1_798_190_000_000;

fn trace_id() -> impl Strategy<Value = TraceId> {
    select(&[1, 1, 1, 2][..]).prop_map(|id| TraceId::new(id).unwrap())
}

fn span_id() -> impl Strategy<Value = SpanId> {
    (1..9u64).prop_map(|id| SpanId::new(id).unwrap())
}

fn measures() -> impl Strategy<Value = Metrics> {
    let metrics = select(&[PhaseQueue, PhasePrefill, TokensInput, TokensCached, Retries][..]);
    btree_map(metrics, 0.0..300.0, 0..3)
}

fn span() -> impl Strategy<Value = Evidence> {
    let ids = (trace_id(), span_id(), weighted(0.85, span_id()));
    let times = (0..2u64, 0..300_000_000u64, 0.0..900.0);
    let stage = select(&[Request, Backend, Agent, Llm, Llm, Llm, Llm, Tool, Http, Gc, Other][..]);
    let outcome = select(&[Outcome::Ok, Outcome::Ok, Outcome::Error, Outcome::Truncated][..]);
    let output = weighted(0.7, (0.0..1.0, select(&[Basis::FirstToken, Basis::FirstChunk][..])));
    (ids, times, stage, prop::bool::weighted(0.3), outcome, output, measures()).prop_map(
        |(
            (trace, id, parent_id),
            (clock, ns, duration),
            stage,
            serves,
            outcome,
            output,
            measures,
        )| {
            Evidence::Span(Span {
                parent_id,
                stage,
                is_server: serves || stage == Request,
                outcome,
                first_output: output
                    .map(|(part, basis)| FirstOutput { ms: part * duration, basis }),
                measures,
                ..Span::new(trace, id, Clock(clock), EPOCH_MS * 1_000_000 + ns, duration)
            })
        },
    )
}

fn report() -> impl Strategy<Value = Evidence> {
    (1..4u128, 0..3u32, weighted(0.9, trace_id()), of(span_id()), 10.0..1200.0, measures())
        .prop_map(|(id, seq, trace_id, span_id, at, measures)| {
            let (request, at) = (Some(10.0), Some(at));
            let marks = Marks { request, first_output: at, first_answer: at, ..Marks::default() };
            let started_at = Timestamp(EPOCH_MS as i64);
            let report = ClientReport::new(TurnId::new(id).unwrap(), started_at, Outcome::Ok);
            let marks = Marks { dom: at, visible: at, ..marks };
            Evidence::Client(ClientReport { seq, trace_id, span_id, marks, measures, ..report })
        })
}

pub fn evidence() -> impl Strategy<Value = Vec<Evidence>> {
    vec(prop_oneof![3 => span(), 1 => report()], 1..14)
}

/// Evidence, and the same again with repeats and in another order.
pub fn evidence_and_replay() -> impl Strategy<Value = (Vec<Evidence>, Vec<Evidence>)> {
    evidence().prop_flat_map(|evidence| {
        let repeated = [&evidence[..], &evidence[..evidence.len() / 2]].concat();
        (Just(evidence), Just(repeated).prop_shuffle())
    })
}
