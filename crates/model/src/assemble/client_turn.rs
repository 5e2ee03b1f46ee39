//! Makes the turn that one client's report describes, with the spans that it joined.

use super::share::Share;
use super::{join, marks, phases, to_microsecond};
use crate::{
    Basis, ClientReport, Dimension, Dimensions, DropReason, Dropped, Marks, Metric, MetricGroup,
    Metrics, Outcome, TraceId, Turn, TurnDetail, Unit,
};

pub(super) fn client_turn(report: &ClientReport, share: Option<&Share>) -> TurnDetail {
    let mut dropped = report.dropped.clone();
    let mut dimensions = report.dimensions.clone();
    let mut metrics = report.measures.clone();
    let mut timeline = report.timeline.clone();
    let mut marks = marks::consistent(report.marks, &mut dropped);

    dimensions.insert(Dimension::Kind, "chat".into());
    metrics.retain(|metric, _| !metric.is_of_voice());

    let has_clock_jump = report.has_clock_jump();
    let room = phases::room_for_server(&marks, &metrics).filter(|_| !has_clock_jump);
    let seen_by_spans = share
        .and_then(|share| join::join(share, room, &mut metrics, &mut dimensions, &mut dropped))
        .filter(|_| !has_clock_jump);
    let witness = if share.is_some() { "both" } else { "client" };
    complete_dimensions(&mut dimensions, report.outcome, witness, report.trace_id);

    if has_clock_jump {
        forget_timings(&mut marks, &mut metrics, &mut dropped);
        timeline = None;
    }

    for (_, ms) in metrics.iter_mut().filter(|(metric, _)| metric.unit() == Unit::Ms) {
        *ms = to_microsecond(*ms);
    }
    let stated_server_wait = server_wait(&metrics);
    phases::cut(&marks, &mut metrics, &mut dropped);
    // After a first chunk, the remainder may still hold the model's time to real content.
    if dimensions.get(&Dimension::ServerBasis).is_some_and(|own| own == Basis::FirstChunk.name())
        && let Some(remainder) = metrics.remove(&Metric::PhaseTransit)
    {
        metrics.insert(Metric::PhaseWait, remainder);
    }
    // Without a first output there is nothing to check the server's figures against.
    let server = if marks.request.and(marks.first_output).is_some() {
        server_wait(&metrics)
    } else {
        stated_server_wait
    };
    metrics.extend(server.or(seen_by_spans).map(|ms| (Metric::TtftServer, ms)));
    // Server-Timing counts up to real content, unless the beacon or the spans said otherwise.
    if phases::SERVER_PARTS.iter().chain([&Metric::TtftServer]).any(|it| metrics.contains_key(it)) {
        dimensions.entry(Dimension::ServerBasis).or_insert_with(|| Basis::FirstToken.name().into());
    }
    add_waits(&marks, report.outcome, &mut metrics);
    add_cache_hit_ratio(&mut metrics, &mut dropped);
    let sent_at = marks.request.unwrap_or(0.0) + metrics.get(&Metric::PhaseConnect).unwrap_or(&0.0);

    TurnDetail {
        turn: Turn {
            id: report.id,
            started_at: report.started_at,
            outcome: report.outcome,
            dimensions,
            metrics,
        },
        marks,
        timeline,
        slow_script: report.slow_script.clone(),
        dropped,
        spans: share.map(|share| join::spans_from(share, sent_at)).unwrap_or_default(),
        spans_total: share.map_or(0, Share::span_count),
    }
}

pub(super) fn forget_timings(marks: &mut Marks, metrics: &mut Metrics, dropped: &mut Vec<Dropped>) {
    let message = "the device slept or its clock moved, so no timing can be trusted";
    dropped.push(Dropped::new("marks", DropReason::ClockJump, message));
    metrics.retain(|metric, _| metric.group() == MetricGroup::Context);
    *marks = Marks::default();
}

/// Adds the dimensions that every turn has.
pub(super) fn complete_dimensions(
    dimensions: &mut Dimensions,
    outcome: Outcome,
    witness: &str,
    trace_id: Option<TraceId>,
) {
    for (dimension, default) in
        [(Dimension::Kind, "chat"), (Dimension::Source, "user"), (Dimension::FeltSlow, "false")]
    {
        dimensions.entry(dimension).or_insert_with(|| default.into());
    }
    dimensions.insert(Dimension::Outcome, outcome.name().into());
    dimensions.insert(Dimension::Witness, witness.into());
    dimensions.extend(trace_id.map(|id| (Dimension::TraceId, id.to_string())));
}

fn server_wait(metrics: &Metrics) -> Option<f64> {
    let sum = metrics.get(&Metric::PhaseQueue)? + metrics.get(&Metric::PhasePrefill)?;
    Unit::Ms.admits(sum).then(|| to_microsecond(sum))
}

fn add_waits(marks: &Marks, outcome: Outcome, metrics: &mut Metrics) {
    // A turn that broke off early must not make whole replies look quick.
    let until_end = if outcome == Outcome::Ok { Metric::Total } else { Metric::Waited };
    let since_request = marks.first_output.zip(marks.request).map(|(to, from)| to - from);
    let waits = [
        (Metric::TtftVisible, marks.visible),
        (Metric::TtftCallback, marks.first_output),
        (Metric::TtftRequest, since_request.map(to_microsecond)),
        (Metric::FirstFeedback, marks.feedback),
        (until_end, marks.end),
    ];
    metrics.extend(waits.into_iter().filter_map(|(metric, ms)| Some((metric, ms?))));
}

pub(super) fn add_cache_hit_ratio(metrics: &mut Metrics, dropped: &mut Vec<Dropped>) {
    let (Some(&cached), Some(&input)) =
        (metrics.get(&Metric::TokensCached), metrics.get(&Metric::TokensInput))
    else {
        return;
    };
    if cached > input {
        metrics.remove(&Metric::TokensCached);
        let message = format!("{cached} cached tokens in a prompt of {input}");
        dropped.push(Dropped::new(Metric::TokensCached.name(), DropReason::Impossible, message));
    } else if input > 0.0 {
        metrics.insert(Metric::CacheHitRatio, cached / input);
    }
}
