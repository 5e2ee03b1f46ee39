//! A turn as a backend traces it with OpenTelemetry's HTTP, database and GenAI instrumentation.

use crate::protobuf::Value::{Number, Text, Whole};
use crate::protobuf::{Message, Value};
use crate::turn::Turn;

const INTERNAL: u64 = 1;
const SERVER: u64 = 2;
const CLIENT: u64 = 3;
const STATUS_ERROR: u64 = 2;

pub struct Span {
    pub trace_id: u128,
    pub id: u64,
    pub is_root: bool,
    /// From the request's arrival.
    pub end: f64,
    encoded: Vec<u8>,
}

struct Tracer<'a> {
    turn: &'a mut Turn,
    arrived_ns: u64,
    spans: Vec<Span>,
}

impl Tracer<'_> {
    fn span(
        &mut self,
        name: &str,
        kind: u64,
        parent: Option<u64>,
        [start, end]: [f64; 2],
        attributes: &[(&str, Value)],
    ) -> u64 {
        let Turn { trace_id, span_id, dice, .. } = self.turn;
        let id = if parent.is_some() { dice.id() as u64 | 1 } else { *span_id };
        // Python's clock has nanoseconds, and they are noise.
        let mut ns = |ms: f64| self.arrived_ns + (ms * 1e6 + dice.between(0.0, 5e4)) as u64;
        let mut span = Message(Vec::with_capacity(640));
        span.bytes(1, &trace_id.to_be_bytes());
        span.bytes(2, &id.to_be_bytes());
        if let Some(parent) = parent {
            span.bytes(4, &parent.to_be_bytes());
        }
        span.bytes(5, name.as_bytes());
        span.whole(6, kind);
        let start_ns = ns(start);
        span.fixed64(7, start_ns);
        span.fixed64(8, ns(end).max(start_ns));
        span.attributes(9, attributes);
        if attributes.iter().any(|(key, _)| *key == "error.type") {
            span.nested(15, |status| status.whole(3, STATUS_ERROR));
        }
        let is_root = parent.is_none();
        self.spans.push(Span { trace_id: *trace_id, id, is_root, end, encoded: span.0 });
        id
    }

    fn request(&mut self, end: f64) -> u64 {
        let turn = &*self.turn;
        let user = format!("{:024x}", turn.user << 32 >> 32);
        let (session, release) =
            (format!("{:016x}", turn.session), format!("1.{}.0", turn.release));
        let attributes = [
            ("http.request.method", Text("POST")),
            ("http.route", Text("/api/chat")),
            ("url.scheme", Text("https")),
            ("url.path", Text("/api/chat")),
            ("network.protocol.version", Text("1.1")),
            ("http.response.status_code", Whole(if turn.outcome == "error" { 502 } else { 200 })),
            ("user.id", Text(&user)),
            ("session.id", Text(&session)),
            ("tokenglass.release", Text(&release)),
            ("tokenglass.feature", Text(turn.feature)),
            ("tokenglass.region", Text(turn.person.region)),
        ];
        self.span("POST /api/chat", SERVER, None, [0.0, end], &attributes)
    }

    fn query(&mut self, parent: u64, times: [f64; 2], operation: &str, text: &str) {
        let attributes = [
            ("db.system.name", Text("postgresql")),
            ("db.namespace", Text("shop")),
            ("db.query.text", Text(text)),
            ("server.address", Text("db.shop.example")),
        ];
        self.span(operation, CLIENT, Some(parent), times, &attributes);
    }

    fn retrieval(&mut self, parent: u64, [start, end]: [f64; 2]) {
        let operation = [("gen_ai.operation.name", Text("retrieval"))];
        let search = self.span("retrieval docs", INTERNAL, Some(parent), [start, end], &operation);
        if self.turn.feature == "search" {
            let attributes = [
                ("gen_ai.operation.name", Text("embeddings")),
                ("gen_ai.request.model", Text("simulated-embedding")),
                ("gen_ai.usage.input_tokens", Whole(self.turn.dice.around(20.0, 0.6) as u64)),
            ];
            let times = [start + 0.1, start + (end - start) * self.turn.dice.between(0.4, 0.8)];
            self.span("embeddings simulated-embedding", CLIENT, Some(search), times, &attributes);
        }
    }

    fn model_call(&mut self, parent: u64, [start, end]: [f64; 2]) {
        let turn = &mut *self.turn;
        let (has_failed, prefill) = (turn.outcome == "error", turn.prefill);
        let response = format!("chatcmpl-{:032x}", turn.dice.id());
        let first_chunk = (prefill + turn.dice.between(0.0, 0.05)) / 1000.0;
        let mut attributes = vec![
            ("gen_ai.operation.name", Text("chat")),
            ("gen_ai.provider.name", Text("simulated")),
            ("gen_ai.request.model", Text(turn.model)),
            ("gen_ai.request.temperature", Number(0.7)),
            ("server.address", Text("models.example")),
        ];
        if has_failed {
            attributes.push(("error.type", Text("InternalServerError")));
        } else {
            attributes.extend([
                ("gen_ai.response.model", Text(turn.model)),
                ("gen_ai.response.id", Text(&response)),
                ("gen_ai.usage.input_tokens", Whole(turn.tokens_in as u64)),
                ("gen_ai.usage.cache_read.input_tokens", Whole(turn.tokens_cached as u64)),
                ("gen_ai.usage.output_tokens", Whole(turn.tokens_out as u64)),
                ("gen_ai.response.time_to_first_chunk", Number(first_chunk)),
            ]);
        }
        let name = ["chat ", turn.model].concat();
        let call = self.span(&name, CLIENT, Some(parent), [start, end], &attributes);
        let attributes = [
            ("http.request.method", Text("POST")),
            ("url.full", Text("https://models.example/v1/chat/completions")),
            ("http.response.status_code", Whole(if has_failed { 500 } else { 200 })),
        ];
        self.span("POST", CLIENT, Some(call), [start + 0.4, start + 0.9 * prefill], &attributes);
    }
}

