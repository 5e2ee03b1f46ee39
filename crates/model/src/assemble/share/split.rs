//! Works out the server's time to the first output, and splits it into queue and prefill.

use super::calls::Call;
use super::layout::{Footing, Node};
use crate::assemble::{TRIMMABLE_MS, to_microsecond};
use crate::{Basis, DropReason, Dropped, Metric, Metrics, Unit};

/// Where all three are known, queue and prefill add up to `ttft`.
#[derive(Default)]
pub(in crate::assemble) struct Split {
    pub ttft: Option<f64>,
    pub queue: Option<f64>,
    pub prefill: Option<f64>,
    /// Absent where the page's own figure for prefill stands.
    pub basis: Option<Basis>,
    /// Whether `ttft` rests on a span that was placed by its duration.
    pub is_estimated: bool,
}

/// `front` saw the reply leave the backend. `stated` is what the page read from Server-Timing.
pub(super) fn split(
    front: Option<&Node>,
    call: Option<&Call>,
    stated: &Metrics,
    dropped: &mut Vec<Dropped>,
) -> Split {
    let output = call.and_then(|call| call.output);
    let engine_prefill = call.and_then(|call| call.engine_prefill);
    if front.is_none() && output.is_none() && engine_prefill.is_none() {
        return Split::default();
    }

    let told = (engine_prefill.map(|ms| (ms, Some(Basis::Engine))))
        .or(stated.get(&Metric::PhasePrefill).map(|&ms| (ms, None)))
        .or(front
            .and_then(|front| parts(&front.span.measures))
            .map(|(_, prefill)| (prefill, Some(Basis::FirstToken))));

    // A first chunk may come before the prefill that was told has even begun.
    let usable = output.filter(|output| output.basis.is_content() || told.is_none());
    let placed = usable.filter(|output| output.footing != Footing::Unknown);
    let measured = (front.and_then(first_output_at))
        .or(placed.filter(|output| output.footing == Footing::Clock).map(|output| output.at))
        .or(parts(stated).map(|(queue, prefill)| queue + prefill));
    let mut ttft = measured.or(placed.map(|output| output.at)).map(to_microsecond);
    if ttft.is_none() && usable.is_some() {
        let message =
            "the model's span has another clock and outlasts its parent, so it has no place";
        dropped.push(Dropped::new(Metric::TtftServer.name(), DropReason::Ambiguous, message));
    }
    if let Some(ms) = ttft.take_if(|ms| !Unit::Ms.admits(*ms)) {
        let message = format!("the first output is {ms} ms from the start of the outermost span");
        dropped.push(Dropped::new(Metric::TtftServer.name(), DropReason::Impossible, message));
    }

    let seen = output.map(|output| {
        // What passed between an empty first chunk and real content was still the model's time.
        let until_content = (ttft.zip(placed).filter(|_| !output.basis.is_content()))
            .map_or(0.0, |(ttft, chunk)| (ttft - chunk.at).max(0.0));
        (output.prefill + until_content, Some(output.basis))
    });
    let (mut prefill, basis) = match told.or(seen) {
        Some((ms, basis)) => (Some(to_microsecond(ms)), basis),
        None => (None, Some(Basis::FirstToken)),
    };
    if let Some(ttft) = ttft
        && let Some(ms) = prefill.take_if(|ms| *ms > ttft + TRIMMABLE_MS)
    {
        let message = format!("{ms} ms does not fit in the server's {ttft} ms");
        dropped.push(Dropped::new(
            Metric::PhasePrefill.name(),
            DropReason::ExceedsStretch,
            message,
        ));
    }

    let prefill = prefill.map(|ms| ms.min(ttft.unwrap_or(ms)));
    let queue = (ttft.zip(prefill).map(|(ttft, prefill)| to_microsecond(ttft - prefill)))
        .or(stated.get(&Metric::PhaseQueue).copied());
    Split { ttft, queue, prefill, basis, is_estimated: measured.is_none() }
}

pub(super) fn first_output_at(node: &Node) -> Option<f64> {
    Some(node.start + node.span.first_output?.ms)
}

fn parts(measures: &Metrics) -> Option<(f64, f64)> {
    Some((*measures.get(&Metric::PhaseQueue)?, *measures.get(&Metric::PhasePrefill)?))
}
