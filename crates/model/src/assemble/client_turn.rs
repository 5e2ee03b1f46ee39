//! Makes the turn that one client's report describes.

use super::{marks, phases, to_microsecond};
use crate::{
    ClientReport, Dimension, Dimensions, DropReason, Dropped, Marks, Metric, MetricGroup, Metrics,
    Outcome, Turn, TurnDetail, Unit,
};

pub(super) fn client_turn(report: &ClientReport) -> TurnDetail {
    let mut dropped = report.dropped.clone();
    let dimensions = dimensions_of(report);
    let mut metrics = report.measures.clone();
    let mut timeline = report.timeline.clone();
    let mut marks = marks::consistent(report.marks, &mut dropped);

    if dimensions.get(&Dimension::ClockJump).is_some_and(|flag| flag == "true") {
        let message = "the device slept or its clock moved, so no timing can be trusted";
        dropped.push(Dropped::new("marks", DropReason::ClockJump, message));
        metrics.retain(|metric, _| metric.group() == MetricGroup::Context);
        marks = Marks::default();
        timeline = None;
    }

    for (_, ms) in metrics.iter_mut().filter(|(metric, _)| metric.unit() == Unit::Ms) {
        *ms = to_microsecond(*ms);
    }
    let stated_server_wait = server_wait(&metrics);
    phases::cut(&marks, &mut metrics, &mut dropped);
    // Without a first output there is nothing to check the server's figures against.
    let server = if marks.request.and(marks.first_output).is_some() {
        server_wait(&metrics)
    } else {
        stated_server_wait
    };
    metrics.extend(server.map(|ms| (Metric::TtftServer, ms)));
    add_waits(&marks, report.outcome, &mut metrics);
    add_cache_hit_ratio(&mut metrics, &mut dropped);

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
    }
}

fn dimensions_of(report: &ClientReport) -> Dimensions {
    let mut dimensions = report.dimensions.clone();
    for (dimension, default) in
        [(Dimension::Kind, "chat"), (Dimension::Source, "user"), (Dimension::FeltSlow, "false")]
    {
        dimensions.entry(dimension).or_insert_with(|| default.into());
    }
    dimensions.insert(Dimension::Outcome, report.outcome.name().into());
    dimensions.insert(Dimension::Witness, "client".into());
    dimensions.extend(report.trace_id.map(|id| (Dimension::TraceId, id.to_string())));
    dimensions
}

fn server_wait(metrics: &Metrics) -> Option<f64> {
    Some(to_microsecond(metrics.get(&Metric::PhaseQueue)? + metrics.get(&Metric::PhasePrefill)?))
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

fn add_cache_hit_ratio(metrics: &mut Metrics, dropped: &mut Vec<Dropped>) {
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
