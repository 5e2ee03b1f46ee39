//! A finished call as an OTLP span. Every attribute that leaves the tap is named here.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use http::StatusCode;
use tokenglass_client::{ConnectTimings, Endpoint};
use tokenglass_export::{KeyValue, Origin, Span, SpanKind, Value, Writer};
use tokenglass_export::{count, failure, ms, text, those_known};
use tokenglass_stream::{Measurement, Outcome};

use crate::prompt::{PendingPrompt, Prompt};
use crate::standby::{Reason, Switch};
use crate::trace::Trace;
use crate::{Role, Settings};

pub(crate) struct Record {
    pub trace: Trace,
    pub started: Instant,
    pub started_at: SystemTime,
    pub duration: Duration,
    pub connected: Option<ConnectTimings>,
    pub status: Option<StatusCode>,
    pub retries: Option<u32>,
    pub model_in_path: Option<String>,
    pub reply: Measurement,
    pub switch: Option<Box<Switch>>,
}

impl Record {
    fn nanos_at(&self, since_start: Duration) -> u64 {
        let start = self.started_at.duration_since(UNIX_EPOCH).unwrap_or_default();
        (start + since_start).as_nanos() as u64
    }
}

/// What all the spans of one tap have in common.
pub(crate) struct SpanWriter {
    role: Role,
    app: Option<String>,
    provider: Option<String>,
    standby_provider: Option<String>,
    standby_model: Option<String>,
    /// Timestamps are compared where resources are equal, so no two taps may have the same.
    id: String,
}

pub(crate) type SpanQueue = tokenglass_export::SpanQueue<(Record, PendingPrompt)>;

impl Writer for SpanWriter {
    type Item = (Record, PendingPrompt);

    fn origin(&self) -> Origin {
        // As `service.instance.id`, it would pass for the backend process that served the turn.
        let id = ("tap.id", text(Some(&self.id)));
        let resource = those_known([("service.name", text(self.app.as_deref())), id]);
        Origin { scope: "tokenglass.tap", resource }
    }

    async fn spans(&self, (record, prompt): Self::Item) -> Vec<Span> {
        let call = self.span(&record, &prompt.get().await);
        [call].into_iter().chain(attempts(&record)).collect()
    }
}

impl SpanWriter {
    pub fn new(settings: &Settings) -> Self {
        let provider = |given: &Option<String>, upstream: &Endpoint| {
            let guessed = tokenglass_stream::provider_of_host(upstream.host());
            given.as_deref().or(guessed).map(str::to_owned)
        };
        let standby = settings.standby.as_ref();
        Self {
            role: settings.role,
            app: settings.app.clone(),
            provider: provider(&settings.provider, &settings.upstream),
            standby_provider: standby.and_then(|own| provider(&own.provider, &own.upstream)),
            standby_model: standby.and_then(|own| own.model.clone()),
            id: format!("{:016x}", fastrand::u64(..)),
        }
    }

    fn span(&self, record: &Record, prompt: &Prompt) -> Span {
        let Record { trace, duration, reply, .. } = record;
        let has_failed = matches!(reply.outcome, Outcome::Error | Outcome::Truncated);
        Span {
            trace_id: trace.trace_id.to_be_bytes().into(),
            span_id: trace.span_id.to_be_bytes().into(),
            parent_span_id: trace.parent_id.map(|id| id.to_be_bytes().into()).unwrap_or_default(),
            name: if self.role == Role::Backend { "backend" } else { "llm" }.into(),
            kind: SpanKind::Server.into(),
            start_time_unix_nano: record.nanos_at(Duration::ZERO),
            end_time_unix_nano: record.nanos_at(*duration),
            attributes: self.attributes(record, prompt),
            status: has_failed.then(failure),
            ..Default::default()
        }
    }

