//! Makes a voice turn from the client's view, the agent's, or both.

use super::client_turn::{add_cache_hit_ratio, complete_dimensions, forget_timings};
use super::share::AgentView;
use super::{to_microsecond, voice_phases};
use crate::{
    ClientReport, Dimension, DropReason, Dropped, Marks, Metric, Outcome, Placed, SpanId, TraceId,
    Turn, TurnDetail, TurnId, TurnSpan,
};

/// The turn of an exchange that no beacon joined.
pub(super) fn agent_turn(trace: TraceId, anchor: SpanId, agent: AgentView) -> TurnDetail {
    let AgentView { started_at, outcome, mut dimensions, mut metrics, mut dropped, .. } = agent;
    metrics.extend(agent.phases_to_audio);
    add_cache_hit_ratio(&mut metrics, &mut dropped);
    dimensions.insert(Dimension::Kind, "voice".into());
    complete_dimensions(&mut dimensions, outcome, "server", Some(trace));

    let id = TurnId::of_request(trace, anchor);
    TurnDetail {
        turn: Turn { id, started_at, outcome, dimensions, metrics },
        marks: Marks::default(),
        timeline: None,
        slow_script: None,
        dropped,
        spans: agent.spans,
        spans_total: agent.spans_total,
    }
}

/// The client's word stands where both speak.
pub(super) fn heard_turn(report: &ClientReport, agent: Option<&AgentView>) -> TurnDetail {
    let mut dropped = report.dropped.clone();
    let mut dimensions = agent.map(|agent| agent.dimensions.clone()).unwrap_or_default();
    dimensions.extend(report.dimensions.clone());
    dimensions.insert(Dimension::Kind, "voice".into());
    let witness = if agent.is_some() { "both" } else { "client" };
    complete_dimensions(&mut dimensions, report.outcome, witness, report.trace_id);

    let mut measures = report.measures.clone();
    measures.retain(|metric, _| metric.kind() != Some("chat"));
    let mut marks = consistent(report.marks, &mut dropped);
    if report.has_clock_jump() {
        forget_timings(&mut marks, &mut measures, &mut dropped);
    }
    let playout = measures.remove(&Metric::VoicePlayout);
    let mut metrics = agent.map(|agent| agent.metrics.clone()).unwrap_or_default();
    metrics.extend(measures);
    dropped.extend(agent.iter().flat_map(|agent| agent.dropped.clone()));

    let is_unanswered = report.outcome != Outcome::Ok && marks.audible.or(marks.visible).is_none();
    let waits = [
        (Metric::E2eFirstAudio, marks.audible),
        (Metric::E2eFirstText, marks.visible),
        (Metric::AudioLastFrameSent, marks.last_frame_sent),
        (Metric::Waited, marks.end.filter(|_| is_unanswered)),
    ];
    metrics.extend(waits.into_iter().filter_map(|(metric, ms)| Some((metric, ms?))));
    let phases = voice_phases::cut(&marks, playout, &metrics, agent, &mut dropped);
    metrics.extend(phases);
    add_cache_hit_ratio(&mut metrics, &mut dropped);

    // Nobody knows how the network divides between the two ways, so the spans begin with the turn.
    let placed = |span: &TurnSpan| TurnSpan {
        placed: if span.depth == 0 { Placed::Estimated } else { span.placed },
        ..span.clone()
    };
    let ClientReport { id, started_at, outcome, .. } = *report;
    TurnDetail {
        turn: Turn { id, started_at, outcome, dimensions, metrics },
        marks,
        timeline: report.timeline.clone().filter(|_| !report.has_clock_jump()),
        slow_script: report.slow_script.clone(),
        dropped,
        spans: agent.iter().flat_map(|agent| &agent.spans).map(placed).collect(),
        spans_total: agent.map_or(0, |agent| agent.spans_total),
    }
}

/// The audible mark comes from the audio clock, so the others give way to it.
fn consistent(marks: Marks, dropped: &mut Vec<Dropped>) -> Marks {
    let [last_frame_sent, mut audio_received, audible, visible, mut end] =
        [marks.last_frame_sent, marks.audio_received, marks.audible, marks.visible, marks.end]
            .map(|mark| mark.map(to_microsecond));
    let contradicting = [
        ("audio_received", audio_received.take_if(|at| audible.is_some_and(|heard| *at > heard))),
        ("end", end.take_if(|at| audible.is_some_and(|heard| *at < heard))),
    ];
    for (name, value) in contradicting {
        let Some(value) = value else { continue };
        let message = format!("{value} ms contradicts the order of the other marks");
        dropped.push(Dropped::new(format!("marks.{name}"), DropReason::OutOfOrder, message));
    }
    Marks { last_frame_sent, audio_received, audible, visible, end, ..Marks::default() }
}
