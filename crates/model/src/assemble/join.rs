//! Adds the server's share to what a client reported. The client's word stands where both speak.

use super::share::{Figures, RHYTHM, Share, Split, TOKENS};
use super::{TRIMMABLE_MS, to_microsecond};
use crate::{Dimension, Dimensions, DropReason, Dropped, Metric, Metrics, Placed, TurnSpan};

/// Returns the server's time to the first output, where it is known and fits in `room`.
pub(super) fn join(
    share: &Share,
    room: Option<f64>,
    metrics: &mut Metrics,
    dimensions: &mut Dimensions,
    dropped: &mut Vec<Dropped>,
) -> Option<f64> {
    let Figures { split, metrics: mut added, dimensions: labels, dropped: left_out } =
        share.figures(room, metrics);
    dropped.extend(left_out);
    for (dimension, label) in labels {
        dimensions.entry(dimension).or_insert(label);
    }

    // Figures that belong together come from one witness, or they could contradict each other.
    for family in [&TOKENS[..], &RHYTHM[..]] {
        let differs =
            |metric| metrics.get(metric).is_some_and(|own| added.get(metric) != Some(own));
        if family.iter().any(differs) {
            added.retain(|metric, _| !family.contains(metric));
        }
    }
    for (metric, value) in added {
        metrics.entry(metric).or_insert(value);
    }

    let split = fit(split, room.unwrap_or(f64::MAX), metrics, dropped);
    if split.ttft.or(split.prefill).is_some() {
        for (metric, ms) in
            [(Metric::PhaseQueue, split.queue), (Metric::PhasePrefill, split.prefill)]
        {
            match ms {
                Some(ms) => metrics.insert(metric, ms),
                None => metrics.remove(&metric),
            };
        }
        dimensions.extend(split.basis.map(|basis| (Dimension::ServerBasis, basis.name().into())));
    }
    split.ttft.map(|ms| ms.min(room.unwrap_or(ms)))
}

fn fit(split: Split, room: f64, stated: &Metrics, dropped: &mut Vec<Dropped>) -> Split {
    let fits = |ms: &f64| *ms <= room + TRIMMABLE_MS;
    let Some(length) = split.ttft.or(split.prefill).filter(|ms| !fits(ms)) else {
        return split;
    };
    // A span that was put in the wrong place still knows how long the model took.
    let stands_alone = split.is_estimated && !stated.contains_key(&Metric::PhaseQueue);
    let prefill = split.prefill.filter(|ms| stands_alone && fits(ms));
    let lost = [
        (Metric::TtftServer, split.ttft),
        (Metric::PhaseQueue, split.queue),
        (Metric::PhasePrefill, split.prefill.filter(|_| prefill.is_none())),
    ];
    // The page's own figures stay, and are checked with its other parts.
    let is_of_spans =
        |(metric, ms): &(Metric, Option<f64>)| ms.is_some() && ms.as_ref() != stated.get(metric);
    dropped.extend(lost.into_iter().filter(is_of_spans).map(|(metric, _)| {
        let message = format!("the spans' {length} ms do not fit in the page's {room} ms");
        Dropped::new(metric.name(), DropReason::ExceedsStretch, message)
    }));
    Split { prefill, basis: split.basis, ..Split::default() }
}

/// Nobody knows how transit divides between the two ways, so the spans begin where queue is drawn.
pub(super) fn spans_from(share: &Share, sent_at: f64) -> Vec<TurnSpan> {
    let shifted = |span: &TurnSpan| TurnSpan {
        start: to_microsecond(span.start + sent_at),
        placed: if span.depth == 0 { Placed::Estimated } else { span.placed },
        ..span.clone()
    };
    share.listed.iter().map(shifted).collect()
}
