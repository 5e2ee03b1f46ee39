//! Cuts the wait into phases that add up to it.

use super::{TRIMMABLE_MS, to_microsecond};
use crate::{DropReason, Dropped, Marks, Metric, MetricGroup, Metrics};

pub(super) const SERVER_PARTS: [Metric; 2] = [Metric::PhaseQueue, Metric::PhasePrefill];

/// Adds the phases up to the last mark. On entry, `metrics` holds the parts that witnesses stated.
pub(super) fn cut(marks: &Marks, metrics: &mut Metrics, dropped: &mut Vec<Dropped>) {
    let cuts = [
        (Metric::PhaseInput, marks.request),
        (Metric::PhaseWait, marks.first_output),
        (Metric::PhaseThink, marks.first_answer),
        (Metric::PhaseParse, marks.dom),
        (Metric::PhasePaint, marks.visible),
    ];
    let mut previous = 0.0;
    let mut follows_missing_mark = false;
    for (phase, mark) in cuts {
        if let Some(at) = mark {
            let phase = if follows_missing_mark { Metric::PhaseOther } else { phase };
            let length = metrics.entry(phase).or_insert(0.0);
            *length = to_microsecond(*length + at - previous);
            previous = at;
        }
        follows_missing_mark = mark.is_none();
    }

    match metrics.remove(&Metric::PhaseWait) {
        Some(stretch) => subdivide(stretch, metrics, dropped),
        // Parts of a stretch that was not marked cannot be placed, and would spoil the sum.
        None => metrics.retain(|metric, _| !SERVER_PARTS.contains(metric)),
    }
}

/// What connecting leaves of the stretch from request to first output.
pub(super) fn room_for_server(marks: &Marks, metrics: &Metrics) -> Option<f64> {
    let stretch = to_microsecond(marks.first_output? - marks.request?);
    let connect_parts: Vec<Metric> = Metric::of_group(MetricGroup::Connect).collect();
    let connect = fit(&connect_parts, stretch, &mut metrics.clone(), &mut Vec::new());
    Some(to_microsecond(stretch - connect.unwrap_or(0.0)))
}

/// Divides the stretch from request to first output.
fn subdivide(stretch: f64, metrics: &mut Metrics, dropped: &mut Vec<Dropped>) {
    let connect_parts: Vec<Metric> = Metric::of_group(MetricGroup::Connect).collect();
    let connect = fit(&connect_parts, stretch, metrics, dropped);
    if let Some(connect) = connect {
        metrics.insert(Metric::PhaseConnect, connect);
    }
    let room = to_microsecond(stretch - connect.unwrap_or(0.0));
    let server = fit(&SERVER_PARTS, room, metrics, dropped);

    let is_explained = SERVER_PARTS.iter().all(|part| metrics.contains_key(part));
    let remainder = if is_explained { Metric::PhaseTransit } else { Metric::PhaseWait };
    metrics.insert(remainder, to_microsecond(room - server.unwrap_or(0.0)));
}

/// Makes `parts` fit into `room`, by trimming or dropping them, and returns their sum.
fn fit(
    parts: &[Metric],
    room: f64,
    metrics: &mut Metrics,
    dropped: &mut Vec<Dropped>,
) -> Option<f64> {
    let known: Vec<(Metric, f64)> =
        parts.iter().filter_map(|part| metrics.remove_entry(part)).collect();
    let sum = to_microsecond(known.iter().map(|(_, length)| *length).reduce(|a, b| a + b)?);

    if sum > room + TRIMMABLE_MS {
        dropped.extend(known.into_iter().map(|(part, length)| {
            let message =
                format!("{length} ms, among parts of {sum} ms, does not fit in {room} ms");
            Dropped::new(part.name(), DropReason::ExceedsStretch, message)
        }));
        return None;
    }

    metrics.extend(trim(known, sum - room));
    Some(sum.min(room))
}

/// Takes any `excess` off the longest parts, which distorts least.
pub(super) fn trim(mut parts: Vec<(Metric, f64)>, excess: f64) -> Metrics {
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut excess = excess.max(0.0);
    let shortened = parts.into_iter().map(|(part, length)| {
        let trimmed = excess.min(length);
        excess -= trimmed;
        (part, to_microsecond(length - trimmed))
    });
    shortened.collect()
}