    fn attributes(&self, record: &Record, prompt: &Prompt) -> Vec<KeyValue> {
        let Record { connected, reply, .. } = record;
        let mut model = prompt.model.as_deref().or(record.model_in_path.as_deref());
        let mut provider = &self.provider;
        let reason = record.switch.as_ref().map(|switch| switch.reason);
        if reason.is_some_and(|reason| reason != Reason::Failed) {
            (model, provider) = (self.standby_model.as_deref().or(model), &self.standby_provider);
        }
        // A retry repeats its own first attempt, which no model has cached. Nor has the standby
        // seen what the primary was sent.
        let is_first_attempt = record.retries.unwrap_or(0) == 0 && reason.is_none();
        let wants_estimate = reply.usage.cached.is_none() && reply.outcome != Outcome::Error;
        let prefix_repeat = prompt.prefix_repeat.filter(|_| wants_estimate && is_first_attempt);
        those_known([
            ("llm.first_token_ms", ms(reply.first_output)),
            ("llm.first_answer_ms", ms(reply.first_answer)),
            ("llm.connect_ms", ms(connected.map(|steps| steps.total()))),
            ("llm.connect.dns_ms", ms(connected.map(|steps| steps.dns))),
            ("llm.connect.tcp_ms", ms(connected.map(|steps| steps.tcp))),
            ("llm.connect.tls_ms", ms(connected.and_then(|steps| steps.tls))),
            ("llm.queue_ms", ms(reply.server.queue)),
            ("llm.prefill_ms", ms(reply.server.prefill)),
            ("llm.retries", count(record.retries)),
            ("llm.gap.p50_ms", ms(reply.gaps.map(|gaps| gaps.p50))),
            ("llm.gap.p95_ms", ms(reply.gaps.map(|gaps| gaps.p95))),
            ("llm.gap.max_ms", ms(reply.gaps.map(|gaps| gaps.max))),
            ("llm.gap.stddev_ms", ms(reply.gaps.map(|gaps| gaps.stddev))),
            ("llm.time_per_token_ms", ms(reply.time_per_token)),
            ("llm.reply_chars", count(reply.reply_chars)),
            ("llm.outcome", text(Some(reply.outcome.name()))),
            ("llm.prefix_repeat", prefix_repeat.map(Value::DoubleValue)),
            ("http.response.status_code", count(record.status.map(|status| status.as_u16()))),
            ("gen_ai.request.model", text(model)),
            ("gen_ai.response.model", text(reply.model.as_deref())),
            ("gen_ai.provider.name", text(provider.as_deref())),
            ("gen_ai.usage.input_tokens", count(reply.usage.input)),
            ("gen_ai.usage.output_tokens", count(reply.usage.output)),
            ("gen_ai.usage.cache_read.input_tokens", count(reply.usage.cached)),
            ("gen_ai.usage.reasoning.output_tokens", count(reply.usage.reasoning)),
            ("tokenglass.dialect", text(reply.dialect)),
            ("tokenglass.standby", text(reason.map(Reason::name))),
        ])
    }
}

/// A child for each attempt of a call that took two, which keeps the lost time out of prefill.
fn attempts(record: &Record) -> Vec<Span> {
    let failures = record.switch.as_ref().map_or(&[][..], |switch| &switch.failures);
    let Some(first) = failures.first() else { return Vec::new() };
    let attempt = |from, to, status: Option<StatusCode>, has_failed: bool| Span {
        trace_id: record.trace.trace_id.to_be_bytes().into(),
        span_id: fastrand::u64(1..).to_be_bytes().into(),
        parent_span_id: record.trace.span_id.to_be_bytes().into(),
        name: "POST".into(),
        kind: SpanKind::Client.into(),
        start_time_unix_nano: record.nanos_at(from),
        end_time_unix_nano: record.nanos_at(to),
        attributes: those_known([
            ("http.request.method", text(Some("POST"))),
            ("http.response.status_code", count(status.map(|status| status.as_u16()))),
        ]),
        status: has_failed.then(failure),
        ..Default::default()
    };
    let switched = first.at - record.started;
    let second = match failures.get(1) {
        Some(second) => attempt(switched, second.at - record.started, second.status, true),
        None => {
            let sent = switched + record.connected.map_or(Duration::ZERO, |steps| steps.total());
            attempt(sent, record.duration, record.status, record.reply.outcome == Outcome::Error)
        }
    };
    vec![attempt(Duration::ZERO, switched, first.status, true), second]
}
