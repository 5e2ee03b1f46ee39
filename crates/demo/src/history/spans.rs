//! The spans that a simulated turn's backend would have sent. They agree with the page's figures.

use tokenglass_model::{
    Basis, ClientReport, Clock, Dimension, FirstOutput, Metric, Span, SpanId, Stage, TraceId,
};

use super::dice::Dice;

const SHARE_TRACED: f64 = 0.95;
/// A longer queue is a wait for a free worker, and not a slower look-up.
const LONGEST_LOOKUP_MS: f64 = 250.0;
const USAGE: [Metric; 3] = [Metric::TokensInput, Metric::TokensCached, Metric::TokensOutput];

/// Links `report` to a request that looks something up and then calls the model.
pub fn trace(report: &mut ClientReport) -> Option<[Span; 3]> {
    // Dice of its own leave the other turns the same, whether or not this one is traced.
    let mut dice = Dice::new(report.id.get() as u64);
    if !dice.chance(SHARE_TRACED) {
        return None;
    }
    let (marks, measures) = (report.marks, &report.measures);
    let queue = *measures.get(&Metric::PhaseQueue)?;
    let prefill = *measures.get(&Metric::PhasePrefill)?;
    let (first_output, think) = (marks.first_output?, marks.first_answer? - marks.first_output?);
    let streaming = marks.end? - first_output;
    let arrived_ns = report.started_at.0 as u64 * 1_000_000 + ns(marks.request?);

    let trace_id = TraceId::new(dice.id())?;
    let mut span = |stage, start, duration| {
        let id = SpanId::new(dice.id() as u64)?;
        Some(Span {
            stage,
            service: report.dimensions.get(&Dimension::App).cloned(),
            dimensions: [(Dimension::Source, "simulated".into())].into(),
            ..Span::new(trace_id, id, Clock(0), arrived_ns + ns(start), duration)
        })
    };

    let mut request = span(Stage::Request, 0.0, queue + prefill + streaming)?;
    (request.is_server, request.http_status) = (true, Some(200));

    let lookup_ms = (0.8 * queue).min(LONGEST_LOOKUP_MS);
    let mut lookup = span(Stage::Tool, 0.9 * queue - lookup_ms, lookup_ms)?;
    match report.dimensions.get(&Dimension::Feature)?.as_str() {
        "search" => lookup.stage = Stage::Retrieval,
        "summarise" => lookup.tool = Some("fetch_document".into()),
        _ => lookup.tool = Some("load_history".into()),
    }

    let mut call = span(Stage::Llm, queue, prefill + streaming)?;
    call.first_output = Some(FirstOutput { ms: prefill, basis: Basis::FirstToken });
    call.first_answer = Some(prefill + think);
    call.outcome = report.outcome;
    call.measures.extend(USAGE.iter().filter_map(|metric| measures.get_key_value(metric)));
    call.dimensions.insert(Dimension::Model, report.dimensions.get(&Dimension::Model)?.clone());

    (lookup.parent_id, call.parent_id) = (Some(request.id), Some(request.id));
    (report.trace_id, report.span_id) = (Some(trace_id), Some(request.id));
    Some([request, lookup, call])
}

fn ns(ms: f64) -> u64 {
    (ms * 1e6).round() as u64
}
