//! A beacon's body, on through `assemble`, beside the spans of a chat and of a voice exchange.

#![no_main]

use tokenglass_model::beacon::{self, limits};
use tokenglass_model::{
    Basis, Clock, Dimension, Evidence, FirstOutput, Metric, Span, SpanId, Stage, Timestamp,
    TraceId, Turn, assemble,
};

/// When the seeds were sent.
const NOW: Timestamp = Timestamp(1_798_190_005_000);

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let Ok(beacon) = beacon::parse(body, NOW) else { return };
    if beacon.reports.is_empty() {
        return;
    }
    for report in &beacon.reports {
        assert_eq!(beacon::check(report.clone(), NOW).as_ref(), Ok(report), "import takes it back");
    }
    let reports: Vec<Evidence> = beacon.reports.into_iter().map(Evidence::Client).collect();
    for report in &reports {
        let stored = serde_json::to_string(report).unwrap();
        assert_eq!(&serde_json::from_str::<Evidence>(&stored).unwrap(), report);
    }

    let spans = spans();
    let turns = assemble(reports.iter().chain(&spans));
    assert_eq!(assemble(spans.iter().chain(&reports).chain(&reports).rev()), turns);
    for detail in &turns {
        values_are_possible(&detail.turn);
        phases_add_up(&detail.turn);
        if !detail.turn.id.is_of_request() {
            let own = reports.iter().filter(|report| report.turn_id() == Some(detail.turn.id));
            assert!(assemble(own.chain(&spans)).contains(detail), "another beacon altered it");
        }
    }
});

fn values_are_possible(turn: &Turn) {
    for (metric, &value) in &turn.metrics {
        assert!(metric.unit().admits(value), "{metric} is {value}");
        assert!(value.is_sign_positive(), "{metric} would show as -0");
    }
    for (dimension, label) in &turn.dimensions {
        assert!((1..=limits::LABEL_CHARS).contains(&label.chars().count()), "{dimension}");
        assert!(dimension.allowed_values().is_none_or(|all| all.contains(&label.as_str())));
    }
}

fn phases_add_up(turn: &Turn) {
    let waits: &[Metric] = match turn.dimensions[&Dimension::Kind].as_str() {
        "voice" => &[Metric::E2eFirstAudio, Metric::E2eFirstText],
        _ => &[Metric::TtftVisible],
    };
    if let Some(total) = waits.iter().find_map(|wait| turn.metrics.get(wait)) {
        let sum: f64 = waits[0].phases().iter().filter_map(|phase| turn.metrics.get(phase)).sum();
        assert!((sum - total).abs() < 1e-4, "{turn:?}");
    }
}

/// Trace 1 is a chat request and trace 2 a voice exchange. Span 1 is the root of each.
fn spans() -> Vec<Evidence> {
    let span = |trace, id, stage, start_ms: u64, duration| {
        let start_ns = (NOW.0 as u64 - 5000 + start_ms) * 1_000_000;
        let (trace_id, span_id) = (TraceId::new(trace).unwrap(), SpanId::new(id).unwrap());
        Evidence::Span(Span {
            stage,
            parent_id: SpanId::new(u64::from(id > 1)),
            is_server: stage == Stage::Request,
            first_output: matches!(stage, Stage::Llm | Stage::Tts)
                .then_some(FirstOutput { ms: 100.0, basis: Basis::FirstToken }),
            ..Span::new(trace_id, span_id, Clock(0), start_ns, duration)
        })
    };
    vec![
        span(1, 1, Stage::Request, 0, 2000.0),
        span(1, 2, Stage::Llm, 50, 1900.0),
        span(2, 1, Stage::Exchange, 0, 900.0),
        span(2, 2, Stage::Asr, 0, 100.0),
        span(2, 3, Stage::Llm, 100, 400.0),
        span(2, 4, Stage::Tts, 250, 600.0),
    ]
}
