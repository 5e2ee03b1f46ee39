//! An exchange's stages as the spans of one trace.

use std::time::{Instant, SystemTime, UNIX_EPOCH};

use tokenglass_export::{Origin, Span, SpanKind, Writer, failure, text, those_known};
use tokenglass_stream::Outcome;

use crate::Settings;
use crate::trail::Stage;

/// Passes on spans that are already written.
pub(crate) struct Finished(Origin);

impl Finished {
    pub fn new(settings: &Settings) -> Self {
        let instance = format!("{:016x}", fastrand::u64(..));
        let resource = those_known([
            ("service.name", text(Some(&settings.app))),
            ("service.instance.id", text(Some(&instance))),
        ]);
        Self(Origin { scope: "tokenglass.agent", resource })
    }
}

impl Writer for Finished {
    type Item = Vec<Span>;

    fn origin(&self) -> Origin {
        self.0.clone()
    }

    async fn spans(&self, spans: Vec<Span>) -> Vec<Span> {
        spans
    }
}

pub(crate) struct Trace {
    trace_id: u128,
    root_id: u64,
}

impl Trace {
    pub fn new() -> Self {
        Self { trace_id: fastrand::u128(1..), root_id: fastrand::u64(1..) }
    }

    pub fn traceparent(&self) -> String {
        format!("00-{:032x}-{:016x}-01", self.trace_id, self.root_id)
    }

    /// A stage that is still open ends now, with the outcome `cut`.
    pub fn spans(&self, root: Stage, children: Vec<Stage>, cut: &'static str) -> Vec<Span> {
        // One reading of the wall clock, so that no step of it changes a duration.
        let (now, wall) = (Instant::now(), SystemTime::now());
        let nanos = |at: Instant| {
            (wall - (now - at)).duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as u64
        };
        let span = |mut stage: Stage, id: u64, parent: Option<u64>| {
            let (end, outcome) = stage.end.unzip();
            stage.note([("tokenglass.outcome", text(Some(outcome.map_or(cut, Outcome::name))))]);
            Span {
                trace_id: self.trace_id.to_be_bytes().into(),
                span_id: id.to_be_bytes().into(),
                parent_span_id: parent.map(|id| id.to_be_bytes().into()).unwrap_or_default(),
                name: stage.name.into(),
                kind: SpanKind::Internal.into(),
                start_time_unix_nano: nanos(stage.start),
                end_time_unix_nano: nanos(end.unwrap_or(now)),
                attributes: stage.attributes,
                status: (outcome == Some(Outcome::Error)).then(failure),
                ..Default::default()
            }
        };
        let children = children.into_iter();
        let children = children.map(|stage| span(stage, fastrand::u64(1..), Some(self.root_id)));
        [span(root, self.root_id, None)].into_iter().chain(children).collect()
    }
}
