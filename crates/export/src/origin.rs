//! What all the spans of one program have in common.

use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::InstrumentationScope;
use opentelemetry_proto::tonic::resource::v1::Resource;
use opentelemetry_proto::tonic::trace::v1::{ResourceSpans, ScopeSpans};

use crate::{KeyValue, Span};

#[derive(Clone)]
pub struct Origin {
    pub scope: &'static str,
    pub resource: Vec<KeyValue>,
}

impl Origin {
    pub(crate) fn request(self, spans: Vec<Span>) -> ExportTraceServiceRequest {
        let scope = InstrumentationScope {
            name: self.scope.into(),
            version: env!("CARGO_PKG_VERSION").into(),
            ..Default::default()
        };
        let resource_spans = ResourceSpans {
            resource: Some(Resource { attributes: self.resource, ..Default::default() }),
            scope_spans: vec![ScopeSpans { scope: Some(scope), spans, ..Default::default() }],
            ..Default::default()
        };
        ExportTraceServiceRequest { resource_spans: vec![resource_spans] }
    }
}
