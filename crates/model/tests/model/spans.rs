//! Makes the spans of one trace, and beacons that name them.

use serde_json::{Value, json};
use tokenglass_model::{
    Basis, Clock, Evidence, FirstOutput, Outcome, Span, SpanId, Stage, TraceId, TurnDetail,
    assemble,
};

use crate::support::{NOW, parse_turn};

/// The id that the page put in its `traceparent`. No span has it.
pub const PAGE: u64 = 999;

/// A span under construction.
#[derive(Clone)]
pub struct Draft(pub Span);

/// From `start` to `end`, in milliseconds on the backend's clock.
pub fn span(stage: Stage, id: u64, parent: u64, start: u64, end: u64) -> Draft {
    let (trace, start_ns) = (TraceId::new(7).unwrap(), (NOW as u64 + start) * 1_000_000);
    let span = Span::new(trace, SpanId::new(id).unwrap(), Clock(0), start_ns, (end - start) as f64);
    let is_server = matches!(stage, Stage::Request | Stage::Backend);
    Draft(Span { stage, is_server, parent_id: SpanId::new(parent), ..span })
}

/// A request from the page whose model call begins at 100 and has content at 500.
pub fn chat(id: u64) -> [Draft; 2] {
    [span(Stage::Request, id, PAGE, 0, 2000), span(Stage::Llm, id + 1, id, 100, 2000).token(400.0)]
}

impl Draft {
    pub fn token(mut self, ms: f64) -> Self {
        self.0.first_output = Some(FirstOutput { ms, basis: Basis::FirstToken });
        self
    }

    pub fn chunk(mut self, ms: f64) -> Self {
        self.0.first_output = Some(FirstOutput { ms, basis: Basis::FirstChunk });
        self
    }

    pub fn measure(mut self, metric: &str, value: f64) -> Self {
        self.0.measures.insert(metric.parse().unwrap(), value);
        self
    }

    pub fn tokens(self, input: f64, output: f64) -> Self {
        self.measure("tokens.input", input).measure("tokens.output", output)
    }

    pub fn label(mut self, dimension: &str, label: &str) -> Self {
        self.0.dimensions.insert(dimension.parse().unwrap(), label.into());
        self
    }

    pub fn ended(mut self, outcome: Outcome, http_status: u16) -> Self {
        (self.0.outcome, self.0.http_status) = (outcome, Some(http_status));
        self
    }

    /// Moves it to another machine, whose clock is five minutes out for each step of `machine`.
    pub fn on(mut self, machine: u64) -> Self {
        self.0.clock = Clock(machine);
        self.0.start_ns -= machine * 300_000_000_000;
        self
    }

    pub fn served_on(mut self, machine: u64) -> Self {
        self.0.is_server = true;
        self.on(machine)
    }
}

/// A beacon that names `span`, or with 0 only the trace. Its first output takes `stretch`.
pub fn beacon(number: u32, span: u64, stretch: u32) -> Value {
    let at = 10 + stretch;
    json!({
        "id": format!("{number:032x}"),
        "trace_id": TraceId::new(7),
        "span_id": SpanId::new(span),
        "marks": {"request": 10, "first_output": at, "first_answer": at, "dom": at, "visible": at},
    })
}

/// Clients' turns come first, then server turns by their start.
pub fn turns(spans: &[Draft], beacons: &[Value]) -> Vec<TurnDetail> {
    let reports = beacons.iter().flat_map(|fields| parse_turn(fields.clone()).reports);
    let spans = spans.iter().map(|Draft(span)| Evidence::Span(span.clone()));
    let mut turns = assemble(&spans.chain(reports.map(Evidence::Client)).collect::<Vec<_>>());
    turns.sort_by_key(|detail| (detail.turn.id.is_of_request(), detail.turn.started_at));
    turns
}

pub fn only_turn(spans: &[Draft], beacons: &[Value]) -> TurnDetail {
    let [turn] = turns(spans, beacons).try_into().unwrap();
    turn
}

pub fn label<'a>(detail: &'a TurnDetail, name: &str) -> Option<&'a str> {
    detail.turn.dimensions.get(&name.parse().unwrap()).map(String::as_str)
}

/// `ttft.server`, queue and prefill.
pub fn split(detail: &TurnDetail) -> [Option<f64>; 3] {
    ["ttft.server", "phase.queue", "phase.prefill"].map(|name| crate::support::metric(detail, name))
}
