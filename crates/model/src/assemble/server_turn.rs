//! Makes the turn of a request that no beacon joined.

use super::client_turn::{add_cache_hit_ratio, complete_dimensions};
use super::share::{Figures, Share};
use super::voice_turn::agent_turn;
use crate::{Dimension, Dimensions, Marks, Metric, Metrics, SpanId, Turn, TurnDetail, TurnId};

pub(super) fn server_turn(anchor: SpanId, share: Share) -> Option<TurnDetail> {
    let opening = share.opening().filter(|_| !share.awaits_its_exchange())?;
    if share.is_voice() {
        return Some(agent_turn(opening.trace_id, anchor, share.agent_view(&Dimensions::new())?));
    }
    let outcome = share.outcome();
    let Figures { split, mut metrics, mut dimensions, mut dropped } =
        share.figures(None, &Metrics::new());

    let waits = [
        (Metric::TtftServer, split.ttft),
        (Metric::PhaseQueue, split.queue),
        (Metric::PhasePrefill, split.prefill),
    ];
    metrics.extend(waits.into_iter().filter_map(|(metric, ms)| Some((metric, ms?))));
    add_cache_hit_ratio(&mut metrics, &mut dropped);
    dimensions.extend(split.basis.map(|basis| (Dimension::ServerBasis, basis.name().into())));
    complete_dimensions(&mut dimensions, outcome, "server", Some(opening.trace_id));

    let id = TurnId::of_request(opening.trace_id, anchor);
    Some(TurnDetail {
        turn: Turn { id, started_at: opening.started_at(), outcome, dimensions, metrics },
        marks: Marks::default(),
        timeline: None,
        slow_script: None,
        dropped,
        spans_total: share.span_count(),
        spans: share.listed,
    })
}