/// Six spans, and seven for a search.
pub fn of(turn: &mut Turn) -> Vec<Span> {
    let [routed, query, _] = turn.preparing;
    let called = turn.queue();
    let answered =
        called + turn.prefill + if turn.outcome == "error" { 0.0 } else { turn.streaming };
    let saved = answered + turn.dice.around(5.0, 0.5);
    let arrived_ns = ((turn.started_at + turn.sent() + turn.transit / 2.0) * 1e6) as u64;

    let mut tracer = Tracer { turn, arrived_ns, spans: Vec::with_capacity(7) };
    let root = tracer.request(saved + 0.3);
    let history = "SELECT role, body FROM messages WHERE conversation = $1 ORDER BY id";
    tracer.query(root, [routed, routed + query], "SELECT messages", history);
    tracer.retrieval(root, [routed + query, called]);
    tracer.model_call(root, [called, answered]);
    let saving = "INSERT INTO messages (conversation, role, body) VALUES ($1, $2, $3)";
    tracer.query(root, [answered, saved], "INSERT messages", saving);
    tracer.spans
}

/// An `ExportTraceServiceRequest` from one of the backend's processes.
pub fn export(instance: usize, spans: &[Span]) -> Vec<u8> {
    let instance = format!("shop-api-7d9c6b5f4-{instance}");
    let attributes = [
        ("telemetry.sdk.language", Text("python")),
        ("telemetry.sdk.name", Text("opentelemetry")),
        ("telemetry.sdk.version", Text("1.39.0")),
        ("service.name", Text("shop")),
        ("service.instance.id", Text(&instance)),
        ("deployment.environment.name", Text("production")),
        ("tokenglass.source", Text("simulated")),
    ];
    let mut request = Message(Vec::with_capacity(400 * spans.len()));
    request.nested(1, |of_resource| {
        of_resource.nested(1, |resource| resource.attributes(1, &attributes));
        of_resource.nested(2, |of_scope| {
            of_scope.nested(1, |scope| scope.bytes(1, b"shop.api"));
            spans.iter().for_each(|span| of_scope.bytes(2, &span.encoded));
        });
    });
    request.0
}
